package op

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations that put arrays together.
var (
	Concat      = Join{Info: Info{"Concat", elem.Numbers}}
	Stack       = Join{Info: Info{"Stack", elem.Numbers}, AddsAxis: true}
	SliceAssign = Assignment{Info{"SliceAssign", elem.Numbers}}
)

// A Join lays parts one after another along an axis.
type Join struct {
	Info
	AddsAxis bool // the parts have one shape, and the axis is a new one
}

// Check returns the shape of the result, and the axis. It gives the parts any new axis.
func (d *Join) Check(c *layout.Check, k elem.Kind, parts []layout.Layout, axis int) ([]int, int) {
	d.Info.Check(c, k)
	if len(parts) == 0 {
		c.Fail(errs.ErrArgument, "there are no parts to join")
		return nil, 0
	}
	if d.AddsAxis {
		addAxis(c, parts, axis)
	}
	first := parts[0].Shape
	axis = c.Axis(axis, len(first))
	if c.Err != nil {
		return nil, 0
	}
	total := 0
	for i, part := range parts {
		if !sameBeside(part.Shape, first, axis) {
			c.Fail(errs.ErrShape, "part %d has shape %v and part 0 has %v, which differ beside axis %d", i, part.Shape, first, axis)
			return nil, 0
		}
		if part.Shape[axis] > math.MaxInt-total {
			c.Fail(errs.ErrTooLarge, "the length of axis %d overflows", axis)
		}
		total += part.Shape[axis]
	}
	return layout.WithLength(first, axis, total), axis
}

func addAxis(c *layout.Check, parts []layout.Layout, axis int) {
	for i, part := range parts {
		if !slices.Equal(part.Shape, parts[0].Shape) {
			c.Fail(errs.ErrShape, "part %d has shape %v, but part 0 has %v", i, part.Shape, parts[0].Shape)
		}
	}
	for i := range parts {
		parts[i] = c.Unsqueeze(parts[i], axis)
	}
}

func sameBeside(a, b []int, axis int) bool {
	return len(a) == len(b) && slices.Equal(a[:axis], b[:axis]) && slices.Equal(a[axis+1:], b[axis+1:])
}

// An Assignment replaces a slice of an array.
type Assignment struct{ Info }

// Check checks that src fits into shape from start on axis, and returns the axis.
func (d *Assignment) Check(c *layout.Check, k elem.Kind, shape, src []int, axis, start int) int {
	d.Info.Check(c, k)
	axis = c.Axis(axis, len(shape))
	if c.Err != nil {
		return 0
	}
	if !sameBeside(src, shape, axis) {
		c.Fail(errs.ErrShape, "src has shape %v, which differs from %v beside axis %d", src, shape, axis)
	} else if start < 0 || start > shape[axis]-src[axis] {
		c.Fail(errs.ErrIndex, "%d elements from %d do not fit on axis %d of shape %v", src[axis], start, axis, shape)
	}
	return axis
}
