package intmat

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Add returns a + b, wrapping on overflow.
func Add[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.Add, &arith.Add, dst, a, b)
}

// Sub returns a - b, wrapping on overflow.
func Sub[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.Sub, &arith.Sub, dst, a, b)
}

// MulElem returns a * b, element by element, wrapping on overflow.
func MulElem[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.MulElem, &arith.Mul, dst, a, b)
}

// Maximum returns the larger of each pair of elements.
func Maximum[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.Maximum, &arith.Maximum, dst, a, b)
}

// Minimum returns the smaller of each pair of elements.
func Minimum[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.Minimum, &arith.Minimum, dst, a, b)
}

// Neg returns -a. The lowest integer stays as it is.
func Neg[T mat.Int](dst *Dense[T], a mat.Matrix[T]) (*Dense[T], error) {
	return host.Unary("intmat", &op.Neg, &arith.Neg, dst, a)
}

// Abs returns the magnitude of each element. The lowest integer stays as it is.
func Abs[T mat.Int](dst *Dense[T], a mat.Matrix[T]) (*Dense[T], error) {
	return host.Unary("intmat", &op.Abs, &arith.Abs, dst, a)
}

// AddScalar returns a + s, wrapping on overflow. An s that T cannot hold is
// [mat.ErrRange].
func AddScalar[T mat.Int, S mat.Number](dst *Dense[T], a mat.Matrix[T], s S) (*Dense[T], error) {
	return host.WithScalar("intmat", &op.AddScalar, &arith.Add, dst, a, elem.NumberOf(s))
}

// Scale returns a * s, wrapping on overflow. An s that T cannot hold is
// [mat.ErrRange].
func Scale[T mat.Int, S mat.Number](dst *Dense[T], a mat.Matrix[T], s S) (*Dense[T], error) {
	return host.WithScalar("intmat", &op.Scale, &arith.Mul, dst, a, elem.NumberOf(s))
}

// Clamp limits each element to the interval from lo to hi. A bound past T's
// range on its own side, such as an infinity, does not bind. Any other that T
// cannot hold is [mat.ErrRange], and lo above hi is [mat.ErrArgument].
func Clamp[T mat.Int, S mat.Number](dst *Dense[T], a mat.Matrix[T], lo, hi S) (*Dense[T], error) {
	return host.Clamp("intmat", &op.Clamp, dst, a, elem.NumberOf(lo), elem.NumberOf(hi))
}
