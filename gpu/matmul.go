package gpu

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

const (
	// productTile is the side of the part of a product that a block makes.
	productTile = 64
	// shortestPiece is the least of the inner axis that is worth a block of its
	// own: the partial sums then add at most an eighth to what the tile reads.
	shortestPiece = 512
)

// MatMul returns the matrix product, as NumPy's matmul does. The last two axes
// are the matrices and the others broadcast. Rank 1 is a row on the left and a
// column on the right, and that axis is dropped from the result. Integers wrap.
// Floats accumulate in T, the half types in float32, and 0×Inf is NaN. A
// long inner axis with few outputs is summed in pieces, in a fixed order.
func MatMul[T mat.Element](dst, a, b *Dense[T]) (*Dense[T], error) {
	c := begin(op.MatMul.Name)
	x, y := c.operand("a", a), c.operand("b", b)
	p := op.MatMul.Check(&c.Check, x.Kind, x.Layout, y.Layout)
	dst, out := output(c, dst, p.Shape)
	x, y = c.detach(x.with(p.A, 0), out), c.detach(y.with(p.B, 0), out)
	if c.Err == nil && out.Len() > 0 {
		out.Layout, _ = out.As(p.Full)
		c.multiply(out, x, y)
	}
	return finish(c, dst)
}

func (c *call) multiply(out, a, b view) {
	inner := a.Shape[len(a.Shape)-1]
	pieces := min(busyBlocks/productTiles(out.Shape), inner/shortestPiece)
	if pieces < 2 {
		c.multiplyPieces(out, a, b, 1)
		return
	}
	wide, whole := out.Kind.Computed(), layout.RowMajor(out.Shape)
	partial, sums := c.temporary(wide, []int{pieces, out.Len()}), c.temporary(wide, []int{1, out.Len()})
	c.multiplyPieces(partial.with(whole, 0), a, b, pieces)
	c.fold(&op.Sum, "sum", sums, partial)
	c.apply(casting(out.Kind, wide), out, term{view: sums.with(whole, 0)})
}

func productTiles(shape []int) int {
	rowAxis := len(shape) - 2
	return layout.Len(shape[:rowAxis]) * ceilDiv(shape[rowAxis], productTile) * ceilDiv(shape[rowAxis+1], productTile)
}

// multiplyPieces queues a product for each piece of the inner axis. They lie
// one after the other, from out on.
func (c *call) multiplyPieces(out, a, b view, pieces int) {
	rowAxis, inner, tiles := len(out.Shape)-2, a.Shape[len(a.Shape)-1], productTiles(out.Shape)
	p := newParams()
	for _, v := range []view{out, a, b} {
		p.words(v.Address)
		p.ints(v.Strides[len(v.Strides)-2:]...)
	}
	p.ints(out.Shape[rowAxis], out.Shape[rowAxis+1], inner, tiles, pieces, ceilDiv(inner, pieces), out.Len())
	p.nest(layout.NestOf(nil, out.Shape, 0b11<<rowAxis, &out.Layout, &a.Layout, &b.Layout).Merged(), 3)
	c.start(kernel{"matmul", "matmul"}.of(a.Kind), min(tiles*pieces, maxStridingBlocks), p)
}
