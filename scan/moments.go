package scan

import (
	"math"

	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// CumMean returns the mean of each segment so far, computed in float64. It is
// NaN until an element is present, or [MinCount] of them. The mean of equal
// values is that value, and that of finite ones is finite. From a NaN or an
// infinity on, the results are not finite.
func CumMean[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Moment("scan", &op.CumMean, &lanes.RunningMean, dst, a, axis, 0, opts)
}

// CumVar is [CumMean] for the variance. It divides by n-1, so one element gives
// NaN; see [Population]. It is never negative, is 0 for equal values, and loses
// nothing to a large offset.
func CumVar[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Moment("scan", &op.CumVar, &lanes.RunningVar, dst, a, axis, 0, opts)
}

// CumStd returns the square root of [CumVar].
func CumStd[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, opts ...Option) (*mat.Dense[T], error) {
	return host.Moment("scan", &op.CumStd, &lanes.RunningStd, dst, a, axis, 0, opts)
}

// EWMean is [CumMean] with exponential weights: each step multiplies the earlier
// ones by 1-alpha, and a new element weighs 1. An absent element repeats the last
// output, and ages the weights too; see [IgnoreGaps] and [Recursive]. An alpha
// outside (0, 1] is [mat.ErrArgument].
func EWMean[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, alpha float64, opts ...Option) (*mat.Dense[T], error) {
	return host.Moment("scan", &op.EWMean, &lanes.RunningMean, dst, a, axis, alpha, opts)
}

// EWVar is [CumVar] with the weights of [EWMean]. It is the weighted mean of the
// squared deviations, times (Σw)²/((Σw)²-Σw²) unless [Population] is given.
func EWVar[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, alpha float64, opts ...Option) (*mat.Dense[T], error) {
	return host.Moment("scan", &op.EWVar, &lanes.RunningVar, dst, a, axis, alpha, opts)
}

// EWStd returns the square root of [EWVar].
func EWStd[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, alpha float64, opts ...Option) (*mat.Dense[T], error) {
	return host.Moment("scan", &op.EWStd, &lanes.RunningStd, dst, a, axis, alpha, opts)
}

// Span returns the alpha whose weights have the centre of mass of a plain mean of span elements.
func Span(span float64) float64 { return 2 / (span + 1) }

// HalfLife returns the alpha that halves a weight in so many steps.
func HalfLife(steps float64) float64 { return -math.Expm1(-math.Ln2 / steps) }
