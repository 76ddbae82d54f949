package mat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/op"
)

// Max returns the largest element over the given axes, or over all. NaN wins,
// and -0 is below +0. An axis of length 0 is [ErrEmpty].
func Max[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.Max, &lanes.Max, dst, a, axes)
}

// Min returns the smallest element over the given axes, or over all. NaN wins,
// and -0 is below +0. An axis of length 0 is [ErrEmpty].
func Min[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.Min, &lanes.Min, dst, a, axes)
}

// Sum returns the sum over the given axes, or over all. It adds pairwise in
// float64, on any axis, and rounds once to T. It overflows only where a plain loop
// does. The sum of nothing is 0.
func Sum[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.Sum, &lanes.Sum, dst, a, axes)
}

// Prod returns the product over the given axes, or over all. It multiplies in
// float64, and overflows or underflows only where a plain loop does. The product
// of nothing is 1.
func Prod[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.Prod, &lanes.Prod, dst, a, axes)
}

// Mean returns the mean over the given axes, or over all, computed in float64.
// It is finite if the elements are. The mean of nothing is NaN.
func Mean[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.Mean, &lanes.Mean, dst, a, axes)
}

// LogSumExp returns log(Sum(exp(a))) over the given axes, or over all, without
// overflow. Of nothing it is -Inf.
func LogSumExp[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.LogSumExp, &lanes.LogSumExp, dst, a, axes)
}

// NaNSum is [Sum] with NaN left out. A lane with nothing else gives 0.
func NaNSum[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNSum, &lanes.Sum, dst, a, axes)
}

// NaNMean is [Mean] with NaN left out. A lane with nothing else gives NaN.
func NaNMean[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNMean, &lanes.NaNMean, dst, a, axes)
}

// NaNMax is [Max] with NaN left out. A lane with nothing else gives NaN.
func NaNMax[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNMax, &lanes.Max, dst, a, axes)
}

// NaNMin is [Min] with NaN left out. A lane with nothing else gives NaN.
func NaNMin[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNMin, &lanes.Min, dst, a, axes)
}

// ArgMax returns the position of the largest element of each lane along axis:
// the first NaN if there is one, and else the first of a tie. An axis of length
// 0 is [ErrEmpty].
func ArgMax[T Element](dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	return host.Reduce[Dense[T]]("mat", &op.ArgMax, &lanes.ArgMax, dst, a, []int{axis})
}

// ArgMin is [ArgMax] for the smallest element.
func ArgMin[T Element](dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	return host.Reduce[Dense[T]]("mat", &op.ArgMin, &lanes.ArgMin, dst, a, []int{axis})
}

// NaNArgMax is [ArgMax] with NaN left out. A lane with nothing else gives -1.
func NaNArgMax[T Element](dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNArgMax, &lanes.ArgMax, dst, a, []int{axis})
}

// NaNArgMin is [ArgMin] with NaN left out. A lane with nothing else gives -1.
func NaNArgMin[T Element](dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNArgMin, &lanes.ArgMin, dst, a, []int{axis})
}
