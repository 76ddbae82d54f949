package op

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations that make, combine and apply masks.
var (
	Equal        = Comparison{Info{"Equal", elem.Numbers}, elem.Equal}
	NotEqual     = Comparison{Info{"NotEqual", elem.Numbers}, elem.NotEqual}
	Less         = Comparison{Info{"Less", elem.Numbers}, elem.Less}
	LessEqual    = Comparison{Info{"LessEqual", elem.Numbers}, elem.LessEqual}
	Greater      = Comparison{Info{"Greater", elem.Numbers}, elem.Greater}
	GreaterEqual = Comparison{Info{"GreaterEqual", elem.Numbers}, elem.GreaterEqual}

	EqualScalar        = ScalarComparison{Info{"EqualScalar", elem.Numbers}, elem.Equal}
	NotEqualScalar     = ScalarComparison{Info{"NotEqualScalar", elem.Numbers}, elem.NotEqual}
	LessScalar         = ScalarComparison{Info{"LessScalar", elem.Numbers}, elem.Less}
	LessEqualScalar    = ScalarComparison{Info{"LessEqualScalar", elem.Numbers}, elem.LessEqual}
	GreaterScalar      = ScalarComparison{Info{"GreaterScalar", elem.Numbers}, elem.Greater}
	GreaterEqualScalar = ScalarComparison{Info{"GreaterEqualScalar", elem.Numbers}, elem.GreaterEqual}
	ToMask             = ScalarComparison{Info{"ToMask", elem.Numbers}, elem.NotEqual}

	IsNaN    = Elementwise{Info{"IsNaN", elem.Floats}}
	IsInf    = Elementwise{Info{"IsInf", elem.Floats}}
	IsFinite = Elementwise{Info{"IsFinite", elem.Floats}}

	And      = Elementwise{Info{"And", elem.Bits}}
	Or       = Elementwise{Info{"Or", elem.Bits}}
	Xor      = Elementwise{Info{"Xor", elem.Bits}}
	AndNot   = Elementwise{Info{"AndNot", elem.Bits}}
	Not      = Elementwise{Info{"Not", elem.Bits}}
	FromMask = Elementwise{Info{"FromMask", elem.Bits}}

	Where    = Elementwise{Info{"Where", elem.Numbers}}
	Fill     = Filling{Info{"Fill", elem.Numbers}}
	Select   = Selection{Info{"Select", elem.Numbers}}
	Compress = Compression{Info{"Compress", elem.Numbers}}
	Nonzero  = Info{"Nonzero", elem.Bits}
)

// A Comparison marks where a relation holds between two arrays.
type Comparison struct {
	Info
	Relation elem.Relation
}

// Check returns the shape of the result.
func (d *Comparison) Check(c *layout.Check, k elem.Kind, a, b []int) []int {
	return (&Elementwise{d.Info}).Check(c, k, a, b)
}

// A ScalarComparison marks where a relation holds between an array and a number.
type ScalarComparison struct {
	Info
	Relation elem.Relation
}

// Check returns the same test against a number that k holds.
func (d *ScalarComparison) Check(c *layout.Check, k elem.Kind, s elem.Number) (elem.Relation, Scalar) {
	d.Info.Check(c, k)
	r, s := d.Relation.Against(k, s)
	return r, Scalar{k, s}
}

// A Selection takes the marked elements of an array. The mask never enlarges it.
type Selection struct{ Info }

// Check checks the shape of the mask.
func (d *Selection) Check(c *layout.Check, k elem.Kind, a, marks []int) {
	d.Info.Check(c, k)
	c.BroadcastTo("the mask", marks, a)
}

// Filling replaces the elements that a Selection would take.
type Filling struct{ Info }

// Check returns the value to fill with.
func (d *Filling) Check(c *layout.Check, k elem.Kind, a, marks []int, v elem.Number) Scalar {
	(*Selection)(d).Check(c, k, a, marks)
	return ScalarOf(c, k, v)
}

// A Compression takes the marked slabs of an array along an axis.
type Compression struct{ Info }

// Check returns the list of marks laid along axis of shape, and the axis.
func (d *Compression) Check(c *layout.Check, k elem.Kind, shape []int, marks layout.Layout, axis int) (layout.Layout, int) {
	d.Info.Check(c, k)
	axis, marks = c.Axis(axis, len(shape)), c.List("the mask", marks)
	if c.Err == nil && marks.Shape[0] != shape[axis] {
		c.Fail(errs.ErrShape, "the mask has %d elements, but axis %d of shape %v has %d", marks.Shape[0], axis, shape, shape[axis])
	}
	return marks.Along(axis, len(shape)), axis
}
