package gpu

import (
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Sum returns the sum over the given axes, or over all. Integers wrap in T.
// Floats are added in float64, in an order that the layout fixes. The sum of
// nothing is 0.
func Sum[T mat.Element](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.Sum, "sum", dst, a, axes)
}

// Prod is [Sum] for the product. The product of nothing is 1. Floats keep their
// exponent apart, so only the whole product can overflow or underflow.
func Prod[T mat.Element](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.Prod, "prod", dst, a, axes)
}

// Max returns the largest element over the given axes, or over all. NaN wins,
// and -0 is below +0. An axis of length 0 is [mat.ErrEmpty].
func Max[T mat.Element](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.Max, "max", dst, a, axes)
}

// Min is [Max] for the smallest element.
func Min[T mat.Element](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.Min, "min", dst, a, axes)
}

// Mean returns the mean over the given axes, or over all, computed in float64.
// The mean of nothing is NaN, and that of finite numbers is finite.
func Mean[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.Mean, "mean", dst, a, axes)
}

// LogSumExp returns log(Sum(exp(a))) over the given axes, or over all, without
// overflow. Of nothing it is -Inf.
func LogSumExp[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.LogSumExp, "log_sum_exp", dst, a, axes)
}

// NaNSum is [Sum] with NaN left out. A lane with nothing else gives 0.
func NaNSum[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.NaNSum, "nan_sum", dst, a, axes)
}

// NaNMean is [Mean] with NaN left out. A lane with nothing else gives NaN.
func NaNMean[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.NaNMean, "nan_mean", dst, a, axes)
}

// NaNMax is [Max] with NaN left out. A lane with nothing else gives NaN.
func NaNMax[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.NaNMax, "nan_max", dst, a, axes)
}

// NaNMin is [Min] with NaN left out. A lane with nothing else gives NaN.
func NaNMin[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return reduce(&op.NaNMin, "nan_min", dst, a, axes)
}

// ArgMax returns the position of the largest element of each lane along axis:
// the first NaN if there is one, and else the first of a tie. An axis of length
// 0 is [mat.ErrEmpty].
func ArgMax[T mat.Element](dst *Dense[int64], a *Dense[T], axis int) (*Dense[int64], error) {
	return reduce(&op.ArgMax, "arg_max", dst, a, []int{axis})
}

// ArgMin is [ArgMax] for the smallest element.
func ArgMin[T mat.Element](dst *Dense[int64], a *Dense[T], axis int) (*Dense[int64], error) {
	return reduce(&op.ArgMin, "arg_min", dst, a, []int{axis})
}

// NaNArgMax is [ArgMax] with NaN left out. A lane with nothing else gives -1.
func NaNArgMax[T mat.Element](dst *Dense[int64], a *Dense[T], axis int) (*Dense[int64], error) {
	return reduce(&op.NaNArgMax, "arg_max", dst, a, []int{axis})
}

// NaNArgMin is [ArgMin] with NaN left out. A lane with nothing else gives -1.
func NaNArgMin[T mat.Element](dst *Dense[int64], a *Dense[T], axis int) (*Dense[int64], error) {
	return reduce(&op.NaNArgMin, "arg_min", dst, a, []int{axis})
}

func reduce[T mat.Element](d *op.Reduction, name string, dst *Dense[T], a resident, axes []int) (*Dense[T], error) {
	c := begin(d.Name)
	x := c.source(a)
	dst, out := output(c, dst, d.Check(&c.Check, x.Kind, x.Shape, axes, nil))
	c.fold(d, name, out, x)
	return finish(c, dst)
}
