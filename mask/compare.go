package mask

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Equal marks where a == b. A NaN is not marked.
func Equal[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return host.Compare[mat.Dense[T]]("mask", &op.Equal, dst, a, b)
}

// NotEqual marks where a != b. A NaN is marked.
func NotEqual[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return host.Compare[mat.Dense[T]]("mask", &op.NotEqual, dst, a, b)
}

// Less marks where a < b. A NaN is not marked.
func Less[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return host.Compare[mat.Dense[T]]("mask", &op.Less, dst, a, b)
}

// LessEqual marks where a <= b. A NaN is not marked.
func LessEqual[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return host.Compare[mat.Dense[T]]("mask", &op.LessEqual, dst, a, b)
}

// Greater marks where a > b. A NaN is not marked.
func Greater[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return host.Compare[mat.Dense[T]]("mask", &op.Greater, dst, a, b)
}

// GreaterEqual marks where a >= b. A NaN is not marked.
func GreaterEqual[T mat.Element](dst *Dense, a, b mat.Matrix[T]) (*Dense, error) {
	return host.Compare[mat.Dense[T]]("mask", &op.GreaterEqual, dst, a, b)
}

// EqualScalar marks where a == s. Integers are compared exactly; for floats s
// is rounded to T.
func EqualScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return host.CompareScalar[mat.Dense[T]]("mask", &op.EqualScalar, dst, a, elem.NumberOf(s))
}

// NotEqualScalar marks where a != s. Integers are compared exactly; for floats
// s is rounded to T.
func NotEqualScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return host.CompareScalar[mat.Dense[T]]("mask", &op.NotEqualScalar, dst, a, elem.NumberOf(s))
}

// LessScalar marks where a < s. Integers are compared exactly; for floats s is
// rounded to T.
func LessScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return host.CompareScalar[mat.Dense[T]]("mask", &op.LessScalar, dst, a, elem.NumberOf(s))
}

// LessEqualScalar marks where a <= s. Integers are compared exactly; for floats
// s is rounded to T.
func LessEqualScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return host.CompareScalar[mat.Dense[T]]("mask", &op.LessEqualScalar, dst, a, elem.NumberOf(s))
}

// GreaterScalar marks where a > s. Integers are compared exactly; for floats s
// is rounded to T.
func GreaterScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return host.CompareScalar[mat.Dense[T]]("mask", &op.GreaterScalar, dst, a, elem.NumberOf(s))
}

// GreaterEqualScalar marks where a >= s. Integers are compared exactly; for
// floats s is rounded to T.
func GreaterEqualScalar[T mat.Element, S mat.Number](dst *Dense, a mat.Matrix[T], s S) (*Dense, error) {
	return host.CompareScalar[mat.Dense[T]]("mask", &op.GreaterEqualScalar, dst, a, elem.NumberOf(s))
}

// IsNaN marks the NaNs of a.
func IsNaN[T mat.Float](dst *Dense, a mat.Matrix[T]) (*Dense, error) {
	return host.Classify[mat.Dense[T]]("mask", &op.IsNaN, &logic.IsNaN, dst, a)
}

// IsInf marks the infinities of a, of either sign.
func IsInf[T mat.Float](dst *Dense, a mat.Matrix[T]) (*Dense, error) {
	return host.Classify[mat.Dense[T]]("mask", &op.IsInf, &logic.IsInf, dst, a)
}

// IsFinite marks the elements of a that are neither NaN nor infinite.
func IsFinite[T mat.Float](dst *Dense, a mat.Matrix[T]) (*Dense, error) {
	return host.Classify[mat.Dense[T]]("mask", &op.IsFinite, &logic.IsFinite, dst, a)
}
