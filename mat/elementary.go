package mat

import (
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
