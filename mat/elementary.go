package mat

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/elementary"
	"github.com/cumulus/cumulus/internal/op"
)

// Exp returns e to the power of each element, within 4 ulp.
func Exp[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Exp, &elementary.Exp, dst, a)
}

// Log returns the natural logarithm of each element, within 4 ulp. That of 0 is
// -Inf, and that of a negative number NaN.
func Log[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Log, &elementary.Log, dst, a)
}

// Sin returns the sine of each element, in radians, within 4 ulp however large
// it is. An infinity gives NaN.
func Sin[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Sin, &elementary.Sin, dst, a)
}

// Cos is [Sin] for the cosine.
func Cos[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Cos, &elementary.Cos, dst, a)
}

// Tan is [Sin] for the tangent.
func Tan[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Tan, &elementary.Tan, dst, a)
}

// Tanh returns the hyperbolic tangent of each element, within 4 ulp.
func Tanh[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Tanh, &elementary.Tanh, dst, a)
}

// Pow returns a to the power b, element by element, within 4 ulp. Its special
// values are those of C and of math.Pow.
func Pow[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.Pow, &elementary.Pow, dst, a, b)
}

// Log1p returns log(1+x) of each element, within 4 ulp however small it is. That
// of -1 is -Inf, and that of anything less NaN.
func Log1p[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Log1p, &elementary.Log1p, dst, a)
}

// Log2 is [Log] in base 2. A power of two gives its exponent exactly.
func Log2[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Log2, &elementary.Log2, dst, a)
}

// Log10 is [Log] in base 10.
func Log10[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Log10, &elementary.Log10, dst, a)
}

// Expm1 returns exp(x)-1 of each element, within 4 ulp however small it is.
func Expm1[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Expm1, &elementary.Expm1, dst, a)
}

// Sinh returns the hyperbolic sine of each element, within 4 ulp.
func Sinh[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Sinh, &elementary.Sinh, dst, a)
}

// Cosh is [Sinh] for the hyperbolic cosine.
func Cosh[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Cosh, &elementary.Cosh, dst, a)
}

// Erf returns the error function of each element, within 4 ulp.
func Erf[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Erf, &elementary.Erf, dst, a)
}

// Asin returns the arcsine of each element, in radians, within 4 ulp. One
// outside [-1, 1] gives NaN.
func Asin[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Asin, &elementary.Asin, dst, a)
}

// Acos is [Asin] for the arccosine.
func Acos[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Acos, &elementary.Acos, dst, a)
}

// Atan returns the arctangent of each element, in radians, within 4 ulp.
func Atan[T Float](dst *Dense[T], a Matrix[T]) (*Dense[T], error) {
	return host.Unary("mat", &op.Atan, &elementary.Atan, dst, a)
}

// Atan2 returns the angle of each point (b, a), from -π to π, within 4 ulp: the
// arctangent of a / b in the right quadrant. Its special values are those of C.
func Atan2[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.Binary("mat", &op.Atan2, &elementary.Atan2, dst, a, b)
}

// PowScalar is [Pow] with one exponent, which is first rounded to T. If that is
// 2, it is one multiplication.
func PowScalar[T Float, S Number](dst *Dense[T], a Matrix[T], s S) (*Dense[T], error) {
	return host.Raise("mat", &op.PowScalar, &elementary.Pow, dst, a, elem.NumberOf(s))
}

// Map returns f of each element of a. It calls f once for each, in row-major
// order, on the calling goroutine. A nil f is [ErrArgument].
func Map[To, From Element](dst *Dense[To], a Matrix[From], f func(From) To) (*Dense[To], error) {
	return host.Apply[Dense[From]]("mat", "Map", dst, a, f)
}
