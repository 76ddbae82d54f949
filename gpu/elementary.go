package gpu

import (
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
