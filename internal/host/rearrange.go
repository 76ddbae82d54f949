package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/op"
)

// Pad lengthens an axis of a with its own elements.
func Pad[D array.Dense[T], T any](pkg string, d *op.Padding, dst *D, a any, axis, before, after int, mode op.PadMode) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	p := d.Check(&c, x.Kind, x.Shape, axis, before, after)
	p.CheckMode(&c, mode)
	dst, out := array.Output(&c, dst, p.Shape)
	if c.Err == nil && out.Len() > 0 {
		place(&out, &x, p.Axis, p.Start)
		for piece := range p.Pieces(mode) {
			copyPiece(&out, &out, p.Axis, piece)
		}
	}
	return dst, c.Err
}

// PadScalar lengthens an axis of a with v.
func PadScalar[D array.Dense[T], T any](pkg string, d *op.Padding, dst *D, a any, axis, before, after int, v elem.Number) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	p := d.Check(&c, x.Kind, x.Shape, axis, before, after)
	op.ScalarOf(&c, x.Kind, v)
	dst, out := array.Output(&c, dst, p.Shape)
	if c.Err == nil && out.Len() > 0 {
		place(&out, &x, p.Axis, p.Start)
		for _, span := range p.Margins() {
			margin := out.With(span.Of(out.Layout, p.Axis))
			elementwise.Fill(&margin, v)
		}
	}
	return dst, c.Err
}

func copyPiece(out, a *array.View, axis int, p op.Piece) {
	to, from := out.With(p.To.Of(out.Layout, axis)), a.With(p.From.Of(a.Layout, axis))
	if p.IsBackward {
		elementwise.Flip(to, from, 1<<axis)
	} else {
		elementwise.Copy(&to, &from)
	}
}

// Flip reverses a along some axes.
func Flip[D array.Dense[T], T any](pkg string, d *op.Flipping, dst *D, a any, axes []int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	flipped := d.Check(&c, x.Kind, x.Shape, axes)
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err == nil {
		elementwise.Flip(out, x, flipped)
	}
	return dst, c.Err
}

// Rotate moves the elements of a round an axis.
func Rotate[D array.Dense[T], T any](pkg string, d *op.Rotation, dst *D, a any, axis, shift int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	axis, pieces := d.Check(&c, x.Kind, x.Shape, axis, shift)
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err == nil {
		elementwise.Detach(&x, &out)
		for _, piece := range pieces {
			copyPiece(&out, &x, axis, piece)
		}
	}
	return dst, c.Err
}

// Triangle zeroes the matrices of a on one side of a diagonal.
func Triangle[D array.Dense[T], T any](pkg string, d *op.Triangle, dst *D, a any, diagonal int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	heights, least := d.Check(&c, x.Kind, x.Shape, diagonal)
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err == nil {
		elementwise.KeepFrom(out, x, heights, least)
	}
	return dst, c.Err
}

// JoinMasks is Join for masks.
func JoinMasks[M array.Dense[uint64]](pkg string, d *op.Join, dst *M, axis int, masks []*M) (*M, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	joining, parts := d.Begin(&c, elem.Bit, axis), make([]array.View, len(masks))
	for i, m := range masks {
		parts[i] = array.Operand(&c, "a part", m)
		joining.Take(&c, parts[i].Shape, 1)
	}
	shape, axis := joining.Result(&c)
	dst, out := array.Output(&c, dst, shape)
	if c.Err != nil || out.Len() == 0 {
		return dst, c.Err
	}
	for i := range parts {
		elementwise.Detach(&parts[i], &out)
	}
	// The result is a matrix, with rows for the axes before the joined one, in which a part has some columns.
	rows, to := layout.Len(shape[:axis]), kernel.Plane{Data: out.Data, Row: layout.Len(shape[axis:]), Col: 1}
	for _, part := range parts {
		if cols := part.Len() / rows; cols > 0 {
			move.Rect(elem.Bit, to, kernel.Plane{Data: part.Data, Row: cols, Col: 1}, rows, cols)
			to.At += cols
		}
	}
	return dst, nil
}
