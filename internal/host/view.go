package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
)

// View returns another arrangement of d's storage, an array's or a mask's.
// Arrange gets d's elements and returns the view's.
func View[D array.Dense[T], T any](pkg, name string, d *D, arrange func(c *layout.Check, v array.View) array.View) (*D, error) {
	c := layout.Check{Package: pkg, Op: name}
	v := arrange(&c, array.Operand(&c, "the array", d))
	return wrap[D](&c, v)
}

// Reshape returns d's elements in another shape, as a view if strides allow.
func Reshape[D array.Dense[T], T any](pkg string, d *D, shape []int) (*D, error) {
	return View(pkg, "Reshape", d, func(c *layout.Check, v array.View) array.View {
		l, isView := c.Reshape(v.Layout, v.Kind, shape)
		if !isView {
			v = elementwise.Clone(&v)
		}
		return v.With(l, 0)
	})
}

// Squeeze returns a view of d without some axes of length 1.
func Squeeze[D array.Dense[T], T any](pkg string, d *D, axes []int) (*D, error) {
	return View(pkg, "Squeeze", d, func(c *layout.Check, v array.View) array.View {
		v.Layout = c.Squeeze(v.Layout, axes)
		return v
	})
}

// Unsqueeze returns a view of d with a new axis.
func Unsqueeze[D array.Dense[T], T any](pkg string, d *D, axis int) (*D, error) {
	return View(pkg, "Unsqueeze", d, func(c *layout.Check, v array.View) array.View { return v.With(c.Unsqueeze(v.Layout, axis), 0) })
}

// Item returns the offset in d of the element at index.
func Item[D array.Dense[T], T any](pkg, name string, d *D, index []int) (int, error) {
	c := layout.Check{Package: pkg, Op: name}
	offset := c.Item(array.Operand(&c, "the array", d).Layout, index)
	return offset, c.Err
}

// TransposeMask returns a copy of m with its axes in another order.
func TransposeMask[M array.Dense[uint64]](pkg string, dst, m *M, axes []int) (*M, error) {
	c := layout.Check{Package: pkg, Op: "Transpose"}
	v := array.Operand(&c, "m", m)
	v.Layout = c.Transpose(v.Layout, axes)
	return copyTo(&c, dst, &v, v.Shape)
}

// SliceMask returns a copy of some positions of m on axis.
func SliceMask[M array.Dense[uint64]](pkg string, dst, m *M, axis, start, end int) (*M, error) {
	c := layout.Check{Package: pkg, Op: "Slice"}
	v := array.Operand(&c, "m", m)
	v = v.With(c.Slice(v.Layout, axis, start, end))
	return copyTo(&c, dst, &v, v.Shape)
}
