package layout

import (
	"slices"

	"github.com/cumulus/cumulus/internal/errs"
)

// SwapAxes returns l with two axes exchanged.
func (c *Check) SwapAxes(l Layout, i, j int) Layout {
	i, j = c.Axis(i, len(l.Shape)), c.Axis(j, len(l.Shape))
	if c.Err != nil {
		return l
	}
	l = l.clone()
	l.Shape[i], l.Shape[j], l.Strides[i], l.Strides[j] = l.Shape[j], l.Shape[i], l.Strides[j], l.Strides[i]
	return l
}

// Pick returns position i of l on axis, without that axis, and its offset in l.
func (c *Check) Pick(l Layout, axis, i int) (part Layout, offset int) {
	axis = c.Axis(axis, len(l.Shape))
	if c.Err == nil && (i < 0 || i >= l.Shape[axis]) {
		c.Fail(errs.ErrIndex, "index %d is outside axis %d of shape %v", i, axis, l.Shape)
	}
	if c.Err != nil {
		return l, 0
	}
	part, offset = c.Slice(l, axis, i, i+1)
	return c.Squeeze(part, []int{axis}), offset
}

// Step returns every step-th position of l on axis.
func (c *Check) Step(l Layout, axis, step int) Layout {
	axis = c.Axis(axis, len(l.Shape))
	if step < 1 {
		c.Fail(errs.ErrArgument, "step is %d, which is below 1", step)
	}
	if c.Err != nil || l.Shape[axis] == 0 {
		return l
	}
	l = l.clone()
	l.Shape[axis] = (l.Shape[axis]-1)/step + 1
	if l.Shape[axis] > 1 { // else the stride might overflow
		l.Strides[axis] *= step
	}
	return l
}

// HasMatrices checks that shape has the two axes of a matrix, and reports whether all is well.
func (c *Check) HasMatrices(shape []int) bool {
	if len(shape) < 2 {
		c.Fail(errs.ErrShape, "shape %v has fewer than two axes", shape)
	}
	return c.Err == nil
}

// Diagonal returns l with one axis for the diagonal of its last two.
func (c *Check) Diagonal(l Layout) Layout {
	if !c.HasMatrices(l.Shape) {
		return l
	}
	rows := len(l.Shape) - 2
	return Layout{
		append(slices.Clip(l.Shape[:rows]), min(l.Shape[rows], l.Shape[rows+1])),
		append(slices.Clip(l.Strides[:rows]), l.Strides[rows]+l.Strides[rows+1]),
	}
}

// Named returns the set of the given axes, or of all if there are none.
func (c *Check) Named(axes []int, rank int) Axes {
	if len(axes) == 0 {
		return 1<<rank - 1
	}
	return c.distinct(axes, rank, rank)
}

// Mirrored returns l, which has elements, run backward along some axes, and the offset
// of its new first element. Unlike any array's, its strides may be negative.
func (l Layout) Mirrored(axes Axes) (mirrored Layout, offset int) {
	l = l.clone()
	for axis, n := range l.Shape {
		if axes.Has(axis) {
			offset += (n - 1) * l.Strides[axis]
			l.Strides[axis] *= -1
		}
	}
	return l, offset
}

// Inserted returns l with n axes of length 1 before the given one.
func (l Layout) Inserted(axis, n int) Layout {
	return Layout{
		slices.Concat(l.Shape[:axis], slices.Repeat([]int{1}, n), l.Shape[axis:]),
		slices.Concat(l.Strides[:axis], make([]int, n), l.Strides[axis:]),
	}
}
