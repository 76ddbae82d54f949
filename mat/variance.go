package mat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/op"
)

// Var returns the variance over the given axes, or over all. It divides by n-1, as
// gonum's stat.Variance does, so fewer than two elements give NaN. So does a NaN or
// an infinity among them.
//
// It is computed in float64, in one pass. Equal elements give exactly 0, no result is
// negative, and an offset common to the elements costs no digits.
func Var[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.Var, &lanes.Var, dst, a, axes)
}

// Std returns the square root of [Var], even where that overflows.
func Std[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.Std, &lanes.Std, dst, a, axes)
}

// PopVar is [Var] divided by n, as NumPy's var is. One element gives 0, and none NaN.
func PopVar[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.PopVar, &lanes.PopVar, dst, a, axes)
}

// PopStd returns the square root of [PopVar].
func PopStd[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.PopStd, &lanes.PopStd, dst, a, axes)
}

// NaNVar is [Var] with NaN left out.
func NaNVar[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNVar, &lanes.Var, dst, a, axes)
}

// NaNStd is [Std] with NaN left out.
func NaNStd[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNStd, &lanes.Std, dst, a, axes)
}

// NaNPopVar is [PopVar] with NaN left out.
func NaNPopVar[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNPopVar, &lanes.PopVar, dst, a, axes)
}

// NaNPopStd is [PopStd] with NaN left out.
func NaNPopStd[T Float](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("mat", &op.NaNPopStd, &lanes.PopStd, dst, a, axes)
}
