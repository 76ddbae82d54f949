package nn

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/norm"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// RMSNorm divides each lane of the last axis by the root of eps plus its mean
// square, and multiplies by weight: a list as long as that axis, or nil. The
// statistics are in float64. A negative eps gives [mat.ErrArgument].
func RMSNorm[T mat.Float](dst *mat.Dense[T], a, weight mat.Matrix[T], eps float64) (*mat.Dense[T], error) {
	return host.Norm("nn", &op.RMSNorm, norm.RMSNorm(eps), dst, a, weight, nil, eps)
}

// LayerNorm subtracts from each lane of the last axis its mean, divides by the
// root of eps plus its biased variance, multiplies by weight and adds bias. Those
// are lists as long as that axis, or nil. The statistics are in float64. A
// negative eps gives [mat.ErrArgument].
func LayerNorm[T mat.Float](dst *mat.Dense[T], a, weight, bias mat.Matrix[T], eps float64) (*mat.Dense[T], error) {
	return host.Norm("nn", &op.LayerNorm, norm.LayerNorm(eps), dst, a, weight, bias, eps)
}
