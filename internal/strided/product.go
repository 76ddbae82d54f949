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
	// packedRows of a, a multiple of every kernel's, stay in the second-level cache.
	packedRows = 72
	// fewRows is the height up to which single rows beat a padded block.
	fewRows = 5
)

// A product multiplies blocks of matrices, for MatMul and Conv1D. Of a
// workspace's buffers it uses 0 for the sums, 1 and 2 for b, and 3 for a.
type product struct {
	stored, computed elem.Kind
	gemm.Kernel
	depth int
}

func newProduct(k elem.Kind, rows, depth int) product {
	table := &gemm.Block
	if rows <= fewRows {
		table = &gemm.Row
	}
	return product{stored: k, computed: k.Computed(), Kernel: table[k.Computed()][isa.Active], depth: depth}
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

// sums returns zeros for a result, padded to whole blocks of the kernel.
func (p *product) sums(w *workspace, rows, cols int) kernel.Plane {
	width := roundUp(cols, p.Cols)
	data := w.buffers[0].Take(p.computed.Bytes(roundUp(rows, p.Rows) * width))
	clear(data)
	return kernel.Plane{Data: data, Row: width, Col: 1}
}

// multiply adds the product of a and b to sums.
func (p *product) multiply(w *workspace, sums, a kernel.Plane, b panels, rows, cols, depth int) {
	k := p.computed
	for top := 0; top < rows; top += packedRows {
		some := min(packedRows, rows-top)
		left := p.packLeft(w, a.From(top, 0), some, depth)
		for j := 0; j < cols; j += p.Cols {
			right, corner := b.data[k.Bytes(j*b.col):][:k.Bytes((depth-1)*b.row+p.Cols)], sums.From(top, j).At
			for i := 0; i < some; i += p.Rows {
				p.Run(sums.Data[k.Bytes(corner+i*sums.Row):], left[k.Bytes(i*gemm.Pitch):], right, depth, sums.Row, b.row)
			}
		}
	}
}

// packLeft copies rows of a as the kernel reads them, and pads them to its height.
func (p *product) packLeft(w *workspace, a kernel.Plane, rows, depth int) []byte {
	k, height := p.computed, roundUp(rows, p.Rows)
	if p.stored != k {
		a = p.rowsOf(&w.stages[2], a, rows, depth)
	}
	left := w.buffers[3].Take(k.Bytes(height * gemm.Pitch))
	move.Block(k, kernel.Plane{Data: left, Row: gemm.Pitch, Col: 1}, a, rows, depth)
	for i := rows; i < height; i++ {
		clear(left[k.Bytes(i*gemm.Pitch):][:k.Bytes(depth)])
	}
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
