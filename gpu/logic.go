package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
)

// Not marks what m does not.
func Not(dst, m *Mask) (*Mask, error) {
	c := begin(op.Not.Name)
	x := c.term("m", m)
	return combineTo(c, neither, dst, op.Not.Check(&c.Check, x.Kind, x.Shape), x, term{})
}

// And marks what both a and b mark.
func And(dst, a, b *Mask) (*Mask, error) { return combine(&op.And, both, dst, a, b) }

// Or marks what a or b marks.
func Or(dst, a, b *Mask) (*Mask, error) {
	return combine(&op.Or, firstAlone|secondAlone|both, dst, a, b)
}

// Xor marks what exactly one of a and b marks.
func Xor(dst, a, b *Mask) (*Mask, error) {
	return combine(&op.Xor, firstAlone|secondAlone, dst, a, b)
}

// AndNot marks what a marks and b does not.
func AndNot(dst, a, b *Mask) (*Mask, error) { return combine(&op.AndNot, firstAlone, dst, a, b) }

// Transpose returns the mask whose axis i is m's axes[i]. With no axes it
// reverses them. Packed bits have no strided views, so it copies.
func Transpose(dst, m *Mask, axes ...int) (*Mask, error) {
	c := begin("Transpose")
	v := c.operand("m", m)
	v.Layout = c.Transpose(v.Layout, axes)
	return copyTo(c, dst, v, v.Shape)
}

// Slice returns a copy of positions start to end-1 of m on axis. It needs
// 0 ≤ start ≤ end ≤ the axis's length.
func Slice(dst, m *Mask, axis, start, end int) (*Mask, error) {
	c := begin("Slice")
	v := c.operand("m", m)
	v = v.with(c.Slice(v.Layout, axis, start, end))
	return copyTo(c, dst, v, v.Shape)
}

// A truthTable is the set of cases, of the marks of two masks, that are marked.
type truthTable uint64

const (
	neither truthTable = 1 << iota
	secondAlone
	firstAlone
	both
)

func combine(d *op.Elementwise, t truthTable, dst, a, b *Mask) (*Mask, error) {
	c := begin(d.Name)
	x, y := c.term("a", a), c.term("b", b)
	return combineTo(c, t, dst, d.Check(&c.Check, x.Kind, x.Shape, y.Shape), x, y)
}

func combineTo(c *call, t truthTable, dst *Mask, shape []int, a, b term) (*Mask, error) {
	dst, out := output(c, dst, shape)
	c.combine(t, out, a, b)
	return finish(c, dst)
}

// combine queues the filling of a row-major mask. The zero term marks nothing.
func (c *call) combine(t truthTable, out view, a, b term) {
	if terms := c.termsOf(out, a, b); c.Err == nil {
		s := inRowMajorOrder(1, terms...)
		s.arguments[0] = uint64(t)
		c.runOn(ceilDiv(s.packs, packWidth(elem.Bit)), kernel{"logic", "combine"}, s)
	}
}

// addMarks queues the copying of m to any part of a mask, which holds zeros.
func (c *call) addMarks(part, m view) {
	if c.Err == nil {
		c.run(kernel{"rearrange", "add_marks"}, inRowMajorOrder(packWidth(elem.Bit), term{view: part}, term{view: m}))
	}
}
