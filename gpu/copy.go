package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Copy copies a to dst. Unlike any other operation, it broadcasts to dst's shape.
func Copy[T mat.Element](dst, a *Dense[T]) (*Dense[T], error) {
	c := begin(op.Copy.Name)
	x := c.operand("a", a)
	return copyTo(c, dst, x, op.Copy.Check(&c.Check, x.Kind, x.Shape, c.optional("dst", dst).Shape))
}

// Clone returns a row-major copy of a on the same device.
func (a *Dense[T]) Clone() (*Dense[T], error) { return cloneOf(a) }

// Clone returns a copy of m on the same device.
func (m *Mask) Clone() (*Mask, error) { return cloneOf(m) }

func cloneOf[D any, P pointer[D]](a P) (P, error) {
	c := begin("Clone")
	x := c.operand("the array", a)
	return copyTo[D, P](c, nil, x, x.Shape)
}

// copyTo ends an operation whose result is src, broadcast to shape.
func copyTo[D any, P pointer[D]](c *call, dst P, src view, shape []int) (P, error) {
	dst, out := output(c, dst, shape)
	c.copy(out, src)
	return finish(c, dst)
}

// copy queues the copying of src, broadcast to dst's shape, to dst. They have
// one kind, and may overlap. A mask that is dst is row-major.
func (c *call) copy(dst, src view) {
	if c.Err != nil || dst.Len() == 0 {
		return
	}
	if dst.Kind == elem.Bit {
		c.combine(firstAlone, dst, term{view: src}, term{})
		return
	}
	if dst.is(src) {
		return
	}
	src = c.detach(src, dst)
	if c.Err != nil {
		return
	}
	if dst.Len() == src.Len() && dst.IsContiguous() && src.IsContiguous() {
		c.copyBytes(dst.Address, src.Address, dst.bytes())
		return
	}
	s := inStorageOrder(packWidth(dst.Kind), term{view: dst}, term{view: src})
	column := slices.IndexFunc(s.rows, func(l layout.Loop) bool { return l.Stride[1] == 1 && l.Len >= transposeFrom })
	if column >= 0 && s.row.Stride[0] == 1 && s.row.Stride[1] > 1 && s.row.Len >= transposeFrom {
		c.transpose(s, column)
	} else {
		c.run(kernel{"move", "copy"}.moving(dst.Kind), s)
	}
}

// transposeFrom is the least side worth turning in shared memory: half a tile's.
const transposeFrom = warpThreads / 2

// transpose queues a copy whose source is contiguous along one of s.rows.
func (c *call) transpose(s mapLoop, column int) {
	matrices, down := s.rows.Without(column)
	tiles := matrices.Len() * ceilDiv(down.Len, warpThreads) * ceilDiv(s.row.Len, warpThreads)
	p := newParams()
	p.words(s.terms[0].Address, s.terms[1].Address)
	p.ints(down.Len, s.row.Len, down.Stride[0], s.row.Stride[1], tiles)
	p.nest(matrices, len(s.terms))
	c.start(kernel{"move", "transpose"}.moving(s.terms[0].Kind), min(tiles, maxStridingBlocks), p)
}
