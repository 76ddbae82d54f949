package mat

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
)

// Max returns the largest element over the given axes, or over all. NaN wins,
// and -0 is below +0. An axis of length 0 is [ErrEmpty].
func Max[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.Max", lanes.Max, dst, a, axes)
}

// Min returns the smallest element over the given axes, or over all. NaN wins,
// and -0 is below +0. An axis of length 0 is [ErrEmpty].
func Min[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return apply.Reduce("mat.Min", lanes.Min, dst, a, axes)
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
