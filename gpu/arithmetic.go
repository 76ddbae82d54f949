package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Add returns a + b. Integers wrap.
func Add[T mat.Element](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.Add, "add", dst, a, b)
}

// Sub returns a - b. Integers wrap.
func Sub[T mat.Element](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.Sub, "sub", dst, a, b)
}

// MulElem returns a * b, element by element. Integers wrap.
func MulElem[T mat.Element](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.MulElem, "mul", dst, a, b)
}

// DivElem returns a / b, element by element. A zero divisor gives an infinity
// or NaN.
func DivElem[T mat.Float](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.DivElem, "div", dst, a, b)
}

// Maximum returns the larger of each pair of elements. NaN wins, and -0 is
// below +0.
func Maximum[T mat.Element](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.Maximum, "maximum", dst, a, b)
}

// Minimum returns the smaller of each pair of elements. NaN wins, and -0 is
// below +0.
func Minimum[T mat.Element](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.Minimum, "minimum", dst, a, b)
}

// Neg returns -a. The lowest integer stays as it is.
func Neg[T mat.Element](dst, a *Dense[T]) (*Dense[T], error) {
	return unary(&op.Neg, "neg", dst, a)
}

// Abs returns the magnitude of each element. The lowest integer stays as it is.
func Abs[T mat.Element](dst, a *Dense[T]) (*Dense[T], error) {
	return unary(&op.Abs, "abs", dst, a)
}

// AddScalar returns a + s. For the half types s is rounded to float32. Integers
// wrap, and an s that they cannot hold is [mat.ErrRange].
func AddScalar[T mat.Element, S mat.Number](dst, a *Dense[T], s S) (*Dense[T], error) {
	return withScalar(&op.AddScalar, "add", dst, a, elem.NumberOf(s))
}

// Scale returns a * s, with s as for [AddScalar].
func Scale[T mat.Element, S mat.Number](dst, a *Dense[T], s S) (*Dense[T], error) {
	return withScalar(&op.Scale, "mul", dst, a, elem.NumberOf(s))
}

// Clamp limits each element to the interval from lo to hi. NaN stays NaN. A NaN
// bound, or lo above hi, is [mat.ErrArgument]. A bound past an integer T's range
// on its own side does not bind, and any other that T cannot hold is [mat.ErrRange].
func Clamp[T mat.Element, S mat.Number](dst, a *Dense[T], lo, hi S) (*Dense[T], error) {
	c := begin(op.Clamp.Name)
	x := c.term("a", a)
	low, high := op.Clamp.Check(&c.Check, x.Kind, elem.NumberOf(lo), elem.NumberOf(hi))
	return mapTo(c, kernel{"arith", "clamp"}.of(x.Kind), dst, x.Shape, x, checked(low).widened(), checked(high).widened())
}

// Sqrt returns the square root of each element. That of a negative number is
// NaN.
func Sqrt[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return unary(&op.Sqrt, "sqrt", dst, a)
}

// Recip returns 1 / a, element by element.
func Recip[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return unary(&op.Recip, "recip", dst, a)
}

// Floor rounds each element down to a whole number.
func Floor[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return unary(&op.Floor, "floor", dst, a)
}

// Ceil rounds each element up to a whole number.
func Ceil[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return unary(&op.Ceil, "ceil", dst, a)
}

// Round rounds each element to the nearest whole number, and a tie to the even
// one.
func Round[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return unary(&op.Round, "round", dst, a)
}

// Trunc rounds each element toward zero, to a whole number.
func Trunc[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Trunc, kernel{"special", "trunc"}, dst, a)
}

// Sign returns 1 for each element above 0, and -1 for each below. A zero of
// either sign and NaN stay as they are.
func Sign[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Sign, kernel{"special", "sign"}, dst, a)
}

// NaNMaximum is [Maximum] with NaN left out, so only two of them give NaN.
func NaNMaximum[T mat.Float](dst, a, b *Dense[T]) (*Dense[T], error) {
	return mapTwo(&op.NaNMaximum, kernel{"special", "larger_number"}, dst, a, b)
}

// NaNMinimum is [Minimum] with NaN left out, so only two of them give NaN.
func NaNMinimum[T mat.Float](dst, a, b *Dense[T]) (*Dense[T], error) {
	return mapTwo(&op.NaNMinimum, kernel{"special", "smaller_number"}, dst, a, b)
}

// DivScalar returns a / s, with s first rounded to T. It divides, where [Scale]
// by 1/s would round twice.
func DivScalar[T mat.Float, S mat.Number](dst, a *Dense[T], s S) (*Dense[T], error) {
	return mapScalar(&op.DivScalar, kernel{"arith", "div"}, dst, a, elem.NumberOf(s))
}

// FillNaN returns a with s, rounded to T, in the place of each NaN.
func FillNaN[T mat.Float, S mat.Number](dst, a *Dense[T], s S) (*Dense[T], error) {
	return mapScalar(&op.FillNaN, kernel{"special", "fill_nan"}, dst, a, elem.NumberOf(s))
}

func unary[T mat.Element](d *op.Elementwise, name string, dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(d, kernel{"arith", name}, dst, a)
}

func binary[T mat.Element](d *op.Elementwise, name string, dst, a, b *Dense[T]) (*Dense[T], error) {
	return mapTwo(d, kernel{"arith", name}, dst, a, b)
}

func withScalar[T mat.Element](d *op.WithScalar, name string, dst, a *Dense[T], s elem.Number) (*Dense[T], error) {
	return mapScalar(d, kernel{"arith", name}, dst, a, s)
}

// mapScalar is mapOne for an array and a number.
func mapScalar[T mat.Element](d *op.WithScalar, k kernel, dst, a *Dense[T], s elem.Number) (*Dense[T], error) {
	c := begin(d.Name)
	x := c.term("a", a)
	return mapTo(c, k.of(x.Kind), dst, x.Shape, x, checked(d.Check(&c.Check, x.Kind, s)))
}
