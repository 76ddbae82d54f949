package lanes

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// The means. NaNMean, which must skip NaN, keeps a count beside the sum.
var (
	Mean = Family{
		Parts: 1, Reduces: true, FloatSplit: AtFixedPlaces,
		Plain: &adders, PlainAlong: &addersAlong, vectors: &vectorSum, Merge: mergeSums, Finish: divideBySteps, Ordered: &orderedMean,
	}
	NaNMean = Family{
		Parts: 2, Reduces: true, FloatSplit: AtFixedPlaces,
		Plain:      &Plain{elem.Float64: sumAndCount[float64], elem.Float32: sumAndCount[float32]},
		PlainAlong: &Plain{elem.Float64: sumAndCountAlong[float64], elem.Float32: sumAndCountAlong[float32]},
		vectors:    &vectorNaNMean, Merge: mergeSums, Finish: divideByCounts, Ordered: &orderedMean,
	}
)

// fewForAKernel are the lanes that a loop finishes before a kernel has started.
const fewForAKernel = 32

// divide sets each of the quotients, which may be the dividends.
func divide(quotients, dividends, divisors []float64) {
	if len(quotients) >= fewForAKernel {
		arith.Div.For(elem.Float64).Run(mem.Cast[byte](quotients), mem.Cast[byte](dividends), mem.Cast[byte](divisors), nil, len(quotients))
		return
	}
	for i := range quotients {
		quotients[i] = dividends[i] / divisors[i]
	}
}

// repeatedDivisors are one number throughout.
var repeatedDivisors mem.Pool[[256]float64]

func divideBySteps(_ *Op, state State, lanes int, steps int64) {
	sums := Part[float64](state, 0)[:lanes]
	if lanes < fewForAKernel {
		for lane := range sums {
			sums[lane] /= float64(steps)
		}
		return
	}
	divisors := repeatedDivisors.Get()
	if divisors[0] != float64(steps) {
		move.Fill(divisors[:], float64(steps))
	}
	for run := range slices.Chunk(sums, len(divisors)) {
		divide(run, run, divisors[:])
	}
	repeatedDivisors.Put(divisors)
}

func divideByCounts(_ *Op, state State, lanes int, _ int64) {
	sums := Part[float64](state, 0)[:lanes]
	divide(sums, sums, Part[float64](state, 1))
}

func sumAndCount[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, stride := elements[T](&t.Src[0])
	sums, counts := Part[float64](t.State, 0), Part[float64](t.State, 1)
	for ; from < to; from += t.StripSteps {
		for j := lane; j < end; j++ {
			steps := min(t.StripSteps, to-from)
			sum, present := addPresent(src, place(&t.Src[0], from, j), stride, steps)
			sums[j], counts[j] = sums[j]+sum, counts[j]+float64(present)
		}
	}
}

func sumAndCountAlong[T float64 | float32](t *Tile, from, to, lane, end int) {
	sums, counts := Part[float64](t.State, 0), Part[float64](t.State, 1)
	for ; lane < end; lane++ {
		for first := from; first < to; first += subtotalSteps {
			sum, present := addPresentRun(row[T](&t.Src[0], first, lane, min(subtotalSteps, to-first)))
			sums[lane], counts[lane] = sums[lane]+sum, counts[lane]+float64(present)
		}
	}
}

// addPresent returns the sum and the number of those of n elements that are not NaN.
//
//go:noinline
func addPresent[T float64 | float32](src []T, i, stride, n int) (sum float64, present int) {
	for present = n; n > 0; i, n = i+stride, n-1 {
		if x := src[i]; x != x {
			present--
		} else {
			sum += float64(x)
		}
	}
	return sum, present
}

// addPresentRun is addPresent for neighbours. It has no branch on a NaN, which is hard to foresee.
//
//go:noinline
func addPresentRun[T float64 | float32](run []T) (sum float64, present int) {
	for _, x := range run {
		isPresent := kernel.BitOf(x <= x) // one flag says this, and two say x == x
		sum, present = sum+math.Float64frombits(math.Float64bits(float64(x))&-isPresent), present+int(isPresent)
	}
	return sum, present
}
