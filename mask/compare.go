package mask

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mat"
)

// Equal marks where a == b. A NaN is not marked.
func Equal[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return compare("mask.Equal", elem.Equal, dst, a, b)
}

// NotEqual marks where a != b. A NaN is marked.
func NotEqual[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return compare("mask.NotEqual", elem.NotEqual, dst, a, b)
}

// Less marks where a < b. A NaN is not marked.
func Less[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return compare("mask.Less", elem.Less, dst, a, b)
}

// LessEqual marks where a <= b. A NaN is not marked.
func LessEqual[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return compare("mask.LessEqual", elem.LessEqual, dst, a, b)
}

// Greater marks where a > b. A NaN is not marked.
func Greater[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return compare("mask.Greater", elem.Greater, dst, a, b)
}

// GreaterEqual marks where a >= b. A NaN is not marked.
func GreaterEqual[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return compare("mask.GreaterEqual", elem.GreaterEqual, dst, a, b)
}

// EqualScalar marks where a == s. Integers are compared exactly; for floats s
// is rounded to T.
func EqualScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return compareScalar("mask.EqualScalar", elem.Equal, dst, a, elem.NumberOf(s))
}

// NotEqualScalar marks where a != s. Integers are compared exactly; for floats
// s is rounded to T.
func NotEqualScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return compareScalar("mask.NotEqualScalar", elem.NotEqual, dst, a, elem.NumberOf(s))
}

// LessScalar marks where a < s. Integers are compared exactly; for floats s is
// rounded to T.
func LessScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return compareScalar("mask.LessScalar", elem.Less, dst, a, elem.NumberOf(s))
}

// LessEqualScalar marks where a <= s. Integers are compared exactly; for floats
// s is rounded to T.
func LessEqualScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return compareScalar("mask.LessEqualScalar", elem.LessEqual, dst, a, elem.NumberOf(s))
}

// GreaterScalar marks where a > s. Integers are compared exactly; for floats s
// is rounded to T.
func GreaterScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return compareScalar("mask.GreaterScalar", elem.Greater, dst, a, elem.NumberOf(s))
}

// GreaterEqualScalar marks where a >= s. Integers are compared exactly; for
// floats s is rounded to T.
func GreaterEqualScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return compareScalar("mask.GreaterEqualScalar", elem.GreaterEqual, dst, a, elem.NumberOf(s))
}

// IsNaN marks the NaNs of a.
func IsNaN[T mat.Float](dst *Dense, a mat.Matrix[T]) (*Dense, error) {
	return classify("mask.IsNaN", logic.IsNaN, dst, a)
}

// IsInf marks the infinities of a, of either sign.
func IsInf[T mat.Float](dst *Dense, a mat.Matrix[T]) (*Dense, error) {
	return classify("mask.IsInf", logic.IsInf, dst, a)
}

// IsFinite marks the elements of a that are neither NaN nor infinite.
func IsFinite[T mat.Float](dst *Dense, a mat.Matrix[T]) (*Dense, error) {
	return classify("mask.IsFinite", logic.IsFinite, dst, a)
}

func compare[T mat.Element](op string, r elem.Relation, dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	c := layout.Check{Op: op}
	x, y := input(&c, "a", a), input(&c, "b", b)
	return apply.Compare(&c, r, dst, &x, &y)
}

func compareScalar[T mat.Element](op string, r elem.Relation, dst *Dense, a mat.Matrix[T], s elem.Number) (*Dense, error) {
	c := layout.Check{Op: op}
	x := input(&c, "a", a)
	return apply.CompareScalar(&c, r, dst, &x, s)
}

func classify[T mat.Element](op string, t *kernel.Table, dst *Dense, a mat.Matrix[T]) (*Dense, error) {
	c := layout.Check{Op: op}
	x := input(&c, "a", a)
	return apply.Map(&c, t[x.Kind], dst, &x)
}

func input[T mat.Element](c *layout.Check, name string, a mat.Matrix[T]) strided.View {
	return strided.Input[mat.Dense[T]](c, name, a)
}
