package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A task is one block of the product. Its packed part of a stays in the
// second-level cache, and a panel of b in the first.
const (
	blockRows  = 96
	blockCols  = 256
	blockDepth = 256
	// thinProduct is the area up to which padding to a kernel's block costs more than it saves.
	thinProduct = 16
)

// MatMul sets dst to the product of a and b. All have the same kind and at
// least two axes, and the leading ones broadcast.
func MatMul(dst, a, b View) {
	if dst.Len() == 0 {
		return
	}
	a.Detach(&dst)
	b.Detach(&dst)
	rank := len(dst.Shape)
	batches := layout.NestOf(nil, dst.Shape, 3<<(rank-2), &dst.Layout, &a.Layout, &b.Layout).Merged()
	p := product{dst.Kind, gemm.Kernels[dst.Kind][isa.Active], a.Shape[len(a.Shape)-1]}
	rows, cols := dst.Shape[rank-2], dst.Shape[rank-1]
	down, across := ceilDiv(rows, blockRows), ceilDiv(cols, blockCols)
	blocks := batches.Len() * down * across
	workers := parallel.Workers(int64(dst.Len()) * int64(min(p.depth, 1<<20)+8))
	each := ceilDiv(blocks, workers*tasksPerWorker)
	division{workers, ceilDiv(blocks, each), each, blocks}.run(func(w *workspace, _, lo, hi int) {
		for block := lo; block < hi; block++ {
			at := batches.Move(layout.Offsets{}, block/(down*across))
			i, j := block/across%down*blockRows, block%across*blockCols
			p.block(w, matrixOf(&dst, at[0]).From(i, j), matrixOf(&a, at[1]).From(i, 0), matrixOf(&b, at[2]).From(0, j),
				min(blockRows, rows-i), min(blockCols, cols-j))
		}
	})
}

func matrixOf(v *View, at int) kernel.Plane {
	strides := v.Strides[len(v.Strides)-2:]
	return kernel.Plane{Data: v.Data, At: at, Row: strides[0], Col: strides[1]}
}

type product struct {
	kind elem.Kind
	gemm.Kernel
	depth int
}

func (p *product) block(w *workspace, dst, a, b kernel.Plane, rows, cols int) {
	k, height, width := p.kind, rows, cols
	isThin := min(rows, cols) == 1 || rows*cols <= thinProduct
	if !isThin {
		height, width = ceilDiv(rows, p.Rows)*p.Rows, ceilDiv(cols, p.Cols)*p.Cols
	}
	sums := w.buffers[0].Take(k.Bytes(height * width))
	if clear(sums); isThin {
		gemm.Thin[k](sums, a, b, rows, cols, p.depth)
	}
	for done := 0; !isThin && done < p.depth; done += blockDepth {
		depth := min(blockDepth, p.depth-done)
		left, right := w.buffers[1].Take(k.Bytes(height*depth)), w.buffers[2].Take(k.Bytes(width*depth))
		pack(k, left, a.From(0, done).T(), depth, rows, p.Rows)
		pack(k, right, b.From(done, 0), depth, cols, p.Cols)
		for j := 0; j < cols; j += p.Cols {
			for i := 0; i < rows; i += p.Rows {
				p.Run(sums[k.Bytes(i*width+j):], left[k.Bytes(i*depth):], right[k.Bytes(j*depth):], depth, width)
			}
		}
	}
	move.Block(k, dst, kernel.Plane{Data: sums, Row: width, Col: 1}, rows, cols)
}

// pack copies src to panels of the given width. What pads the last only
// reaches sums that are thrown away.
func pack(k elem.Kind, panels []byte, src kernel.Plane, depth, cols, width int) {
	for j := 0; j < cols; j += width {
		move.Block(k, kernel.Plane{Data: panels, At: j * depth, Row: width, Col: 1}, src.From(0, j), depth, min(width, cols-j))
	}
}
