package mat

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
)

// Max returns the largest element over the given axes, or over all. NaN wins,
// and -0 is below +0. An axis of length 0 is [ErrEmpty].
func Max[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.Max", lanes.Max, false, dst, a, axes)
}

// Min returns the smallest element over the given axes, or over all. NaN wins,
// and -0 is below +0. An axis of length 0 is [ErrEmpty].
func Min[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.Min", lanes.Min, false, dst, a, axes)
}

// Sum returns the sum over the given axes, or over all. It adds in float64 and
// rounds once to T. The sum of nothing is 0.
func Sum[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.Sum", lanes.Sum, false, dst, a, axes)
}

// Prod returns the product over the given axes, or over all. It multiplies in
// float64. The product of nothing is 1.
func Prod[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.Prod", lanes.Prod, false, dst, a, axes)
}

// Mean returns the mean over the given axes, or over all, computed in float64.
// The mean of nothing is NaN.
func Mean[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.Mean", lanes.Mean, false, dst, a, axes)
}

// LogSumExp returns log(Sum(exp(a))) over the given axes, or over all, without
// overflow. Of nothing it is -Inf.
func LogSumExp[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.LogSumExp", lanes.LogSumExp, false, dst, a, axes)
}

// NaNSum is [Sum] with NaN left out. A lane with nothing else gives 0.
func NaNSum[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.NaNSum", lanes.Sum, true, dst, a, axes)
}

// NaNMean is [Mean] with NaN left out. A lane with nothing else gives NaN.
func NaNMean[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.NaNMean", lanes.Mean, true, dst, a, axes)
}

// NaNMax is [Max] with NaN left out. A lane with nothing else gives NaN.
func NaNMax[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.NaNMax", lanes.Max, true, dst, a, axes)
}

// NaNMin is [Min] with NaN left out. A lane with nothing else gives NaN.
func NaNMin[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.NaNMin", lanes.Min, true, dst, a, axes)
}

// ArgMax returns the position of the largest element of each lane along axis:
// the first NaN if there is one, and else the first of a tie. An axis of length
// 0 is [ErrEmpty].
func ArgMax[T Element](dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	return locate("mat.ArgMax", lanes.ArgMax, false, dst, a, axis)
}

// ArgMin is [ArgMax] for the smallest element.
func ArgMin[T Element](dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	return locate("mat.ArgMin", lanes.ArgMin, false, dst, a, axis)
}

// NaNArgMax is [ArgMax] with NaN left out. A lane with nothing else gives -1.
func NaNArgMax[T Element](dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	return locate("mat.NaNArgMax", lanes.ArgMax, true, dst, a, axis)
}

// NaNArgMin is [ArgMin] with NaN left out. A lane with nothing else gives -1.
func NaNArgMin[T Element](dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	return locate("mat.NaNArgMin", lanes.ArgMin, true, dst, a, axis)
}

func locate[T Element](op string, f *lanes.Family, skipNaN bool, dst *Dense[int64], a Matrix[T], axis int) (*Dense[int64], error) {
	c := layout.Check{Op: op}
	x := input(&c, "a", a)
	return apply.Fold(&c, f.For(x.Kind, skipNaN), dst, &x, []int{axis})
}
