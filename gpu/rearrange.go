package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Pad returns a with so many more of its own elements before and after it on axis, as [mat.Pad] does.
func Pad[T mat.Element](dst, a *Dense[T], axis, before, after int, mode mat.PadMode) (*Dense[T], error) {
	c := begin(op.Pad.Name)
	x := c.operand("a", a)
	p := op.Pad.Check(&c.Check, x.Kind, x.Shape, axis, before, after)
	p.CheckMode(&c.Check, op.PadMode(mode))
	dst, out := output(c, dst, p.Shape)
	if c.Err == nil && out.Len() > 0 {
		c.place(out, x, p.Axis, p.Start)
		for piece := range p.Pieces(op.PadMode(mode)) {
			c.copyPiece(out, out, p.Axis, piece)
		}
	}
	return finish(c, dst)
}

// PadScalar is [Pad] with v for each new element. A v that an integer T cannot hold is [mat.ErrRange].
func PadScalar[T mat.Element, S mat.Number](dst, a *Dense[T], axis, before, after int, v S) (*Dense[T], error) {
	c := begin(op.PadScalar.Name)
	x := c.operand("a", a)
	p := op.PadScalar.Check(&c.Check, x.Kind, x.Shape, axis, before, after)
	value := checked(op.ScalarOf(&c.Check, x.Kind, elem.NumberOf(v)))
	dst, out := output(c, dst, p.Shape)
	if c.Err == nil && out.Len() > 0 {
		c.place(out, x, p.Axis, p.Start)
		for _, span := range p.Margins() {
			c.fill(out.with(span.Of(out.Layout, p.Axis)), value)
		}
	}
	return finish(c, dst)
}

func (c *call) copyPiece(out, a view, axis int, p op.Piece) {
	to, from := out.with(p.To.Of(out.Layout, axis)), a.with(p.From.Of(a.Layout, axis))
	if p.IsBackward {
		c.flip(to, from, 1<<axis)
	} else {
		c.copy(to, from)
	}
}

// Flip returns a copy of a in the opposite order along the given axes, or along all.
func Flip[T mat.Element](dst, a *Dense[T], axes ...int) (*Dense[T], error) {
	c := begin(op.Flip.Name)
	x := c.operand("a", a)
	flipped := op.Flip.Check(&c.Check, x.Kind, x.Shape, axes)
	dst, out := output(c, dst, x.Shape)
	c.flip(out, x, flipped)
	return finish(c, dst)
}

func (c *call) flip(out, a view, axes layout.Axes) {
	a = c.detach(a, out)
	if c.Err == nil && out.Len() > 0 {
		c.run(kernel{"rearrange", "flip"}.moving(out.Kind), inStorageOrder(packWidth(out.Kind), term{view: out}, term{view: a.with(a.Mirrored(axes))}))
	}
}

// Roll moves each element shift places further along axis, or back if shift is
// negative. Those that leave one end come in at the other.
func Roll[T mat.Element](dst, a *Dense[T], axis, shift int) (*Dense[T], error) {
	c := begin(op.Roll.Name)
	x := c.operand("a", a)
	axis, pieces := op.Roll.Check(&c.Check, x.Kind, x.Shape, axis, shift)
	dst, out := output(c, dst, x.Shape)
	x = c.detach(x, out)
	for i := 0; i < len(pieces) && c.Err == nil; i++ {
		c.copyPiece(out, x, axis, pieces[i])
	}
	return finish(c, dst)
}

// Triu returns a with zeros below diagonal k of its last two axes: it keeps element
// (i, j) if j-i ≥ k. A rank below 2 is [mat.ErrShape].
func Triu[T mat.Element](dst, a *Dense[T], k int) (*Dense[T], error) {
	return triangle(&op.Triu, dst, a, k)
}

// Tril is [Triu] with zeros above the diagonal: it keeps element (i, j) if j-i ≤ k.
func Tril[T mat.Element](dst, a *Dense[T], k int) (*Dense[T], error) {
	return triangle(&op.Tril, dst, a, k)
}

func triangle[T mat.Element](d *op.Triangle, dst, a *Dense[T], diagonal int) (*Dense[T], error) {
	c := begin(d.Name)
	x := c.term("a", a)
	heights, least := d.Check(&c.Check, x.Kind, x.Shape, diagonal)
	dst, out := output(c, dst, x.Shape)
	if terms := c.termsOf(out, x); c.Err == nil {
		s := inStorageOrder(packWidth(out.Kind), append(terms, term{view: view{Layout: heights, At: -least}})...)
		c.run(kernel{"rearrange", "triangle"}.moving(out.Kind), s)
	}
	return finish(c, dst)
}

// Join is [Concat] for masks.
func Join(dst *Mask, axis int, parts ...*Mask) (*Mask, error) {
	c := begin(op.JoinMasks.Name)
	joining, views := op.JoinMasks.Begin(&c.Check, elem.Bit, axis), make([]view, len(parts))
	for i, m := range parts {
		views[i] = c.operand("a part", m)
		joining.Take(&c.Check, views[i].Shape, 1)
	}
	shape, axis := joining.Result(&c.Check)
	dst, out := output(c, dst, shape)
	for i, part := range views {
		views[i] = c.detach(part, out)
	}
	c.setBytes(out.Address, 0, out.bytes())
	for i, start := 0, 0; i < len(views) && c.Err == nil; i++ {
		end := start + views[i].Shape[axis]
		c.addMarks(out.with(op.Span{Start: start, End: end}.Of(out.Layout, axis)), views[i])
		start = end
	}
	return finish(c, dst)
}
