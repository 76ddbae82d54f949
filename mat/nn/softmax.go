package nn

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/norm"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Softmax returns the exponentials of the elements, each divided by their sum
// along axis. It subtracts the lane's maximum first, so nothing overflows. An
// element of -Inf gives 0; a lane of nothing else, or with a NaN or +Inf, is NaN.
func Softmax[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int) (*mat.Dense[T], error) {
	return host.Softmax("nn", &op.Softmax, norm.Softmax, dst, a, axis)
}

// LogSoftmax returns the logarithm of [Softmax], also where that would underflow.
func LogSoftmax[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int) (*mat.Dense[T], error) {
	return host.Softmax("nn", &op.LogSoftmax, norm.LogSoftmax, dst, a, axis)
}
