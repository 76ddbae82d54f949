package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/parallel"
)

const (
	// bandRows rows of a, a multiple of every kernel's, stay in the second-level cache.
	bandRows = 72
	// packedPitch spreads copied rows of a over the cache's sets.
	packedPitch = gemm.MaxDepth + 16
	// fewRows is the height up to which packing panels does not pay.
	fewRows = 5
)

// A product multiplies blocks of matrices, for MatMul and Conv1D. Of a
// workspace's buffers it uses 0 for the sums, 1 and 2 for b, 3 for a, and 4 for
// the columns that do not fill a panel.
type product struct {
	stored, computed elem.Kind
	gemm.Kernel
	depth int
}

func newProduct(k elem.Kind, rows, cols, depth int) product {
	table := &gemm.Block
	if rows <= fewRows {
		table = &gemm.Row
	}
	kernels := &table[k.Computed()]
	best := kernels[isa.Narrow()]
	if cols > best.Cols { // a wider kernel would otherwise only add padding
		best = kernels[isa.Active]
	}
	return product{stored: k, computed: k.Computed(), Kernel: best, depth: depth}
}

// workers returns how many goroutines should share a result of n elements.
func (p *product) workers(n int) int {
	return parallel.Workers(int64(n) * int64(min(p.depth, 1<<20)+8))
}

// isByRows reports whether the kernel takes one row at a time.
func (p *product) isByRows() bool { return p.Rows == 1 }

// panels is a right-hand matrix as the kernel reads it. The panel that starts
// at column j starts at element j*col, and its rows are row apart.
type panels struct {
	data     []byte
	row, col int
}

// sums returns room for a result, padded to whole panels of the kernel.
func (p *product) sums(w *workspace, rows, cols int) kernel.Plane {
	width := roundUp(cols, p.Cols)
	return kernel.Plane{Data: w.buffers[0].Take(p.computed.Bytes(rows * width)), Row: width, Col: 1}
}

// multiply stores the product of a and b in sums, or adds it.
func (p *product) multiply(w *workspace, sums, a kernel.Plane, b panels, rows, cols, depth int, adds bool) {
	k, whole := p.computed, cols/p.Cols*p.Cols
	for top := 0; top < rows; top += bandRows {
		some := min(bandRows, rows-top)
		left := p.leftRows(w, a.From(top, 0), some, depth)
		run := func(out kernel.Plane, from, to int) {
			p.Run(out.Data[k.Bytes(out.At):k.Bytes(out.From(some-1, to-from).At)], left.Data,
				b.data[k.Bytes(from*b.col):k.Bytes((to-p.Cols)*b.col+(depth-1)*b.row+p.Cols)],
				some, to-from, depth, out.Row, left.Row, b.row, b.col, adds)
		}
		if whole > 0 {
			run(sums.From(top, 0), 0, whole)
		}
		if whole < cols {
			edge := kernel.Plane{Data: w.buffers[4].Take(k.Bytes(some * p.Cols)), Row: p.Cols, Col: 1}
			if adds {
				move.Block(k, edge, sums.From(top, whole), some, cols-whole)
			}
			run(edge, whole, whole+p.Cols)
			move.Block(k, sums.From(top, whole), edge, some, cols-whole)
		}
	}
}

// leftRows returns rows of a as the kernel reads them: where they lie, unless
// they need converting or gathering, or would all fall into one cache set.
func (p *product) leftRows(w *workspace, a kernel.Plane, rows, depth int) kernel.Plane {
	k := p.computed
	if p.stored != k || a.Col == 1 && (p.isByRows() || k.Bytes(a.Row)%page != 0) {
		return p.rowsOf(&w.stages[2], a, rows, depth)
	}
	left := kernel.Plane{Data: w.buffers[3].Take(k.Bytes(rows * packedPitch)), Row: packedPitch, Col: 1}
	move.Block(k, left, a, rows, depth)
	return left
}

// rowsOf returns part of a matrix in the computed kind, with its columns neighbours.
func (p *product) rowsOf(s *stage, m kernel.Plane, rows, cols int) kernel.Plane {
	s.open(&View{Data: m.Data, Kind: p.stored}, p.computed)
	return s.rows(rectangle(m.At, m.Row, m.Col, rows, cols))
}

// pack copies part of b to panels of the given width, in the computed kind.
func (p *product) pack(w *workspace, b kernel.Plane, depth, cols, width int) []byte {
	n := depth * roundUp(cols, width)
	packed := w.buffers[1].Take(p.stored.Bytes(n))
	// The padding only reaches sums that are thrown away, but junk may be slow to multiply.
	clear(packed[p.stored.Bytes(cols/width*width*depth):])
	for j := 0; j < cols; j += width {
		move.Block(p.stored, kernel.Plane{Data: packed, At: j * depth, Row: width, Col: 1}, b.From(0, j), depth, min(width, cols-j))
	}
	return recast(&w.buffers[2], p.computed, p.stored, packed, n)
}

// narrowed returns sums in the stored kind.
func (p *product) narrowed(w *workspace, sums kernel.Plane, rows int) kernel.Plane {
	sums.Data = recast(&w.buffers[1], p.stored, p.computed, sums.Data, rows*sums.Row)
	return sums
}
