package gpu

import (
	"math"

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

// Linspace returns n evenly spaced numbers from start to stop on d, with the bits of [mat.Linspace].
func Linspace[T mat.Float](d *Device, start, stop float64, n int) (*Dense[T], error) {
	c, line := beginOn("Linspace", d), op.Linspace(start, stop, n)
	dst, out := output[Dense[T]](c, nil, []int{n})
	if c.Err == nil {
		numbers := term{numbering(out.Shape).view, uint64(line.Last)}
		s := inRowMajorOrder(packWidth(out.Kind), term{view: out}, numbers, term{value: math.Float64bits(line.Scale)}, term{value: math.Float64bits(line.Stop)})
		s.arguments = [2]uint64{math.Float64bits(line.Start), math.Float64bits(line.Step)}
		c.run(kernel{"special", "linspace"}.of(out.Kind), s)
	}
	return finish(c, dst)
}

// Eye returns the n×n identity matrix on d.
func Eye[T mat.Element](d *Device, n int) (*Dense[T], error) {
	c := beginOn("Eye", d)
	dst, out := output[Dense[T]](c, nil, []int{n, n})
	c.setBytes(out.Address, 0, out.bytes())
	c.fill(out.with(c.Diagonal(out.Layout), 0), scalar(out.Kind, elem.Int(1)))
	return finish(c, dst)
}
