package mat

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/op"
)

// Add returns a + b.
func Add[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.Add, &arith.Add, dst, a, b)
}

// Sub returns a - b.
func Sub[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.Sub, &arith.Sub, dst, a, b)
}

// MulElem returns a * b, element by element.
func MulElem[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.MulElem, &arith.Mul, dst, a, b)
}

// DivElem returns a / b, element by element. A zero divisor gives an infinity
// or NaN.
func DivElem[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.DivElem, &arith.Div, dst, a, b)
}

// Maximum returns the larger of each pair of elements. NaN wins, and -0 is
// below +0.
func Maximum[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.Maximum, &arith.Maximum, dst, a, b)
}

// Minimum returns the smaller of each pair of elements. NaN wins, and -0 is
// below +0.
func Minimum[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.Minimum, &arith.Minimum, dst, a, b)
}

// Neg returns -a.
func Neg[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Neg, &arith.Neg, dst, a)
}

// Abs returns the magnitude of each element.
func Abs[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Abs, &arith.Abs, dst, a)
}

// AddScalar returns a + s. For the half types s is rounded to float32.
func AddScalar[T Float, S Number](dst *Dense[T], a Matrix[T], s S) (*Dense[T], error) {
	return host.WithScalar("mat", &op.AddScalar, &arith.Add, dst, a, elem.NumberOf(s))
}

// Scale returns a * s. For the half types s is rounded to float32.
func Scale[T Float, S Number](dst *Dense[T], a Matrix[T], s S) (*Dense[T], error) {
	return host.WithScalar("mat", &op.Scale, &arith.Mul, dst, a, elem.NumberOf(s))
}

// Clamp limits each element to the interval from lo to hi. NaN stays NaN. A NaN
// bound, or lo above hi, is [ErrArgument].
func Clamp[T Float, S Number](dst *Dense[T], a Matrix[T], lo, hi S) (*Dense[T], error) {
	return host.Clamp("mat", &op.Clamp, dst, a, elem.NumberOf(lo), elem.NumberOf(hi))
}

// Sqrt returns the square root of each element. That of a negative number is
// NaN.
func Sqrt[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Sqrt, &arith.Sqrt, dst, a)
}

// Recip returns 1 / a, element by element.
func Recip[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Recip, &arith.Recip, dst, a)
}

// Floor rounds each element down to a whole number.
func Floor[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Floor, &arith.Floor, dst, a)
}

// Ceil rounds each element up to a whole number.
func Ceil[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Ceil, &arith.Ceil, dst, a)
}

// Round rounds each element to the nearest whole number, and a tie to the even
// one.
func Round[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Round, &arith.Round, dst, a)
}

// Trunc rounds each element toward zero, to a whole number.
func Trunc[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Trunc, &arith.Trunc, dst, a)
}

// Sign returns 1 for each element above 0, and -1 for each below. A zero of
// either sign and NaN stay as they are.
func Sign[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Sign, &arith.Sign, dst, a)
}

// NaNMaximum is [Maximum] with NaN left out, so only two of them give NaN.
func NaNMaximum[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.NaNMaximum, &arith.NaNMaximum, dst, a, b)
}

// NaNMinimum is [Minimum] with NaN left out, so only two of them give NaN.
func NaNMinimum[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.NaNMinimum, &arith.NaNMinimum, dst, a, b)
}

// DivScalar returns a / s, with s first rounded to T. It divides, where [Scale]
// by 1/s would round twice.
func DivScalar[T Float, S Number](dst *Dense[T], a Matrix[T], s S) (*Dense[T], error) {
	return host.WithScalar("mat", &op.DivScalar, &arith.Div, dst, a, elem.NumberOf(s))
}

// FillNaN returns a with s, rounded to T, in the place of each NaN.
func FillNaN[T Float, S Number](dst *Dense[T], a Matrix[T], s S) (*Dense[T], error) {
	return host.WithScalar("mat", &op.FillNaN, &arith.FillNaN, dst, a, elem.NumberOf(s))
}
