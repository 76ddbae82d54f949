package intmat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// MatMul returns the matrix product, wrapping on overflow, as NumPy's matmul
// does. The last two axes are the matrices and the others broadcast. Rank 1 is
// a row on the left and a column on the right, and that axis is dropped from
// the result.
func MatMul[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.MatMul("intmat", &op.MatMul, dst, a, b)
}
