package nn

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/elementary"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// ReLU returns the larger of each element and +0. NaN stays NaN.
func ReLU[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) {
	return host.WithScalar("nn", &op.ReLU, &arith.Maximum, dst, a, elem.Int(0))
}

// Sigmoid returns 1/(1+exp(-x)) for each element x, within 4 ulp.
func Sigmoid[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) {
	return host.Unary("nn", &op.Sigmoid, &elementary.Sigmoid, dst, a)
}

// SiLU returns x times the [Sigmoid] of x for each element, within 4 ulp. That of
// -Inf is its limit, -0.
func SiLU[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) {
	return host.Unary("nn", &op.SiLU, &elementary.SiLU, dst, a)
}

// GELU returns x Φ(x) for each element, where Φ is the standard normal
// distribution function. That of -Inf is its limit, -0.
func GELU[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) {
	return host.Unary("nn", &op.GELU, &elementary.GELU, dst, a)
}

// GELUTanh returns the approximation of [GELU] that is
// x (1 + tanh(√(2/π) (x + 0.044715 x³))) / 2.
func GELUTanh[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error) {
	return host.Unary("nn", &op.GELUTanh, &elementary.GELUTanh, dst, a)
}
