package gpu

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// Concat joins the parts along axis. There must be at least one, and their
// shapes may differ only on that axis.
func Concat[T mat.Element](dst *Dense[T], axis int, parts ...*Dense[T]) (*Dense[T], error) {
	c := begin("gpu.Concat")
	views, layouts := partsOf(c, parts)
	return join(c, dst, axis, views, layouts)
}

// Stack joins the parts, which have one shape, along a new axis of the result.
func Stack[T mat.Element](dst *Dense[T], axis int, parts ...*Dense[T]) (*Dense[T], error) {
	c := begin("gpu.Stack")
	views, layouts := partsOf(c, parts)
	c.Stack(layouts, axis)
	return join(c, dst, axis, views, layouts)
}

func partsOf[T mat.Element](c *call, parts []*Dense[T]) (views []view, layouts []layout.Layout) {
	for _, part := range parts {
		v := c.operand("a part", part)
		views, layouts = append(views, v), append(layouts, v.Layout)
	}
	return views, layouts
}

func join[T mat.Element](c *call, dst *Dense[T], axis int, parts []view, layouts []layout.Layout) (*Dense[T], error) {
	shape, axis := c.Concat(layouts, axis)
	dst, out := output(c, dst, shape)
	for i, part := range parts {
		parts[i] = c.detach(part.with(layouts[i], 0), out)
	}
	for i, start := 0, 0; i < len(parts) && c.Err == nil; i++ {
		c.place(out, parts[i], axis, start)
		start += parts[i].Shape[axis]
	}
	return finish(c, dst)
}

// place copies part into out from start on axis.
func (c *call) place(out, part view, axis, start int) {
	if c.Err == nil {
		c.copy(out.with(c.Slice(out.Layout, axis, start, start+part.Shape[axis])), part)
	}
}

// SliceAssign returns a with src in place from start on axis. Beside that
// axis src has a's shape. If dst is a, only those elements are written.
func SliceAssign[T mat.Element](dst, a, src *Dense[T], axis, start int) (*Dense[T], error) {
	c := begin("gpu.SliceAssign")
	x, part := c.operand("a", a), c.operand("src", src)
	axis = c.Assign(x.Shape, part.Shape, axis, start)
	dst, out := output(c, dst, x.Shape)
	if !x.is(out) {
		part = c.detach(part, out)
		c.copy(out, x)
	}
	c.place(out, part, axis, start)
	return finish(c, dst)
}
