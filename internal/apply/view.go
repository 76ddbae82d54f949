package apply

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
)

// View returns another arrangement of d's storage, an array's or a mask's.
// Arrange gets d's elements and returns the view's.
func View[D strided.Dense[T], T any](op string, d *D, arrange func(c *layout.Check, v strided.View) strided.View) (*D, error) {
	c := layout.Check{Op: op}
	v := arrange(&c, strided.Operand(&c, "the array", d))
	if c.Err != nil {
		return nil, c.Err
	}
	return strided.Wrap[D](v), nil
}

// Reshape returns d's elements in another shape, as a view if strides allow.
func Reshape[D strided.Dense[T], T any](op string, d *D, shape []int) (*D, error) {
	return View(op, d, func(c *layout.Check, v strided.View) strided.View {
		l, isView := c.Reshape(v.Layout, v.Kind, shape)
		if !isView {
			v = v.Clone()
		}
		return v.With(l, 0)
	})
}

// Squeeze returns a view of d without some axes of length 1.
func Squeeze[D strided.Dense[T], T any](op string, d *D, axes []int) (*D, error) {
	return View(op, d, func(c *layout.Check, v strided.View) strided.View {
		v.Layout = c.Squeeze(v.Layout, axes)
		return v
	})
}

// Unsqueeze returns a view of d with a new axis.
func Unsqueeze[D strided.Dense[T], T any](op string, d *D, axis int) (*D, error) {
	return View(op, d, func(c *layout.Check, v strided.View) strided.View { return v.With(c.Unsqueeze(v.Layout, axis), 0) })
}

// Item returns the offset in d of the element at index.
func Item[D strided.Dense[T], T any](op string, d *D, index []int) (int, error) {
	c := layout.Check{Op: op}
	offset := c.Item(strided.Operand(&c, "the array", d).Layout, index)
	return offset, c.Err
}
