package gpu

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// productTile is the side of the part of a product that a block makes.
const productTile = 64

// MatMul returns the matrix product, as NumPy's matmul does. The last two axes
// are the matrices and the others broadcast. Rank 1 is a row on the left and a
// column on the right, and that axis is dropped from the result. Integers wrap.
// Floats accumulate in T, the half types in float32, and 0×Inf is NaN.
func MatMul[T mat.Element](dst, a, b *Dense[T]) (*Dense[T], error) {
	c := begin("gpu.MatMul")
	x, y := c.operand("a", a), c.operand("b", b)
	p := c.MatMul(x.Layout, y.Layout)
	dst, out := output(c, dst, p.Shape)
	if x, y = c.detach(x.with(p.A, 0), out), c.detach(y.with(p.B, 0), out); c.Err == nil && out.Len() > 0 {
		out.Layout, _ = out.As(p.Full)
		c.multiply(out, x, y)
	}
	return finish(c, dst)
}

func (c *call) multiply(out, a, b view) {
	rowAxis := len(out.Shape) - 2
	rows, cols := out.Shape[rowAxis], out.Shape[rowAxis+1]
	batches := layout.NestOf(nil, out.Shape, 0b11<<rowAxis, &out.Layout, &a.Layout, &b.Layout).Merged()
	tiles := batches.Len() * ceilDiv(rows, productTile) * ceilDiv(cols, productTile)
	p := newParams()
	for _, v := range []view{out, a, b} {
		p.words(v.Address)
		p.ints(v.Strides[len(v.Strides)-2:]...)
	}
	p.ints(rows, cols, a.Shape[len(a.Shape)-1], tiles)
	p.nest(batches)
	c.start(kernel{"matmul", "matmul"}.of(out.Kind), min(tiles, maxStridingBlocks), p)
}
