package mask

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mat"
)

// Fill returns a with v where m is marked. The mask broadcasts to a and never
// enlarges it. A v that an integer T cannot hold is [mat.ErrRange].
func Fill[T mat.Element, S mat.Number](dst *mat.Dense[T], a mat.Matrix[T], m *Dense, v S) (*mat.Dense[T], error) {
	c := layout.Check{Op: "mask.Fill"}
	x, marks := masked(&c, a, m)
	value := apply.Scalar(&c, x.Kind, elem.NumberOf(v))
	return apply.Map(&c, logic.Where[x.Kind], dst, &marks, &value, &x)
}

// Where returns a where m is marked and b elsewhere; all three broadcast
// together. It selects and never multiplies, so a NaN that is not chosen stays
// hidden.
func Where[T mat.Element](dst *mat.Dense[T], m *Dense, a, b mat.Matrix[T]) (*mat.Dense[T], error) {
	c := layout.Check{Op: "mask.Where"}
	marks, x, y := strided.Operand(&c, "m", m), input(&c, "a", a), input(&c, "b", b)
	return apply.Map(&c, logic.Where[x.Kind], dst, &marks, &x, &y)
}

// Select returns the marked elements of a, in row-major order, with rank 1.
// The mask broadcasts to a and never enlarges it.
func Select[T mat.Element](a mat.Matrix[T], m *Dense) (*mat.Dense[T], error) {
	c := layout.Check{Op: "mask.Select"}
	x, marks := masked(&c, a, m)
	if c.Err != nil {
		return nil, c.Err
	}
	return strided.Wrap[mat.Dense[T]](strided.Select(x, marks)), nil
}

func masked[T mat.Element](c *layout.Check, a mat.Matrix[T], m *Dense) (x, marks strided.View) {
	x, marks = input(c, "a", a), strided.Operand(c, "m", m)
	c.BroadcastTo("the mask", marks.Shape, x.Shape)
	return x, marks
}

// Compress returns the rows, columns or slabs of a that m marks. The mask is a
// list as long as axis.
func Compress[T mat.Element](a mat.Matrix[T], m *Dense, axis int) (*mat.Dense[T], error) {
	c := layout.Check{Op: "mask.Compress"}
	x, marks := input(&c, "a", a), strided.Operand(&c, "m", m)
	marks.Layout, axis = c.Compress(x.Shape, marks.Layout, axis)
	if c.Err != nil {
		return nil, c.Err
	}
	kept := strided.Select(x, marks)
	kept.Layout = layout.RowMajor(layout.WithLength(x.Shape, axis, m.Count()))
	return strided.Wrap[mat.Dense[T]](kept), nil
}

// Nonzero returns the indices of the marked elements in row-major order, as a
// matrix with a row for each and a column for each axis.
func Nonzero(m *Dense) (*mat.Dense[int64], error) {
	c := layout.Check{Op: "mask.Nonzero"}
	indices := strided.Nonzero(&c, strided.Operand(&c, "m", m))
	if c.Err != nil {
		return nil, c.Err
	}
	return strided.Wrap[mat.Dense[int64]](indices), nil
}
