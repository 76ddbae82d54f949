package op

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations that take indices of any shape, or write by them. The first is called Take.
var (
	TakeShaped = Gathering{Info{"Take", elem.Numbers}}
	PutAlong   = Scattering{Info{"PutAlong", elem.Numbers}}
)

// A Gathering is a Take whose indices' axes replace the one that they pick along.
type Gathering struct{ Info }

// Check returns how the indices pick from an array of the given shape.
func (d *Gathering) Check(c *layout.Check, k elem.Kind, shape []int, indices layout.Layout, axis int) Picks {
	d.Info.Check(c, k)
	axis = c.Axis(axis, len(shape))
	if c.Err != nil {
		return Picks{}
	}
	result := slices.Concat(shape[:axis], indices.Shape, shape[axis+1:])
	return Picks{result, indices.Inserted(len(indices.Shape), len(shape)-axis-1), axis, shape[axis]}
}

// Align returns the result and the input with one rank, as a Take has them.
func (*Gathering) Align(out, a layout.Layout, axis int) (layout.Layout, layout.Layout) {
	if more := len(out.Shape) - len(a.Shape); more >= 0 {
		return out, a.Inserted(axis+1, more)
	}
	return out.Inserted(axis, 1), a
}

// A Scattering replaces the elements that TakeAlong would pick.
type Scattering struct{ Info }

// Check returns those picks, to whose shape the values broadcast.
func (d *Scattering) Check(c *layout.Check, k elem.Kind, shape []int, indices layout.Layout, values []int, axis int) Picks {
	picks := (&Take{Info: d.Info}).Check(c, k, shape, indices, axis)
	c.Size(picks.Shape, k)
	if c.Err == nil && !slices.Equal(c.Broadcast(values, picks.Shape), picks.Shape) {
		c.Fail(errs.ErrShape, "values of shape %v do not broadcast to the %v places that the indices name", values, picks.Shape)
	}
	return picks
}
