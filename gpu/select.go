package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Fill returns a with v where m is marked. The mask broadcasts to a and never
// enlarges it. A v that an integer T cannot hold is [mat.ErrRange].
func Fill[T mat.Element, S mat.Number](dst, a *Dense[T], m *Mask, v S) (*Dense[T], error) {
	c := begin(op.Fill.Name)
	x, marks := c.term("a", a), c.term("m", m)
	value := op.Fill.Check(&c.Check, x.Kind, x.Shape, marks.Shape, elem.NumberOf(v))
	return choose(c, dst, x.Shape, marks, checked(value), x)
}

// Where returns a where m is marked and b elsewhere; all three broadcast
// together. It selects and never multiplies, so a NaN that is not chosen stays
// hidden.
func Where[T mat.Element](dst *Dense[T], m *Mask, a, b *Dense[T]) (*Dense[T], error) {
	c := begin(op.Where.Name)
	marks, x, y := c.term("m", m), c.term("a", a), c.term("b", b)
	return choose(c, dst, op.Where.Check(&c.Check, x.Kind, marks.Shape, x.Shape, y.Shape), marks, x, y)
}

func choose[T mat.Element](c *call, dst *Dense[T], shape []int, marks, a, b term) (*Dense[T], error) {
	return mapTo(c, kernel{"move", "where"}.moving(dst.kind()), dst, shape, marks, a, b)
}

// Select returns the marked elements of a, in row-major order, with rank 1.
// The mask broadcasts to a and never enlarges it. It reads one number back.
func Select[T mat.Element](a *Dense[T], m *Mask) (*Dense[T], error) {
	c := begin(op.Select.Name)
	x, marks := c.term("a", a), c.term("m", m)
	op.Select.Check(&c.Check, x.Kind, x.Shape, marks.Shape)
	if marks.Len() != x.Len() {
		whole := c.temporary(elem.Bit, x.Shape)
		c.copy(whole, marks.view)
		marks.view = whole
	}
	marks.Layout = layout.RowMajor(x.Shape)
	t := c.tally(marks.view)
	dst, out := output[Dense[T]](c, nil, []int{t.count})
	if out.Len() > 0 {
		out.Layout = marks.Layout // for the loops alone: the tally says where an element goes
		c.run(kernel{"move", "select"}.moving(x.Kind), inRowMajorOrder(packWidth(x.Kind), term{view: out}, x, marks, t.ends))
	}
	return finish(c, dst)
}

// Compress returns the rows, columns or slabs of a that m marks. The mask is a
// list as long as axis. It reads one number back.
func Compress[T mat.Element](a *Dense[T], m *Mask, axis int) (*Dense[T], error) {
	c := begin(op.Compress.Name)
	x, marks := c.operand("a", a), c.operand("m", m)
	_, axis = op.Compress.Check(&c.Check, x.Kind, x.Shape, marks.Layout, axis)
	if c.Err != nil {
		return nil, c.end()
	}
	marks.Layout = layout.RowMajor([]int{marks.Len()})
	t := c.tally(marks)
	list := c.temporary(elem.Int64, []int{t.count})
	c.locateMarks(list, marks, t)
	return take[T](c, nil, x, list, op.IndexSelect.Check(&c.Check, x.Kind, x.Shape, list.Layout, axis))
}

// Nonzero returns the indices of the marked elements in row-major order, as a
// matrix with a row for each and a column for each axis. It reads one number back.
func Nonzero(m *Mask) (*Dense[int64], error) {
	c := begin(op.Nonzero.Name)
	marks := c.operand("m", m)
	op.Nonzero.Check(&c.Check, marks.Kind)
	t := c.tally(marks)
	dst, out := output[Dense[int64]](c, nil, []int{t.count, len(marks.Shape)})
	c.locateMarks(out, marks, t)
	return finish(c, dst)
}

// A tally says where each mark of a row-major mask comes among the marks.
type tally struct {
	count int
	ends  term // the address of the running count at the end of each word
}

func (c *call) tally(marks view) tally {
	n := ceilDiv(marks.Len(), packWidth(elem.Bit))
	ends := c.temporary(elem.Int64, []int{n})
	if c.Err != nil || n == 0 {
		return tally{}
	}
	words := view{Layout: ends.Layout, Kind: elem.Int64, Address: marks.Address}
	c.apply(kernel{"logic", "tally"}, ends, term{view: words})
	c.sumAlongRows(ends, 0)
	return tally{c.readInt(ends.with(ends.Layout, n-1)), term{view: view{Address: ends.Address}}}
}

// locateMarks writes the indices of each mark to out, which is row-major.
func (c *call) locateMarks(out, marks view, t tally) {
	if out.Len() == 0 {
		return
	}
	s := mapLoop{terms: []term{{view: out}, {}, {view: marks}, t.ends}, row: layout.Loop{Len: 1}, width: 8}
	s.packs = ceilDiv(marks.Len(), s.width)
	for _, n := range marks.Shape {
		s.rows = append(s.rows, layout.Loop{Len: n})
	}
	c.run(kernel{"move", "nonzero"}, s)
}
