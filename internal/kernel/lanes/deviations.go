package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
)

// The kernels of the variances. They cut the steps into blocks, and give each to
// the family deviations, which adds to the sums and leaves the origins alone.
var (
	deviators      = Plain{elem.Float64: deviateAcross[float64], elem.Float32: deviateAcross[float32]}
	deviatorsAlong = Plain{elem.Float64: deviateAlong[float64], elem.Float32: deviateAlong[float32]}

	// It counts elements only if it skips NaN.
	deviations = Family{
		Parts: scatterParts, Reduces: true, FloatSplit: AtFixedPlaces, vectors: &vectorDeviations,
		Plain:      &Plain{elem.Float64: addDeviations[float64], elem.Float32: addDeviations[float32]},
		PlainAlong: &Plain{elem.Float64: addDeviationsAlong[float64], elem.Float32: addDeviationsAlong[float32]},
	}
)

const (
	// blockGrowth is how many steps a block may have for each element that its origin
	// is the mean of. Rounding errors grow by no more than that factor.
	blockGrowth = 8
	// shortestBlock repays the placing of the origins.
	shortestBlock = 32
	// longestBlock bounds the error of a block's own sums.
	longestBlock = 4096
)

func deviateAcross[T float64 | float32](t *Tile, from, to, lane, end int) {
	inBlocks[T](t, from, to, lane, end, func(from, to int) { t.across(from, to, lane, end) })
}

// deviateAlong, like any kernel along lanes, is given all of them.
func deviateAlong[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, steps := t.Src[0], t.Steps
	inBlocks[T](t, from, to, lane, end, func(from, to int) {
		t.Src[0], t.Steps = src.From(from, 0), to-from
		t.Along()
		t.Src[0], t.Steps = src, steps
	})
}

func inBlocks[T float64 | float32](t *Tile, from, to, lane, end int, add func(from, to int)) {
	family, s := t.Op.Family, scattersOf(t.State, lane, end)
	t.Op.Family = &deviations
	for from < to {
		n := min(to-from, max(shortestBlock, blockGrowth*placeOrigins[T](t, &s, from, to, lane)))
		add(from, from+n)
		if counts := s.counts; !t.Op.SkipNaN {
			for j := range counts {
				counts[j] += float64(n)
			}
		}
		from += n
	}
	t.Op.Family = family
}

// placeOrigins readies the lanes for a block, and returns the fewest elements that
// an origin is the mean of, up to as many as the longest block needs.
func placeOrigins[T float64 | float32](t *Tile, s *scatters, from, to, lane int) int {
	fewest := float64(longestBlock / blockGrowth)
	for j, count := range s.counts {
		if count < fewest {
			fewest = count
		}
		if count > 0 {
			s.center(j)
		}
	}
	if fewest == 0 {
		startOrigins[T](t, s, from, min(to-from, shortestBlock), lane)
	}
	return int(fewest)
}

// center is not inlined, which would leave its caller's loop no registers.
//
//go:noinline
func (s *scatters) center(j int) { s.set(j, s.at(j).centered()) }

// startOrigins gives each empty lane its first number among so many steps.
func startOrigins[T float64 | float32](t *Tile, s *scatters, from, steps, lane int) {
	src, stride := elements[T](&t.Src[0])
	origins, first, apart := s.origins[:len(s.counts)], place(&t.Src[0], from, lane), t.Src[0].Col
	for j, count := range s.counts {
		if count == 0 {
			i := first + j*apart
			for left := steps; src[i] != src[i] && left > 1; left-- {
				i += stride
			}
			origins[j] = float64(src[i])
		}
	}
}

func addDeviations[T float64 | float32](t *Tile, from, to, lane, end int) {
	addDeviationsBy[T](t, 4*t.StripSteps, from, to, lane, end)
}

func addDeviationsAlong[T float64 | float32](t *Tile, from, to, lane, end int) {
	addDeviationsBy[T](t, subtotalSteps, from, to, lane, end)
}

// addDeviationsBy takes so many steps of each lane in turn.
func addDeviationsBy[T float64 | float32](t *Tile, steps, from, to, lane, end int) {
	src, stride := elements[T](&t.Src[0])
	s := scattersOf(t.State, lane, end)
	for ; from < to; from += steps {
		for j, origin := range s.origins {
			squares, sum, present := deviationsOf(src, place(&t.Src[0], from, lane+j), stride, min(steps, to-from), origin, t.Op.SkipNaN)
			s.squares[j], s.sums[j] = s.squares[j]+squares, s.sums[j]+sum
			if t.Op.SkipNaN {
				s.counts[j] += float64(present)
			}
		}
	}
}

//go:noinline
func deviationsOf[T float64 | float32](src []T, i, stride, n int, origin float64, skipsNaN bool) (squares, sum float64, present int) {
	for present = n; n > 0; i, n = i+stride, n-1 {
		if x := float64(src[i]); math.IsNaN(x) && skipsNaN {
			present--
		} else {
			d := x - origin
			squares, sum = squares+d*d, sum+d
		}
	}
	return squares, sum, present
}
