package scan

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

type rolling = host.Rolling[mat.Dense[int64]]

// RollingSum returns the sum of each element's window: the last n positions of its
// segment, its own included. [Exclusive], [Center] and [Times] choose other windows.
// A result depends only on what is in its window, and its time not on n.
//
// Floats are added in float64. A float result is NaN if the window has a NaN
// that is present, or has fewer present elements than [MinCount], which is n
// unless it is given. Integers wrap, and give the sum of whatever is present.
// An n below 1 is [mat.ErrArgument].
func RollingSum[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingSum, Floats: &window.Sum, Ints: &window.IntSum, Axis: axis, Window: n}, dst, a, nil, opts)
}

// RollingCount is [RollingSum] for the number of marks.
func RollingCount(dst *mat.Dense[int64], m *mask.Dense, axis, n int, opts ...Option) (*mat.Dense[int64], error) {
	return host.RollCount("scan", rolling{Op: &op.RollingCount, Ints: &window.IntSum, Axis: axis, Window: n}, dst, m, opts)
}

// RollingMax is [RollingSum] for the maximum. Of a tie, such as -0 and +0, the
// element met later counts. Of nothing it is NaN, or the lowest integer.
func RollingMax[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingMax, Floats: &window.Max, Ints: &window.IntMax, Axis: axis, Window: n}, dst, a, nil, opts)
}

// RollingMin is [RollingMax] for the minimum.
func RollingMin[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingMin, Floats: &window.Min, Ints: &window.IntMin, Axis: axis, Window: n}, dst, a, nil, opts)
}

// RollingMean is [RollingSum] for the mean. That of equal values is that value,
// that of finite ones is finite, and that of nothing is NaN.
func RollingMean[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingMean, Floats: &window.Mean, Axis: axis, Window: n}, dst, a, nil, opts)
}

// RollingVar is [RollingSum] for the variance. It divides by one less than the
// count, so one element gives NaN; see [Population]. It is never negative, is 0
// for equal values, loses nothing to a large offset, and is NaN beside an infinity.
func RollingVar[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingVar, Floats: &window.Var, Axis: axis, Window: n}, dst, a, nil, opts)
}

// RollingStd returns the square root of [RollingVar].
func RollingStd[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingStd, Floats: &window.Std, Axis: axis, Window: n}, dst, a, nil, opts)
}

// RollingCov is [RollingVar] for the covariance of a and b, which broadcast. It
// uses the positions where both are present.
func RollingCov[T mat.Float](dst *mat.Dense[T], a, b mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingCov, Floats: &window.Cov, Axis: axis, Window: n}, dst, a, b, opts)
}

// RollingCorr is [RollingCov] for the correlation. It lies in [-1, 1], and is NaN where either side is constant,
// or where the squares of its deviations leave the range of float64.
func RollingCorr[T mat.Float](dst *mat.Dense[T], a, b mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingCorr, Floats: &window.Corr, Axis: axis, Window: n}, dst, a, b, opts)
}

// RollingMedian is [RollingQuantile] at 0.5.
func RollingMedian[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingMedian, Floats: &window.Quantile, Axis: axis, Window: n, Fraction: 0.5}, dst, a, nil, opts)
}

// RollingQuantile is [RollingSum] for a quantile, whose time grows with log n. Of
// k elements it lies on the line between the sorted ones around q*(k-1). That is
// NumPy's default, and neither of gonum's kinds: the median of 1 to 4 is 2.5. A q
// outside [0, 1] is [mat.ErrArgument].
func RollingQuantile[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis, n int, q float64, opts ...Option) (*mat.Dense[T], error) {
	return host.Roll("scan", rolling{Op: &op.RollingQuantile, Floats: &window.Quantile, Axis: axis, Window: n, Fraction: q}, dst, a, nil, opts)
}
