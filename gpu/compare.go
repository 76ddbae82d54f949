package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Equal marks where a == b. A NaN is not marked.
func Equal[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare(&op.Equal, dst, a, b)
}

// NotEqual marks where a != b. A NaN is marked.
func NotEqual[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare(&op.NotEqual, dst, a, b)
}

// Less marks where a < b. A NaN is not marked.
func Less[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare(&op.Less, dst, a, b)
}

// LessEqual marks where a <= b. A NaN is not marked.
func LessEqual[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare(&op.LessEqual, dst, a, b)
}

// Greater marks where a > b. A NaN is not marked.
func Greater[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare(&op.Greater, dst, a, b)
}

// GreaterEqual marks where a >= b. A NaN is not marked.
func GreaterEqual[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare(&op.GreaterEqual, dst, a, b)
}

// EqualScalar marks where a == s. Integers are compared exactly; for
// floats s is rounded to T.
func EqualScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar(&op.EqualScalar, dst, a, elem.NumberOf(s))
}

// NotEqualScalar marks where a != s. Integers are compared exactly; for
// floats s is rounded to T.
func NotEqualScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar(&op.NotEqualScalar, dst, a, elem.NumberOf(s))
}

// LessScalar marks where a < s. Integers are compared exactly; for
// floats s is rounded to T.
func LessScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar(&op.LessScalar, dst, a, elem.NumberOf(s))
}

// LessEqualScalar marks where a <= s. Integers are compared exactly; for
// floats s is rounded to T.
func LessEqualScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar(&op.LessEqualScalar, dst, a, elem.NumberOf(s))
}

// GreaterScalar marks where a > s. Integers are compared exactly; for
// floats s is rounded to T.
func GreaterScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar(&op.GreaterScalar, dst, a, elem.NumberOf(s))
}

// GreaterEqualScalar marks where a >= s. Integers are compared exactly; for
// floats s is rounded to T.
func GreaterEqualScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar(&op.GreaterEqualScalar, dst, a, elem.NumberOf(s))
}

// IsNaN marks the NaNs of a.
func IsNaN[T mat.Float](dst *Mask, a *Dense[T]) (*Mask, error) {
	return classify(&op.IsNaN, comparison{kernel: "magnitude_less_equal", negated: true}, dst, a)
}

// IsInf marks the infinities of a, of either sign.
func IsInf[T mat.Float](dst *Mask, a *Dense[T]) (*Mask, error) {
	return classify(&op.IsInf, comparison{kernel: "magnitude_equal"}, dst, a)
}

// IsFinite marks the elements of a that are neither NaN nor infinite.
func IsFinite[T mat.Float](dst *Mask, a *Dense[T]) (*Mask, error) {
	return classify(&op.IsFinite, comparison{kernel: "magnitude_less"}, dst, a)
}

// A comparison is a kernel's relation, perhaps of b to a, and perhaps marked where it fails.
type comparison struct {
	kernel           string
	swapped, negated bool
}

var comparisons = [...]comparison{
	elem.Equal:        {kernel: "equal"},
	elem.NotEqual:     {kernel: "equal", negated: true},
	elem.Less:         {kernel: "less"},
	elem.Greater:      {kernel: "less", swapped: true},
	elem.LessEqual:    {kernel: "less_equal"},
	elem.GreaterEqual: {kernel: "less_equal", swapped: true},
}

func compare[T mat.Element](d *op.Comparison, dst *Mask, a, b *Dense[T]) (*Mask, error) {
	c := begin(d.Name)
	x, y := c.term("a", a), c.term("b", b)
	return mark(c, comparisons[d.Relation], dst, d.Check(&c.Check, x.Kind, x.Shape, y.Shape), x, y)
}

func compareScalar(d *op.ScalarComparison, dst *Mask, a resident, s elem.Number) (*Mask, error) {
	c := begin(d.Name)
	x := c.term("a", a)
	r, against := d.Check(&c.Check, x.Kind, s)
	return mark(c, comparisons[r], dst, x.Shape, x, checked(against).widened())
}

// classify compares magnitudes with infinity.
func classify(d *op.Elementwise, marked comparison, dst *Mask, a resident) (*Mask, error) {
	c := begin(d.Name)
	x := c.term("a", a)
	_, infinity := elem.Limits(x.Kind)
	return mark(c, marked, dst, d.Check(&c.Check, x.Kind, x.Shape), x, scalar(x.Kind.Computed(), infinity))
}

func mark(c *call, marked comparison, dst *Mask, shape []int, a, b term) (*Mask, error) {
	dst, out := output(c, dst, shape)
	c.compare(marked, out, a, b)
	return finish(c, dst)
}

func (c *call) compare(marked comparison, out view, a, b term) {
	kind := a.Kind
	if marked.swapped {
		a, b = b, a
	}
	terms := c.termsOf(out, a, b)
	if c.Err != nil {
		return
	}
	s := inRowMajorOrder(packWidth(kind), terms...)
	if len(s.rows) > 0 && s.row.Len%s.width != 0 {
		s.cut(1) // a short pack would leave a gap in the mask
	}
	if marked.negated {
		s.arguments[0] = math.MaxUint64
	}
	c.run(kernel{"logic", marked.kernel}.of(kind), s)
}
