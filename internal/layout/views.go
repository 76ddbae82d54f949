package layout

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
)

// Transpose returns l with its axes in the given order, or reversed if none is given.
func (c *Check) Transpose(l Layout, axes []int) Layout {
	rank := len(l.Shape)
	if len(axes) == 0 {
		return l.Reversed()
	}
	if len(axes) != rank {
		c.Fail(errs.ErrAxis, "axes %v are not an order of %d axes", slices.Clone(axes), rank)
	}
	c.distinct(axes, rank, rank)
	if c.Err != nil {
		return l
	}
	t := withRank(rank)
	for to, from := range axes {
		from = c.Axis(from, rank)
		t.Shape[to], t.Strides[to] = l.Shape[from], l.Strides[from]
	}
	return t
}

// Reversed returns l with its axes in the opposite order.
func (l Layout) Reversed() Layout {
	l = l.clone()
	slices.Reverse(l.Shape)
	slices.Reverse(l.Strides)
	return l
}

// Slice returns the part of l from start to end on axis, and its offset in l.
func (c *Check) Slice(l Layout, axis, start, end int) (part Layout, offset int) {
	axis = c.Axis(axis, len(l.Shape))
	if c.Err != nil {
		return l, 0
	}
	if start < 0 || start > end || end > l.Shape[axis] {
		c.Fail(errs.ErrIndex, "[%d:%d] is not a range of axis %d of shape %v", start, end, axis, l.Shape)
		return l, 0
	}
	part = Layout{WithLength(l.Shape, axis, end-start), l.Strides}
	if part.Len() == 0 {
		return part, 0
	}
	return part, start * l.Strides[axis]
}

// Squeeze returns l without the given axes, or without all that have length 1.
func (c *Check) Squeeze(l Layout, axes []int) Layout {
	set := c.distinct(axes, len(l.Shape), len(l.Shape))
	kept, rank := withRank(len(l.Shape)), 0
	for axis, n := range l.Shape {
		switch {
		case set.Has(axis) && n != 1:
			c.Fail(errs.ErrShape, "axis %d of shape %v does not have length 1", axis, l.Shape)
		case n != 1 || len(axes) > 0 && !set.Has(axis):
			kept.Shape[rank], kept.Strides[rank] = n, l.Strides[axis]
			rank++
		}
	}
	return Layout{kept.Shape[:rank], kept.Strides[:rank]}
}

// Unsqueeze returns l with a new axis of length 1.
func (c *Check) Unsqueeze(l Layout, axis int) Layout {
	axis = c.Axis(axis, len(l.Shape)+1)
	stride := 1
	if axis < len(l.Shape) {
		stride = l.Shape[axis] * l.Strides[axis]
	}
	l = Layout{
		slices.Insert(slices.Clip(l.Shape), axis, 1),
		slices.Insert(slices.Clip(l.Strides), axis, stride),
	}
	c.Size(l.Shape, elem.Bit)
	return l
}

// Reshape returns the layout of l's elements in a new shape, where one length
// may be -1. If no strides can do that, it returns the layout for a row-major
// copy, and false.
func (c *Check) Reshape(l Layout, k elem.Kind, shape []int) (reshaped Layout, isView bool) {
	want, n := slices.Clone(shape), l.Len()
	if unknown := slices.Index(want, -1); unknown >= 0 {
		want[unknown] = 1
		rest := c.size(want, shape, k)
		if rest == 0 {
			c.Fail(errs.ErrShape, "shape %v leaves -1 undetermined", slices.Clone(shape))
		}
		want[unknown] = n / max(rest, 1)
	}
	if c.size(want, shape, k) != n {
		c.Fail(errs.ErrShape, "shape %v cannot be made from shape %v", slices.Clone(shape), l.Shape)
	}
	if c.Err != nil {
		return l, true
	}
	return l.As(want)
}

// As is Reshape for a shape that is known to have the right size.
func (l Layout) As(shape []int) (reshaped Layout, isView bool) {
	reshaped = RowMajor(shape)
	if l.IsContiguous() {
		return reshaped, true
	}
	// Each new axis must divide one evenly spaced run of the old ones.
	runs := NestOf(nil, l.Shape, 0, &l).Merged()
	for axis, n := range slices.Backward(shape) {
		if n == 1 {
			continue
		}
		run := &runs[len(runs)-1]
		if run.Len%n != 0 {
			return RowMajor(shape), false
		}
		reshaped.Strides[axis] = run.Stride[0]
		run.Stride[0] *= n
		run.Len /= n
		if run.Len == 1 {
			runs = runs[:len(runs)-1]
		}
	}
	return reshaped, true
}
