package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
)

// Full returns an array on d whose every element is v. A v that an integer T
// cannot hold is [mat.ErrRange].
func Full[T mat.Element, S mat.Number](d *Device, v S, shape ...int) (*Dense[T], error) {
	c := beginOn("gpu.Full", d)
	value := c.scalarArgument(elem.KindOf[T](), elem.NumberOf(v))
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
	c := beginOn("gpu.Arange", d)
	dst, out := output[Dense[T]](c, nil, c.Arange(n, elem.KindOf[T]()))
	c.apply(kernel{"cast", "arange"}.of(out.Kind), out, numbering(out.Shape))
	return finish(c, dst)
}
