package nn

import (
	"github.com/cumulus/cumulus/internal/kernel/normal"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mat"
)

// Softmax returns the exponentials of the elements, each divided by their sum
// along axis. It subtracts the lane's maximum first, so nothing overflows. An
// element of -Inf gives 0; a lane of nothing else, or with a NaN or +Inf, is NaN.
func Softmax[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int) (*mat.Dense[T], error) {
	return along("nn.Softmax", normal.Softmax, dst, a, axis)
}

// LogSoftmax returns the logarithm of [Softmax], also where that would underflow.
func LogSoftmax[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], axis int) (*mat.Dense[T], error) {
	return along("nn.LogSoftmax", normal.LogSoftmax, dst, a, axis)
}

func along[T mat.Float](op string, method normal.Method, dst *mat.Dense[T], a mat.Matrix[T], axis int) (*mat.Dense[T], error) {
	c, n := layout.Check{Op: op}, strided.Normalization{Method: method}
	n.Src = strided.Input[mat.Dense[T]](&c, "a", a)
	n.Axis = c.LaneAxis(axis, len(n.Src.Shape))
	return normalize(&c, &n, dst)
}

func normalize[T mat.Float](c *layout.Check, n *strided.Normalization, dst *mat.Dense[T]) (*mat.Dense[T], error) {
	dst = strided.OutputTo(&n.Dst, c, dst, n.Src.Shape)
	if c.Err == nil {
		n.Run()
	}
	return dst, c.Err
}
