package mat

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
)

// Copy copies a to dst. Unlike any other operation, it broadcasts to dst's shape.
func Copy[T Element](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	c := layout.Check{Op: "mat.Copy"}
	x := input(&c, "a", a)
	shape := x.Shape
	if dst != nil {
		shape = dst.arrangement().Shape
		c.BroadcastTo("a", x.Shape, shape)
	}
	return apply.Copy(&c, dst, &x, shape)
}

func input[T Element](c *layout.Check, name string, a Matrix[T]) strided.View {
	return strided.Input[Dense[T]](c, name, a)
}

// Concat joins the parts along axis. There must be at least one, and their
// shapes may differ only on that axis.
func Concat[T Element](dst *Dense[T], axis int, parts ...Matrix[T]) (*Dense[T], error) {
	c := layout.Check{Op: "mat.Concat"}
	views, layouts := inputs(&c, parts)
	return join(&c, dst, axis, views, layouts)
}

// Stack joins the parts, which have one shape, along a new axis of the result.
func Stack[T Element](dst *Dense[T], axis int, parts ...Matrix[T]) (*Dense[T], error) {
	c := layout.Check{Op: "mat.Stack"}
	views, layouts := inputs(&c, parts)
	c.Stack(layouts, axis)
	return join(&c, dst, axis, views, layouts)
}

// Matrices returns parts as the slice that [Concat] and [Stack] take:
//
//	whole, err := mat.Concat(nil, 0, mat.Matrices(chunks)...)
func Matrices[T Element, M Matrix[T]](parts []M) []Matrix[T] {
	matrices := make([]Matrix[T], len(parts))
	for i, part := range parts {
		matrices[i] = part
	}
	return matrices
}

func inputs[T Element](c *layout.Check, parts []Matrix[T]) ([]strided.View, []layout.Layout) {
	views, layouts := make([]strided.View, len(parts)), make([]layout.Layout, len(parts))
	for i, part := range parts {
		views[i] = input(c, "a part", part)
		layouts[i] = views[i].Layout
	}
	return views, layouts
}

func join[T Element](c *layout.Check, dst *Dense[T], axis int, parts []strided.View, layouts []layout.Layout) (*Dense[T], error) {
	shape, axis := c.Concat(layouts, axis)
	dst, out := strided.Output(c, dst, shape)
	if c.Err != nil {
		return nil, c.Err
	}
	for i := range parts {
		parts[i].Layout = layouts[i]
		parts[i].Detach(&out)
	}
	start := 0
	for i := range parts {
		start = place(&out, &parts[i], axis, start)
	}
	return dst, nil
}

// place copies part into out from start on axis, and returns where it ends.
func place(out, part *strided.View, axis, start int) (end int) {
	if part.Len() > 0 {
		room := out.With(layout.Layout{Shape: part.Shape, Strides: out.Strides}, start*out.Strides[axis])
		strided.Copy(&room, part)
	}
	return start + part.Shape[axis]
}

// SliceAssign returns a with src in place from start on axis. Beside that
// axis src has a's shape. If dst is a, only those elements are written.
func SliceAssign[T Element](dst *Dense[T], a, src Matrix[T], axis, start int) (*Dense[T], error) {
	c := layout.Check{Op: "mat.SliceAssign"}
	x, part := input(&c, "a", a), input(&c, "src", src)
	axis = c.Assign(x.Shape, part.Shape, axis, start)
	dst, out := strided.Output(&c, dst, x.Shape)
	if c.Err != nil {
		return nil, c.Err
	}
	if !x.Is(&out) {
		part.Detach(&out)
		strided.Copy(&out, &x)
	}
	place(&out, &part, axis, start)
	return dst, nil
}
