package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Exp returns e to the power of each element, within 4 ulp.
func Exp[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Exp, kernel{"elementary", "exp"}, dst, a)
}

// Log returns the natural logarithm of each element, within 4 ulp. That of 0 is
// -Inf, and that of a negative number NaN.
func Log[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Log, kernel{"elementary", "log"}, dst, a)
}

// Sin returns the sine of each element, in radians, within 4 ulp. An infinity
// gives NaN.
func Sin[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Sin, kernel{"elementary", "sin"}, dst, a)
}

// Cos is [Sin] for the cosine.
func Cos[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Cos, kernel{"elementary", "cos"}, dst, a)
}

// Tan is [Sin] for the tangent. It computes float32 in float64.
func Tan[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Tan, kernel{"elementary", "tan"}, dst, a)
}

// Tanh returns the hyperbolic tangent of each element, within 4 ulp.
func Tanh[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Tanh, kernel{"elementary", "tanh"}, dst, a)
}

// Pow returns a to the power b, element by element, within 4 ulp and with C's
// special values. It computes float32 in float64.
func Pow[T mat.Float](dst, a, b *Dense[T]) (*Dense[T], error) {
	return mapTwo(&op.Pow, kernel{"elementary", "pow"}, dst, a, b)
}

// Log1p returns log(1+x) of each element, within 4 ulp however small it is. That
// of -1 is -Inf, and that of anything less NaN.
func Log1p[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Log1p, kernel{"special", "log1p"}, dst, a)
}

// Log2 is [Log] in base 2. A power of two gives its exponent exactly.
func Log2[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Log2, kernel{"special", "log2"}, dst, a)
}

// Log10 is [Log] in base 10.
func Log10[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Log10, kernel{"special", "log10"}, dst, a)
}

// Expm1 returns exp(x)-1 of each element, within 4 ulp however small it is.
func Expm1[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Expm1, kernel{"special", "expm1"}, dst, a)
}

// Sinh returns the hyperbolic sine of each element, within 4 ulp.
func Sinh[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Sinh, kernel{"special", "sinh"}, dst, a)
}

// Cosh is [Sinh] for the hyperbolic cosine.
func Cosh[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Cosh, kernel{"special", "cosh"}, dst, a)
}

// Erf returns the error function of each element, within 4 ulp.
func Erf[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Erf, kernel{"special", "erf"}, dst, a)
}

// Asin returns the arcsine of each element, in radians, within 4 ulp. One
// outside [-1, 1] gives NaN.
func Asin[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Asin, kernel{"special", "asin"}, dst, a)
}

// Acos is [Asin] for the arccosine.
func Acos[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Acos, kernel{"special", "acos"}, dst, a)
}

// Atan returns the arctangent of each element, in radians, within 4 ulp.
func Atan[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Atan, kernel{"special", "atan"}, dst, a)
}

// Atan2 returns the angle of each point (b, a), from -π to π, within 4 ulp: the
// arctangent of a / b in the right quadrant. Its special values are those of C.
func Atan2[T mat.Float](dst, a, b *Dense[T]) (*Dense[T], error) {
	return mapTwo(&op.Atan2, kernel{"special", "atan2"}, dst, a, b)
}

// PowScalar is [Pow] with one exponent, which is first rounded to T. If that is
// 2, it is one multiplication.
func PowScalar[T mat.Float, S mat.Number](dst, a *Dense[T], s S) (*Dense[T], error) {
	c := begin(op.PowScalar.Name)
	x := c.term("a", a)
	exponent := op.PowScalar.Check(&c.Check, x.Kind, elem.NumberOf(s))
	if exponent.Squares() {
		return mapTo(c, kernel{"arith", "mul"}.of(x.Kind), dst, x.Shape, x, x)
	}
	return mapTo(c, kernel{"elementary", "pow"}.of(x.Kind), dst, x.Shape, x, checked(exponent))
}
