package gpu

import (
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// An estimate says how a lane's sums become its result.
type estimate struct{ isOfSample, takesRoot bool }

func variance[T mat.Float](d *op.Reduction, e estimate, dst, a *Dense[T], axes []int) (*Dense[T], error) {
	c := begin(d.Name)
	x := c.operand("a", a)
	dst, out := output(c, dst, d.Check(&c.Check, x.Kind, x.Shape, axes, nil))
	c.foldBy(d, kernel{"variance", "variance"}, out, x, e.isOfSample, e.takesRoot)
	return finish(c, dst)
}

// Var returns the variance over the given axes, or over all, as [mat.Var] does. It
// divides by n-1. Equal elements give exactly 0, and a NaN or an infinity gives NaN.
func Var[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return variance(&op.Var, estimate{isOfSample: true}, dst, a, axes)
}

// Std returns the square root of [Var], even where that overflows.
func Std[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return variance(&op.Std, estimate{isOfSample: true, takesRoot: true}, dst, a, axes)
}

// PopVar is [Var] divided by n.
func PopVar[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return variance(&op.PopVar, estimate{}, dst, a, axes)
}

// PopStd returns the square root of [PopVar].
func PopStd[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return variance(&op.PopStd, estimate{takesRoot: true}, dst, a, axes)
}

// NaNVar is [Var] with NaN left out.
func NaNVar[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return variance(&op.NaNVar, estimate{isOfSample: true}, dst, a, axes)
}

// NaNStd is [Std] with NaN left out.
func NaNStd[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return variance(&op.NaNStd, estimate{isOfSample: true, takesRoot: true}, dst, a, axes)
}

// NaNPopVar is [PopVar] with NaN left out.
func NaNPopVar[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return variance(&op.NaNPopVar, estimate{}, dst, a, axes)
}

// NaNPopStd is [PopStd] with NaN left out.
func NaNPopStd[T mat.Float](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	return variance(&op.NaNPopStd, estimate{takesRoot: true}, dst, a, axes)
}
