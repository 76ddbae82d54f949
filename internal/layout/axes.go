package layout

import (
	"slices"

	"github.com/cumulus/cumulus/internal/errs"
)

// Axes is a set of axes.
type Axes uint64

// Has reports whether axis is in the set.
func (a Axes) Has(axis int) bool { return a>>axis&1 != 0 }

// Axis returns axis counted from the front, or 0 if there is no such axis.
func (c *Check) Axis(axis, rank int) int { return c.axis(axis, rank, rank) }

// LaneAxis is Axis for scans and reductions, which see rank 0 as one lane.
func (c *Check) LaneAxis(axis, rank int) int {
	if uint(axis) < uint(rank) { // so that the usual call is inlined
		return axis
	}
	return c.axis(axis, rank, max(rank, 1))
}

func (c *Check) axis(axis, rank, count int) int {
	if axis < -count || axis >= count {
		c.Fail(errs.ErrAxis, "axis %d is out of range for rank %d", axis, rank)
		return 0
	}
	if axis < 0 {
		return axis + count
	}
	return axis
}

// distinct returns the set of axes, none of which may be repeated.
func (c *Check) distinct(axes []int, rank, count int) Axes {
	var set Axes
	for _, axis := range axes {
		axis = c.axis(axis, rank, count)
		if set.Has(axis) {
			c.Fail(errs.ErrAxis, "axes %v name axis %d twice", slices.Clone(axes), axis)
		}
		set |= 1 << axis
	}
	return set
}

// Reduce returns shape with length 1 on the given axes, or on all if there are none.
func (c *Check) Reduce(shape, axes []int) []int { return c.ReduceIn(nil, shape, axes) }

// ReduceIn is Reduce, with the result in room if it fits.
func (c *Check) ReduceIn(room, shape, axes []int) []int {
	set := c.distinct(axes, len(shape), max(len(shape), 1))
	reduced := append(room[:0], shape...)
	for axis := range reduced {
		if len(axes) == 0 || set.Has(axis) {
			reduced[axis] = 1
		}
	}
	return reduced
}
