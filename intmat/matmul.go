package intmat

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mat"
)

// MatMul returns the matrix product, wrapping on overflow, as NumPy's matmul
// does. The last two axes are the matrices and the others broadcast. Rank 1 is
// a row on the left and a column on the right, and that axis is dropped from
// the result.
func MatMul[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	c := layout.Check{Op: "intmat.MatMul"}
	x, y := strided.Input[Dense[T]](&c, "a", a), strided.Input[Dense[T]](&c, "b", b)
	p := c.MatMul(x.Layout, y.Layout)
	dst, out := strided.Output(&c, dst, p.Shape)
	if c.Err == nil {
		x.Layout, y.Layout = p.A, p.B
		out.Layout, _ = out.As(p.Full)
		strided.MatMul(out, x, y)
	}
	return dst, c.Err
}
