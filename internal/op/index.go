package op

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations that take indices.
var (
	IndexSelect = Take{Info: Info{"IndexSelect", elem.Numbers}, TakesList: true}
	TakeAlong   = Take{Info: Info{"TakeAlong", elem.Numbers}}
	OneHot      = Encoding{Info{"OneHot", elem.Numbers}}
)

// A Take picks elements along an axis by their indices.
type Take struct {
	Info
	TakesList bool // the same indices serve every lane
}

// Picks are the outcome of a Take's check.
type Picks struct {
	Shape   []int         // of the result
	Indices layout.Layout // as they broadcast to it
	Axis    int
	Limit   int // that every index must be below
}

// Check returns how the indices pick from an array of the given shape.
func (d *Take) Check(c *layout.Check, k elem.Kind, shape []int, indices layout.Layout, axis int) Picks {
	d.Info.Check(c, k)
	axis = c.Axis(axis, len(shape))
	if d.TakesList {
		indices = c.List("indices", indices).Along(axis, len(shape))
	} else if len(indices.Shape) != len(shape) {
		c.Fail(errs.ErrShape, "indices of shape %v do not have the rank of shape %v", indices.Shape, shape)
	}
	if c.Err != nil {
		return Picks{}
	}
	result, ok := layout.Stretch(layout.WithLength(shape, axis, 1), indices.Shape)
	if !ok {
		c.Fail(errs.ErrShape, "shape %v and indices of shape %v do not broadcast beside axis %d", shape, indices.Shape, axis)
	}
	return Picks{result, indices, axis, shape[axis]}
}

// An Encoding gives each index a lane, in which it marks one place.
type Encoding struct{ Info }

// Check returns the shape of a result of kind k.
func (d *Encoding) Check(c *layout.Check, k elem.Kind, indices []int, classes int) []int {
	d.Info.Check(c, k)
	shape := append(slices.Clip(indices), classes)
	c.Size(shape, k)
	return shape
}

// BadIndex records that v, which is element n, in row-major order, of indices
// of the given shape, is not from 0 to below limit.
func BadIndex(c *layout.Check, v elem.Number, n int, shape []int, limit int) {
	c.Fail(errs.ErrIndex, "index %v at %v is outside [0, %d)", v, layout.Unravel(n, shape), limit)
}
