package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// ReLU returns the larger of each element and +0. NaN stays NaN.
func ReLU[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return withScalar(&op.ReLU, "maximum", dst, a, elem.Int(0))
}

// Sigmoid returns 1 / (1 + exp(-a)), which is 0 at -Inf and 1 at +Inf.
func Sigmoid[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.Sigmoid, kernel{"activation", "sigmoid"}, dst, a)
}

// SiLU returns a * Sigmoid(a), which is 0 at -Inf.
func SiLU[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.SiLU, kernel{"activation", "silu"}, dst, a)
}

// GELU returns a * Φ(a), where Φ is the standard normal distribution function.
// At -Inf it is 0.
func GELU[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.GELU, kernel{"activation", "gelu"}, dst, a)
}

// GELUTanh is the approximation of [GELU] by
// a/2 * (1 + tanh(√(2/π) * (a + 0.044715a³))).
func GELUTanh[T mat.Float](dst, a *Dense[T]) (*Dense[T], error) {
	return mapOne(&op.GELUTanh, kernel{"activation", "gelu_tanh"}, dst, a)
}
