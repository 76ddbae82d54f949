package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/elementary"
)

// These keep the largest element and, relative to its exponential, the sum of
// the others'. Leaving its own 1 out keeps tiny terms.
var (
	LogCumSumExp = Family{
		Parts: 2, Empty: [2]Identity{MinusInfinity}, FloatSplit: AtFixedPlaces, FloatCost: exponentialCost,
		Plain: &exponentialAdders, vectors: &vectorLogCumSumExp, Merge: mergeExponentials,
	}
	LogSumExp = Family{
		Parts: 2, Empty: [2]Identity{MinusInfinity}, Reduces: true, FloatSplit: AtFixedPlaces, FloatCost: exponentialCost,
		Plain: &exponentialAdders, vectors: &vectorLogSumExp, Merge: mergeExponentials, Finish: takeLogarithms,
	}
)

// exponentialCost is about eight times that of a sum.
const exponentialCost = 128

var exponentialAdders = Plain{elem.Float64: addExponentials[float64], elem.Float32: addExponentials[float32]}

func mergeExponentials(_ *Op, state, next State, lanes int) {
	largest, rest, more := Part[float64](state, 0), Part[float64](state, 1), Part[float64](next, 1)
	for lane, x := range Part[float64](next, 0)[:lanes] {
		s := exponentials{largest[lane], rest[lane]}.with(exponentials{x, more[lane]})
		largest[lane], rest[lane] = s.largest, s.rest
	}
}

func takeLogarithms(_ *Op, state State, lanes int, _ int64) {
	elementary.PlusLog1p(Part[float64](state, 0)[:lanes], Part[float64](state, 1)[:lanes])
}

// exponentials stands for exp(largest) * (1 + rest).
type exponentials struct{ largest, rest float64 }

func (s exponentials) with(t exponentials) exponentials {
	if t.largest > s.largest {
		s, t = t, s
	}
	scale := 1.0 // equal infinities are no distance apart
	if t.largest != s.largest {
		scale = elementary.ExpOf(t.largest - s.largest)
	}
	return exponentials{s.largest, s.rest + (1+t.rest)*scale}
}

func addExponentials[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	marks := markingOf(t)
	largest, rest, writes := Part[float64](t.State, 0), Part[float64](t.State, 1), !t.Op.Reduces && !t.Discard
	for ; lane < end; lane++ {
		i, j, s := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), exponentials{largest[lane], rest[lane]}
		for step := from; step < to; step, i, j = step+1, i+srcStep, j+dstStep {
			if marks.restartsAt(step, lane) {
				s = exponentials{largest: math.Inf(-1)}
			}
			shown := s
			if x := float64(src[i]); x < s.largest {
				s.rest += elementary.ExpOf(x - s.largest)
			} else if !t.Op.SkipNaN || !math.IsNaN(x) {
				s = s.with(exponentials{largest: x})
			}
			if t.Exclusive == 0 {
				shown = s
			}
			if writes {
				dst[j] = T(shown.largest + elementary.Log1pOf(shown.rest))
			}
		}
		largest[lane], rest[lane] = s.largest, s.rest
	}
}
