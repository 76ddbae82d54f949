package op

import (
	"iter"
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations that move elements about.
var (
	Pad       = Padding{Info{"Pad", elem.Numbers}}
	PadScalar = Padding{Info{"PadScalar", elem.Numbers}}
	Flip      = Flipping{Info{"Flip", elem.Numbers}}
	Roll      = Rotation{Info{"Roll", elem.Numbers}}
	Triu      = Triangle{Info{"Triu", elem.Numbers}, 1}
	Tril      = Triangle{Info{"Tril", elem.Numbers}, -1}
)

// A Padding lengthens an axis at both ends.
type Padding struct{ Info }

// A PadMode is what mat.PadMode is defined as.
type PadMode int

// The modes, and how many there are.
const (
	PadEdge PadMode = iota
	PadReflect
	PadWrap
	padModes
)

// Padded is the outcome of a Padding's check. On Axis of the result, the input lies from Start to End.
type Padded struct {
	Shape            []int
	Axis, Start, End int
}

// Check returns where an input of the given shape lies in the result.
func (d *Padding) Check(c *layout.Check, k elem.Kind, shape []int, axis, before, after int) Padded {
	d.Info.Check(c, k)
	axis = c.Axis(axis, len(shape))
	switch {
	case c.Err != nil:
	case before < 0 || after < 0:
		c.Fail(errs.ErrArgument, "the padding, %d before and %d after, is negative", before, after)
	case after > math.MaxInt-shape[axis]-before:
		c.Fail(errs.ErrTooLarge, "the length of axis %d overflows", axis)
	default:
		return Padded{layout.WithLength(shape, axis, before+shape[axis]+after), axis, before, before + shape[axis]}
	}
	return Padded{}
}

// CheckMode checks that p can be padded with its own elements.
func (p *Padded) CheckMode(c *layout.Check, mode PadMode) {
	if mode < 0 || mode >= padModes {
		c.Fail(errs.ErrArgument, "mode is %d, which is not a PadMode", mode)
	}
	if c.Err == nil && p.Start == p.End && p.Shape[p.Axis] > 0 {
		c.Fail(errs.ErrEmpty, "axis %d has no elements to pad with", p.Axis)
	}
}

// A Span is the positions on an axis from Start to End-1.
type Span struct{ Start, End int }

// Of returns that part of l, and its offset.
func (s Span) Of(l layout.Layout, axis int) (layout.Layout, int) {
	return new(layout.Check).Slice(l, axis, s.Start, s.End)
}

// Margins returns the parts of the result on either side of the input.
func (p *Padded) Margins() [2]Span { return [2]Span{{0, p.Start}, {p.End, p.Shape[p.Axis]}} }

// A Piece is a copy from one span to another, which has its length or else repeats its only position.
type Piece struct {
	To, From   Span
	IsBackward bool
}

// Pieces yields the copies within the result, which has elements, that fill its margins once the input
// is in place. Past a first reflection the axis is periodic, and each copy doubles what is filled.
func (p *Padded) Pieces(mode PadMode) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		lo, hi, length := p.Start, p.End, p.Shape[p.Axis]
		period, goesOn := hi-lo, true
		add := func(to, from Span, isBackward bool) {
			goesOn = goesOn && (to.Start == to.End || yield(Piece{to, from, isBackward}))
			lo, hi = min(lo, to.Start), max(hi, to.End)
		}
		if mode == PadEdge || period == 1 {
			add(p.Margins()[0], Span{p.Start, p.Start + 1}, false)
			add(p.Margins()[1], Span{p.End - 1, p.End}, false)
		} else if mode == PadReflect {
			before, after := min(lo, period-1), min(length-hi, period-1)
			add(Span{lo - before, lo}, Span{lo + 1, lo + 1 + before}, true)
			add(Span{hi, hi + after}, Span{hi - 1 - after, hi - 1}, true)
			period = 2 * (period - 1)
		}
		for lo > 0 || hi < length {
			whole := (hi - lo) / period * period
			before, after := min(lo, whole), min(length-hi, whole)
			add(Span{lo - before, lo}, Span{lo - before + whole, lo + whole}, false)
			add(Span{hi, hi + after}, Span{hi - whole, hi - whole + after}, false)
		}
	}
}

// A Flipping reverses the order along some axes.
type Flipping struct{ Info }

// Check returns those axes. None means all.
func (d *Flipping) Check(c *layout.Check, k elem.Kind, shape, axes []int) layout.Axes {
	d.Info.Check(c, k)
	return c.Named(axes, len(shape))
}

// A Rotation moves the elements along an axis, and those that leave one end come in at the other.
type Rotation struct{ Info }

// Check returns the axis, and the copies from the input to the result.
func (d *Rotation) Check(c *layout.Check, k elem.Kind, shape []int, axis, shift int) (int, [2]Piece) {
	d.Info.Check(c, k)
	axis = c.Axis(axis, len(shape))
	if c.Err != nil || shape[axis] == 0 {
		return axis, [2]Piece{}
	}
	n := shape[axis]
	shift %= n
	if shift < 0 {
		shift += n
	}
	return axis, [2]Piece{{To: Span{shift, n}, From: Span{0, n - shift}}, {To: Span{0, shift}, From: Span{n - shift, n}}}
}

// A Triangle zeroes each matrix on one side of a diagonal.
type Triangle struct {
	Info
	side int // 1 keeps the side where the column is greater, and -1 the other
}

// Check returns a layout of the given shape whose offsets are least or more for the elements to keep.
func (d *Triangle) Check(c *layout.Check, k elem.Kind, shape []int, diagonal int) (heights layout.Layout, least int) {
	d.Info.Check(c, k)
	if !c.HasMatrices(shape) {
		return layout.Layout{}, 0
	}
	rows, cols := shape[len(shape)-2], shape[len(shape)-1]
	return layout.Matrix(rows, cols, -d.side, d.side), d.side * min(max(diagonal, -rows), cols)
}
