package mat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
)

// MatMul returns the matrix product, as NumPy's matmul does. The last two axes
// are the matrices and the others broadcast. Rank 1 is a row on the left and a
// column on the right, and that axis is dropped from the result. It adds in T,
// or in float32 for the half types, and 0 times an infinity is NaN.
func MatMul[T Float](dst *Dense[T], a, b Matrix[T]) (*Dense[T], error) {
	return host.MatMul("mat", &op.MatMul, dst, a, b)
}
