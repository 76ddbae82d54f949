package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
)

// A float reduction is fast because it keeps several partial results. Those
// can leave the range of float64 where the plain loop stays inside it, as in
// 1e308 - 1e308 + 1e308 - …. A lane whose result is not finite is therefore
// taken again by one of these families, in the loop's order. In each, a first
// part that is NaN stays so, and so does the result.
var (
	orderedSum = Family{Parts: 1, Reduces: true, FloatSplit: Nowhere, Plain: &adders, vectors: &vectorOrderedSum}

	orderedProd = Family{
		Parts: 1, Empty: [2]Identity{One}, Reduces: true, FloatSplit: Nowhere,
		Plain: &Plain{elem.Float64: fold[multiplying, float64, float64], elem.Float32: fold[multiplying, float32, float64]}, vectors: &vectorOrderedProd,
		PlainAlong: &Plain{elem.Float64: multiplyInOrder[float64], elem.Float32: multiplyInOrder[float32]},
	}

	orderedMean = Family{
		Parts: meanParts, Reduces: true, FloatSplit: Nowhere,
		Plain: &Plain{elem.Float64: addScaled}, vectors: &vectorOrderedMean, Finish: finishOrderedMeans,
	}
)

// MayLeaveRange reports whether op's order can overflow or underflow where the
// loop's does not. No sum of narrow floats is large enough.
func (op *Op) MayLeaveRange() bool {
	return op.Ordered != nil && (op.Given == elem.Float64 || op.Empty[0] == One)
}

// InOrder returns the Op that takes op's steps in the loop's order.
func (op *Op) InOrder() Op { return op.Ordered.For(op.Stored, op.SkipNaN) }

// IsAsGoodInOrder reports whether InOrder loses nothing where lanes fill the
// vectors. A sum in order loses digits.
func (op *Op) IsAsGoodInOrder() bool { return op.Empty[0] == One && op.Ordered != nil }

// IsFinite reports whether x is neither NaN nor infinite.
func IsFinite(x float64) bool { return x-x == 0 }

// The parts of orderedMean. The sum of the elements times meanScale cannot
// overflow, and keeps what its roundings lose (Knuth's two-sum).
const (
	scaledSum = iota
	lostDigits
	plainSum
	count
	meanParts
)

const meanScale = 0x1p-64

func addScaled(t *Tile, from, to, lane, end int) {
	var parts [meanParts][]float64
	for part := range parts {
		parts[part] = Part[float64](t.State, part)
	}
	src, _ := elements[float64](&t.Src[0])
	for ; lane < end; lane++ {
		for step := from; step < to; step++ {
			x := src[place(&t.Src[0], step, lane)]
			if t.Op.SkipNaN && math.IsNaN(x) {
				continue
			}
			before, scaled := parts[scaledSum][lane], float64(x*meanScale) // the conversion keeps it from being fused
			sum := before + scaled
			taken := sum - before
			parts[scaledSum][lane] = sum
			parts[lostDigits][lane] += (before - (sum - taken)) + (scaled - taken)
			parts[plainSum][lane] += x
			parts[count][lane]++
		}
	}
}

func finishOrderedMeans(_ *Op, state State, lanes int, _ int64) {
	means, lost := Part[float64](state, scaledSum), Part[float64](state, lostDigits)
	sums, counts := Part[float64](state, plainSum), Part[float64](state, count)
	for lane, scaled := range means[:lanes] {
		switch {
		case !IsFinite(scaled):
			continue // as the elements have it
		case IsFinite(sums[lane]):
			means[lane] = sums[lane] / counts[lane]
		default:
			mean := (scaled + lost[lane]) / counts[lane] / meanScale
			means[lane] = max(-math.MaxFloat64, min(mean, math.MaxFloat64)) // rounding may pass the largest element
		}
	}
}
