package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
)

// Equal marks where a == b. A NaN is not marked.
func Equal[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare("gpu.Equal", elem.Equal, dst, a, b)
}

// NotEqual marks where a != b. A NaN is marked.
func NotEqual[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare("gpu.NotEqual", elem.NotEqual, dst, a, b)
}

// Less marks where a < b. A NaN is not marked.
func Less[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare("gpu.Less", elem.Less, dst, a, b)
}

// LessEqual marks where a <= b. A NaN is not marked.
func LessEqual[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare("gpu.LessEqual", elem.LessEqual, dst, a, b)
}

// Greater marks where a > b. A NaN is not marked.
func Greater[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare("gpu.Greater", elem.Greater, dst, a, b)
}

// GreaterEqual marks where a >= b. A NaN is not marked.
func GreaterEqual[T mat.Element](dst *Mask, a, b *Dense[T]) (*Mask, error) {
	return compare("gpu.GreaterEqual", elem.GreaterEqual, dst, a, b)
}

// EqualScalar marks where a == s. Integers are compared exactly; for
// floats s is rounded to T.
func EqualScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar("gpu.EqualScalar", elem.Equal, dst, a, elem.NumberOf(s))
}

// NotEqualScalar marks where a != s. Integers are compared exactly; for
// floats s is rounded to T.
func NotEqualScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar("gpu.NotEqualScalar", elem.NotEqual, dst, a, elem.NumberOf(s))
}

// LessScalar marks where a < s. Integers are compared exactly; for
// floats s is rounded to T.
func LessScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar("gpu.LessScalar", elem.Less, dst, a, elem.NumberOf(s))
}

// LessEqualScalar marks where a <= s. Integers are compared exactly; for
// floats s is rounded to T.
func LessEqualScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar("gpu.LessEqualScalar", elem.LessEqual, dst, a, elem.NumberOf(s))
}

// GreaterScalar marks where a > s. Integers are compared exactly; for
// floats s is rounded to T.
func GreaterScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar("gpu.GreaterScalar", elem.Greater, dst, a, elem.NumberOf(s))
}

// GreaterEqualScalar marks where a >= s. Integers are compared exactly; for
// floats s is rounded to T.
func GreaterEqualScalar[T mat.Element, S mat.Number](dst *Mask, a *Dense[T], s S) (*Mask, error) {
	return compareScalar("gpu.GreaterEqualScalar", elem.GreaterEqual, dst, a, elem.NumberOf(s))
}

// IsNaN marks the NaNs of a.
func IsNaN[T mat.Float](dst *Mask, a *Dense[T]) (*Mask, error) {
	return classify("gpu.IsNaN", unordered, dst, a)
}

// IsInf marks the infinities of a, of either sign.
func IsInf[T mat.Float](dst *Mask, a *Dense[T]) (*Mask, error) {
	return classify("gpu.IsInf", level, dst, a)
}

// IsFinite marks the elements of a that are neither NaN nor infinite.
func IsFinite[T mat.Float](dst *Mask, a *Dense[T]) (*Mask, error) {
	return classify("gpu.IsFinite", below, dst, a)
}

// A comparison is the set of outcomes, of a against b, that are marked.
type comparison uint64

const (
	below comparison = 1 << iota
	level
	above
	unordered
	ofMagnitude // no outcome: it puts |a| in the place of a
)

var comparisons = [...]comparison{
	elem.Equal: level, elem.NotEqual: below | above | unordered,
	elem.Less: below, elem.LessEqual: below | level,
	elem.Greater: above, elem.GreaterEqual: above | level,
}

func compare[T mat.Element](op string, r elem.Relation, dst *Mask, a, b *Dense[T]) (*Mask, error) {
	c := begin(op)
	return mark(c, comparisons[r], dst, c.term("a", a), c.term("b", b))
}

func compareScalar(op string, r elem.Relation, dst *Mask, a resident, s elem.Number) (*Mask, error) {
	c := begin(op)
	r, s = r.Against(a.kind(), s)
	return mark(c, comparisons[r], dst, c.term("a", a), scalar(a.kind(), s).widened())
}

// classify compares magnitudes with infinity.
func classify(op string, marked comparison, dst *Mask, a resident) (*Mask, error) {
	c := begin(op)
	_, infinity := elem.Limits(a.kind())
	return mark(c, marked|ofMagnitude, dst, c.term("a", a), scalar(a.kind().Computed(), infinity))
}

func mark(c *call, marked comparison, dst *Mask, a, b term) (*Mask, error) {
	dst, out := output(c, dst, c.broadcast(a, b))
	c.compare(marked, out, a, b)
	return finish(c, dst)
}

func (c *call) compare(marked comparison, out view, a, b term) {
	terms := c.termsOf(out, a, b)
	if c.Err != nil {
		return
	}
	s := inRowMajorOrder(packWidth(a.Kind), terms...)
	if len(s.rows) > 0 && s.row.Len%s.width != 0 {
		s.cut(1) // a short pack would leave a gap in the mask
	}
	s.arguments = [2]uint64{uint64(marked &^ ofMagnitude), uint64(marked & ofMagnitude)}
	c.run(kernel{"logic", "compare"}.of(a.Kind), s)
}
