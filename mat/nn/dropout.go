package nn

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Dropout sets each element to 0 with probability p, and multiplies the rest by
// 1/(1-p). A p outside [0, 1] gives [mat.ErrArgument].
//
// Element k, in row-major order, is dropped when word k%4 of Philox4x32-10, with
// seed for its key and k/4 for its counter, low words first, is below p·2^32. So
// a seed drops the same elements on every machine, on the GPU and in every release.
func Dropout[T mat.Float](dst *mat.Dense[T], a mat.Matrix[T], p float64, seed uint64) (*mat.Dense[T], error) {
	return host.Dropout("nn", &op.Dropout, dst, a, p, seed)
}
