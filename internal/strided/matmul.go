package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

const (
	// A task is one block of the product, large enough to repay its packing.
	blockRows, blockCols = 504, 512
	// blockDepth keeps a panel of b in the first-level cache, and packedRows of
	// a, a multiple of every kernel's, in the second.
	blockDepth, packedRows = 256, 72
	// thinProduct is the area up to which padding to a kernel's block costs more than it saves.
	thinProduct = 16
)

// MatMul sets dst to the product of a and b. All have the same kind and at
// least two axes, and the leading ones broadcast. Each element is added up in
// the same order however the blocks are cut.
func MatMul(dst, a, b View) {
	if dst.Len() == 0 {
		return
	}
	a.Detach(&dst)
	b.Detach(&dst)
	rank, k := len(dst.Shape), dst.Kind.Computed()
	batches := layout.NestOf(nil, dst.Shape, 3<<(rank-2), &dst.Layout, &a.Layout, &b.Layout).Merged()
	rows, cols := dst.Shape[rank-2], dst.Shape[rank-1]
	p := product{dst.Kind, k, gemm.Kernels[k][isa.Active], a.Shape[len(a.Shape)-1], false}
	p.isThin = dst.Kind == k && (min(rows, cols) == 1 || rows*cols <= thinProduct)

	workers := parallel.Workers(int64(dst.Len()) * int64(min(p.depth, 1<<20)+8))
	down, across := ceilDiv(rows, blockRows), ceilDiv(cols, blockCols)
	for batches.Len()*down*across < workers {
		if rows/down > cols/across {
			down++
		} else {
			across++
		}
	}
	height, width := roundUp(ceilDiv(rows, down), p.Rows), roundUp(ceilDiv(cols, across), p.Cols)
	down, across = ceilDiv(rows, height), ceilDiv(cols, width)
	blocks := batches.Len() * down * across
	each := ceilDiv(blocks, workers*tasksPerWorker)
	division{workers, ceilDiv(blocks, each), each, blocks}.run(func(w *workspace, _, lo, hi int) {
		for block := lo; block < hi; block++ {
			at := batches.Move(layout.Offsets{}, block/(down*across))
			i, j := block/across%down*height, block%across*width
			p.block(w, matrixOf(&dst, at[0]).From(i, j), matrixOf(&a, at[1]).From(i, 0), matrixOf(&b, at[2]).From(0, j),
				min(height, rows-i), min(width, cols-j))
		}
	})
}

func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }

func matrixOf(v *View, at int) kernel.Plane {
	strides := v.Strides[len(v.Strides)-2:]
	return kernel.Plane{Data: v.Data, At: at, Row: strides[0], Col: strides[1]}
}

type product struct {
	stored, computed elem.Kind
	gemm.Kernel
	depth  int
	isThin bool
}

func (p *product) block(w *workspace, dst, a, b kernel.Plane, rows, cols int) {
	k, height, width := p.computed, rows, cols
	if !p.isThin {
		height, width = roundUp(rows, p.Rows), roundUp(cols, p.Cols)
	}
	sums := w.buffers[0].Take(k.Bytes(height * width))
	if clear(sums); p.isThin {
		gemm.Thin[k](sums, a, b, rows, cols, p.depth)
	}
	for done := 0; !p.isThin && done < p.depth; done += blockDepth {
		depth := min(blockDepth, p.depth-done)
		right := p.pack(w.buffers[1:3], b.From(done, 0), depth, cols, p.Cols)
		for top := 0; top < rows; top += packedRows {
			some := min(packedRows, rows-top)
			left := p.pack(w.buffers[3:5], a.From(top, done).T(), depth, some, p.Rows)
			for j := 0; j < cols; j += p.Cols {
				for i := 0; i < some; i += p.Rows {
					p.Run(sums[k.Bytes((top+i)*width+j):], left[k.Bytes(i*depth):], right[k.Bytes(j*depth):], depth, width)
				}
			}
		}
	}
	if p.stored != k {
		narrow := w.buffers[1].Take(p.stored.Bytes(rows * width))
		cast.To[p.stored][k].Run(narrow, sums, nil, nil, rows*width)
		sums = narrow
	}
	move.Block(p.stored, dst, kernel.Plane{Data: sums, Row: width, Col: 1}, rows, cols)
}

// pack copies src to panels of the given width, in the computed kind.
func (p *product) pack(buffers []mem.Buffer, src kernel.Plane, depth, cols, width int) []byte {
	n := depth * roundUp(cols, width)
	panels := buffers[0].Take(p.stored.Bytes(n))
	// The padding only reaches sums that are thrown away, but junk may be slow to multiply.
	clear(panels[p.stored.Bytes(cols/width*width*depth):])
	for j := 0; j < cols; j += width {
		move.Block(p.stored, kernel.Plane{Data: panels, At: j * depth, Row: width, Col: 1}, src.From(0, j), depth, min(width, cols-j))
	}
	if p.stored == p.computed {
		return panels
	}
	wide := buffers[1].Take(p.computed.Bytes(n))
	cast.To[p.computed][p.stored].Run(wide, panels, nil, nil, n)
	return wide
}
