package gpu

import (
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// RollingSum returns the sum of each element's window, as [scan.RollingSum] does.
// Floats are the host's within rounding, and have the same bits on every run. Its
// work does not grow with n. With [Times] it reads two numbers back.
func RollingSum[T mat.Element](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingSum, dst, a, nil, axis, n, 0, opts)
}

// RollingCount is [RollingSum] for the number of marks.
func RollingCount(dst *Dense[int64], m *Mask, axis, n int, opts ...scan.Option) (*Dense[int64], error) {
	return roll(&op.RollingCount, dst, m, nil, axis, n, 0, opts)
}

// RollingMax is [RollingSum] for the maximum, with the bits of [scan.RollingMax].
func RollingMax[T mat.Element](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingMax, dst, a, nil, axis, n, 0, opts)
}

// RollingMin is [RollingMax] for the minimum.
func RollingMin[T mat.Element](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingMin, dst, a, nil, axis, n, 0, opts)
}

// RollingMean is [RollingSum] for the mean; see [scan.RollingMean].
func RollingMean[T mat.Float](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingMean, dst, a, nil, axis, n, 0, opts)
}

// RollingVar is [RollingSum] for the variance; see [scan.RollingVar].
func RollingVar[T mat.Float](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingVar, dst, a, nil, axis, n, 0, opts)
}

// RollingStd returns the square root of [RollingVar].
func RollingStd[T mat.Float](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingStd, dst, a, nil, axis, n, 0, opts)
}

// RollingCov is [RollingVar] for the covariance of a and b, which broadcast.
func RollingCov[T mat.Float](dst, a, b *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingCov, dst, a, b, axis, n, 0, opts)
}

// RollingCorr is [RollingCov] for the correlation; see [scan.RollingCorr].
func RollingCorr[T mat.Float](dst, a, b *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingCorr, dst, a, b, axis, n, 0, opts)
}

// RollingMedian is [RollingQuantile] at 0.5.
func RollingMedian[T mat.Float](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingMedian, dst, a, nil, axis, n, 0.5, opts)
}

// RollingQuantile is [RollingSum] for a quantile, with the bits of
// [scan.RollingQuantile]. It is quickest for full windows of up to 79
// elements. For more than 896 its work grows with the logarithm of the window.
func RollingQuantile[T mat.Float](dst, a *Dense[T], axis, n int, q float64, opts ...scan.Option) (*Dense[T], error) {
	return roll(&op.RollingQuantile, dst, a, nil, axis, n, q, opts)
}
