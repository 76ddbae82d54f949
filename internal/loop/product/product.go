// Package product is the blocked matrix product, for MatMul and Conv1D.
package product

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// bandRows rows of a, a multiple of every kernel's, stay in the second-level cache.
	bandRows = 72
	// packedPitch spreads copied rows of a over the cache's sets.
	packedPitch = gemm.MaxDepth + 16
	// fewRows is the height up to which packing panels does not pay.
	fewRows = 5
	// conflictBytes is a distance between rows that puts them all into one cache set.
	conflictBytes = 4096
)

// A Scratch is one goroutine's memory for any product.
type Scratch struct {
	a, b, dst, bias tile.Stage

	sums         mem.Buffer // the result, where it cannot be written in place
	leftRows     mem.Buffer // rows of a
	panels       mem.Buffer // part of b, in its stored kind
	widePanels   mem.Buffer // the same, in the computed kind
	edge         mem.Buffer // the columns that do not fill a panel
	narrowedSums mem.Buffer
}

// Close implements loop.Scratch.
func (s *Scratch) Close() {
	for _, stage := range [...]*tile.Stage{&s.a, &s.b, &s.dst, &s.bias} {
		stage.Close()
	}
}

var scratches loop.Pool[Scratch, *Scratch]

// A product multiplies blocks of matrices.
type product struct {
	stored, computed elem.Kind
	gemm.Kernel
	depth int
}

func newProduct(k elem.Kind, rows, cols, depth int) product {
	kernelOn := gemm.ManyRows
	if rows <= fewRows {
		kernelOn = gemm.OneRow
	}
	best := kernelOn(k.Computed(), isa.Narrow())
	if cols > best.Cols { // a wider kernel would otherwise only add padding
		best = kernelOn(k.Computed(), isa.Active)
	}
	return product{stored: k, computed: k.Computed(), Kernel: best, depth: depth}
}

// workers returns how many goroutines should share a result of n elements.
func (p *product) workers(policy loop.Policy, n int) int {
	return policy.Workers(int64(n) * int64(min(p.depth, 1<<20)+8))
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
func (p *product) sums(s *Scratch, rows, cols int) kernel.Plane {
	width := layout.RoundUp(cols, p.Cols)
	return kernel.Plane{Data: s.sums.Take(p.computed.Bytes(rows * width)), Row: width, Col: 1}
}

// multiply stores the product of a and b in sums, or adds it.
func (p *product) multiply(s *Scratch, sums kernel.Plane, a array.Source, b panels, rows, cols, depth int, adds bool) {
	k, whole := p.computed, cols/p.Cols*p.Cols
	for top := 0; top < rows; top += bandRows {
		some := min(bandRows, rows-top)
		left := p.leftRows(s, a.From(top, 0), some, depth)
		run := func(out kernel.Plane, from, to int) {
			p.Run(out.Data[k.Bytes(out.At):k.Bytes(out.From(some-1, to-from).At)], left.Data,
				b.data[k.Bytes(from*b.col):k.Bytes((to-p.Cols)*b.col+(depth-1)*b.row+p.Cols)],
				some, to-from, depth, out.Row, left.Row, b.row, b.col, adds)
		}
		if whole > 0 {
			run(sums.From(top, 0), 0, whole)
		}
		if whole < cols {
			edge := kernel.Plane{Data: s.edge.Take(k.Bytes(some * p.Cols)), Row: p.Cols, Col: 1}
			if adds {
				move.Rect(k, edge, sums.From(top, whole), some, cols-whole)
			}
			run(edge, whole, whole+p.Cols)
			move.Rect(k, sums.From(top, whole), edge, some, cols-whole)
		}
	}
}

// leftRows returns rows of a as the kernel reads them: where they lie, unless
// they need converting or gathering, or would all fall into one cache set.
func (p *product) leftRows(s *Scratch, a array.Source, rows, depth int) kernel.Plane {
	k := p.computed
	if p.stored != k || a.Bands != nil || a.Col == 1 && (p.isByRows() || k.Bytes(a.Row)%conflictBytes != 0) {
		p.open(&s.a, a)
		return s.a.Rows(tile.RectOf(a.At, a.Row, a.Col, rows, depth))
	}
	left := kernel.Plane{Data: s.leftRows.Take(k.Bytes(rows * packedPitch)), Row: packedPitch, Col: 1}
	a.CopyTo(k, left, rows, depth)
	return left
}

// open has s give parts of a matrix in the computed kind.
func (p *product) open(s *tile.Stage, m array.Source) {
	s.Open(&array.View{Data: m.Data, Bands: m.Bands, Kind: p.stored}, p.computed)
}

// pack copies part of b to panels of the given width, in the computed kind.
func (p *product) pack(s *Scratch, b array.Source, depth, cols, width int) []byte {
	n := depth * layout.RoundUp(cols, width)
	packed := s.panels.Take(p.stored.Bytes(n))
	// The padding only reaches sums that are thrown away, but junk may be slow to multiply.
	clear(packed[p.stored.Bytes(cols/width*width*depth):])
	for j := 0; j < cols; j += width {
		panel := b.From(0, j)
		panel.CopyTo(p.stored, kernel.Plane{Data: packed, At: j * depth, Row: width, Col: 1}, depth, min(width, cols-j))
	}
	return tile.Recast(&s.widePanels, p.computed, p.stored, packed, n)
}

// narrowed returns sums in the stored kind.
func (p *product) narrowed(s *Scratch, sums kernel.Plane, rows int) kernel.Plane {
	sums.Data = tile.Recast(&s.narrowedSums, p.stored, p.computed, sums.Data, rows*sums.Row)
	return sums
}
