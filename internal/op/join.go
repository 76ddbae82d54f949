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
	JoinMasks   = Join{Info: Info{"Join", elem.Bits}}
	SliceAssign = Assignment{Info{"SliceAssign", elem.Numbers}}
)

// A Join lays parts one after another along an axis.
type Join struct {
	Info
	AddsAxis bool // the parts have one shape, and the axis is a new one
}

// Check returns the shape of the result, and the axis. It gives the parts any new axis.
func (d *Join) Check(c *layout.Check, k elem.Kind, parts []layout.Layout, axis int) ([]int, int) {
	j := d.Begin(c, k, axis)
	for _, part := range parts {
		j.Take(c, part.Shape, 1)
	}
	shape, axis := j.Result(c)
	for i := 0; i < len(parts) && d.AddsAxis && c.Err == nil; i++ {
		parts[i] = c.Unsqueeze(parts[i], axis)
	}
	return shape, axis
}

// A Joining is Check taken a part at a time, so that thousands need not be kept.
type Joining struct {
	addsAxis           bool
	first              []int
	axis, parts, total int
}

// Begin starts the check of a call.
func (d *Join) Begin(c *layout.Check, k elem.Kind, axis int) Joining {
	d.Info.Check(c, k)
	return Joining{addsAxis: d.AddsAxis, axis: axis}
}

// Take checks the shape of the next n parts.
func (j *Joining) Take(c *layout.Check, shape []int, n int) {
	if j.parts == 0 {
		j.first = shape
		if !j.addsAxis {
			j.axis = c.Axis(j.axis, len(shape))
		}
	}
	switch {
	case c.Err != nil:
	case j.addsAxis && !slices.Equal(shape, j.first):
		c.Fail(errs.ErrShape, "part %d has shape %v, but part 0 has %v", j.parts, shape, j.first)
	case j.addsAxis:
		j.total += n
	case !sameBeside(shape, j.first, j.axis):
		c.Fail(errs.ErrShape, "part %d has shape %v and part 0 has %v, which differ beside axis %d", j.parts, shape, j.first, j.axis)
	case shape[j.axis] > (math.MaxInt-j.total)/n:
		c.Fail(errs.ErrTooLarge, "the length of axis %d overflows", j.axis)
	default:
		j.total += n * shape[j.axis]
	}
	j.parts += n
}

// Result returns the shape of the result, and the axis.
func (j *Joining) Result(c *layout.Check) ([]int, int) {
	if j.parts == 0 {
		c.Fail(errs.ErrArgument, "there are no parts to join")
	}
	shape, axis := j.first, j.axis
	if j.addsAxis && c.Err == nil {
		shape = c.Unsqueeze(layout.RowMajor(shape), axis).Shape
		axis = c.Axis(axis, len(shape))
	}
	if c.Err != nil {
		return nil, 0
	}
	return layout.WithLength(shape, axis, j.total), axis
}

func sameBeside(a, b []int, axis int) bool {
	if len(a) != len(b) {
		return false
	}
	for i, n := range a {
		if n != b[i] && i != axis {
			return false
		}
	}
	return true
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
