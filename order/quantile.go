package order

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Quantile replaces each lane along axis by one entry for each q. Of n elements it
// lies on the line between the sorted ones around q*(n-1). That is NumPy's default,
// and neither of the kinds of gonum's stat.Quantile: the median of 1 to 4 is 2.5, not 2.
//
// It never overflows, and never decreases as q grows. Beside an infinity it is that
// infinity, and NaN between opposite ones. A lane that has a NaN or is empty gives
// NaN. No q, or one outside [0, 1], is [mat.ErrArgument].
func Quantile[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, q ...float64) (*mat.Dense[T], error) {
	return host.Quantiles("order", &op.Quantiles, dst, a, axis, q...)
}

// NaNQuantile is [Quantile] of the elements that are not NaN.
func NaNQuantile[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int, q ...float64) (*mat.Dense[T], error) {
	return host.Quantiles("order", &op.NaNQuantiles, dst, a, axis, q...)
}

// Median is [Quantile] at 0.5.
func Median[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int) (*mat.Dense[T], error) {
	return host.Quantiles("order", &op.Median, dst, a, axis, 0.5)
}

// NaNMedian is [Median] of the elements that are not NaN.
func NaNMedian[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int) (*mat.Dense[T], error) {
	return host.Quantiles("order", &op.NaNMedian, dst, a, axis, 0.5)
}
