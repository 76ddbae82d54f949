package gpu

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Concat joins the parts along axis. There must be at least one, and their
// shapes may differ only on that axis.
func Concat[T mat.Element](dst *Dense[T], axis int, parts ...*Dense[T]) (*Dense[T], error) {
	return join(&op.Concat, dst, axis, parts)
}

// Stack joins the parts, which have one shape, along a new axis of the result.
func Stack[T mat.Element](dst *Dense[T], axis int, parts ...*Dense[T]) (*Dense[T], error) {
	return join(&op.Stack, dst, axis, parts)
}

func join[T mat.Element](d *op.Join, dst *Dense[T], axis int, arrays []*Dense[T]) (*Dense[T], error) {
	c := begin(d.Name)
	parts, layouts := make([]view, len(arrays)), make([]layout.Layout, len(arrays))
	for i, a := range arrays {
		parts[i] = c.operand("a part", a)
		layouts[i] = parts[i].Layout
	}
	shape, axis := d.Check(&c.Check, dst.kind(), layouts, axis)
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
	c := begin(op.SliceAssign.Name)
	x, part := c.operand("a", a), c.operand("src", src)
	axis = op.SliceAssign.Check(&c.Check, x.Kind, x.Shape, part.Shape, axis, start)
	dst, out := output(c, dst, x.Shape)
	if !x.is(out) {
		part = c.detach(part, out)
		c.copy(out, x)
	}
	c.place(out, part, axis, start)
	return finish(c, dst)
}
