package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Full returns an array on d whose every element is v. A v that an integer T
// cannot hold is [mat.ErrRange].
func Full[T mat.Element, S mat.Number](d *Device, v S, shape ...int) (*Dense[T], error) {
	c := beginOn("Full", d)
	value := checked(op.ScalarOf(&c.Check, elem.KindOf[T](), elem.NumberOf(v)))
	dst, out := output[Dense[T]](c, nil, shape)
	c.fill(out, value)
	return finish(c, dst)
}

// fill queues the setting of every element of an array to a scalar.
func (c *call) fill(out view, value term) {
	c.apply(kernel{"move", "copy"}.moving(out.Kind), out, value)
}

// Arange returns 0, 1, …, n-1 on d, with rank 1. Floats are rounded; an integer
// type must hold n-1.
func Arange[T mat.Element](d *Device, n int) (*Dense[T], error) {
	c := beginOn("Arange", d)
	dst, out := output[Dense[T]](c, nil, op.Arange(&c.Check, elem.KindOf[T](), n))
	c.apply(kernel{"cast", "arange"}.of(out.Kind), out, numbering(out.Shape))
	return finish(c, dst)
}
