package strided

import (
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
)

const (
	// A task is one block of the product, large enough to repay its packing.
	// A block of few rows is wider, to read long runs of b.
	blockRows, blockCols, wideCols = 504, 512, 4096
	// smallProduct is the number of multiplications that take as long as packing anything.
	smallProduct = 256
	// thinProduct is the area up to which dot products beat a padded block.
	thinProduct = 16
	// rowStreams is how many rows of b are read side by side when it is not packed.
	rowStreams = 8
)

// A matMul is a batch of products, turned so that a thin one has few rows.
type matMul struct {
	product
	dst, a, b  kernel.Plane
	rows, cols int
}

// MatMul sets dst to the product of a and b. All have the same kind and at
// least two axes, and the leading ones broadcast. Each element is added up in
// the same order however the blocks are cut.
func MatMul(dst, a, b View) {
	if dst.Len() == 0 {
		return
	}
	rank, depth := len(dst.Shape), a.Shape[len(a.Shape)-1]
	if depth == 0 {
		zero := New(dst.Kind, nil)
		Copy(&dst, &zero)
		return
	}
	a.Detach(&dst)
	b.Detach(&dst)
	batches := layout.NestOf(nil, dst.Shape, 3<<(rank-2), &dst.Layout, &a.Layout, &b.Layout).Merged()
	m := matMul{dst: matrixOf(&dst, 0), a: matrixOf(&a, 0), b: matrixOf(&b, 0), rows: dst.Shape[rank-2], cols: dst.Shape[rank-1]}
	if last := len(batches) - 1; last >= 0 && batches[last].Stride == (layout.Offsets{m.rows * m.dst.Row, m.rows * m.a.Row}) {
		batches, m.rows = batches[:last], m.rows*batches[last].Len // they share b, and so are one tall matrix
	}
	if m.cols < m.rows && m.cols <= fewRows {
		m.dst, m.a, m.b, m.rows, m.cols = m.dst.T(), m.b.T(), m.a.T(), m.cols, m.rows
		for i := range batches {
			batches[i].Stride[1], batches[i].Stride[2] = batches[i].Stride[2], batches[i].Stride[1]
		}
	}
	m.product = newProduct(dst.Kind, m.rows, m.cols, depth)
	workers := m.workers(dst.Len())
	if m.rows*m.cols <= smallProduct/depth {
		m.small(batches, workers)
	} else {
		m.large(batches, workers)
	}
}

func matrixOf(v *View, at int) kernel.Plane {
	strides := v.Strides[len(v.Strides)-2:]
	return kernel.Plane{Data: v.Data, At: at, Row: strides[0], Col: strides[1]}
}

// moved returns the matrices at the given offsets.
func (m *matMul) moved(at layout.Offsets) (dst, a, b kernel.Plane) {
	dst, a, b = m.dst, m.a, m.b
	dst.At, a.At, b.At = at[0], at[1], at[2]
	return dst, a, b
}

func (m matMul) small(batches layout.Nest, workers int) {
	const together = 128 // products that stay in cache while each element of theirs is computed
	outer, inner := batches.Without(roomiest(batches, 1))
	runs := ceilDiv(inner.Len, together)
	apportion(outer.Len()*runs, workers).run(func(w *workspace, _, lo, hi int) {
		p := gemm.Batch{Next: [3]int(inner.Stride[:]), Rows: m.rows, Cols: m.cols, Depth: m.depth}
		for run := lo; run < hi; run++ {
			first := run % runs * together
			p.C, p.A, p.B = m.moved(inner.Move(outer.Move(layout.Offsets{}, run/runs), first))
			p.Count = min(together, inner.Len-first)
			if m.stored == m.computed {
				gemm.Small[m.stored](p)
			} else {
				m.smallHalves(w, p)
			}
		}
	})
}

// smallHalves multiplies widened copies of a batch.
func (m *matMul) smallHalves(w *workspace, p gemm.Batch) {
	var stored, wide [3]View
	sizes := [...][2]int{{p.Rows, p.Cols}, {p.Rows, p.Depth}, {p.Depth, p.Cols}}
	for i, plane := range [...]*kernel.Plane{&p.C, &p.A, &p.B} {
		rows, cols := sizes[i][0], sizes[i][1]
		shape, whole := []int{p.Count, rows, cols}, View{Data: plane.Data, Kind: m.stored}
		wide[i] = View{Layout: layout.RowMajor(shape), Data: w.buffers[i].Take(m.computed.Bytes(p.Count * rows * cols)), Kind: m.computed}
		stored[i] = whole.With(layout.Layout{Shape: shape, Strides: []int{p.Next[i], plane.Row, plane.Col}}, plane.At)
		if i > 0 {
			Copy(&wide[i], &stored[i])
		}
		*plane, p.Next[i] = matrixOf(&wide[i], 0), rows*cols
	}
	gemm.Small[m.computed](p)
	Copy(&stored[0], &wide[0])
}

func (m matMul) large(batches layout.Nest, workers int) {
	down, across := ceilDiv(m.rows, blockRows), ceilDiv(m.cols, blockCols)
	if m.isByRows() {
		across = ceilDiv(m.cols, wideCols)
	}
	for batches.Len()*down*across < workers {
		if m.rows/down > m.cols/across {
			down++
		} else {
			across++
		}
	}
	height, width := roundUp(ceilDiv(m.rows, down), m.Rows), roundUp(ceilDiv(m.cols, across), m.Cols)
	down, across = ceilDiv(m.rows, height), ceilDiv(m.cols, width)
	compute := m.throughPanels
	switch few := m.isByRows(); {
	case m.depth >= gemm.ShortestDot && m.rows*m.cols <= thinProduct, few && m.depth >= m.rows*gemm.ShortestDot && m.b.Row < m.b.Col:
		compute = m.throughDots
	case few && m.b.Col == 1 && m.stored == m.computed:
		compute = m.throughRows
	}
	apportion(batches.Len()*down*across, workers).run(func(w *workspace, _, lo, hi int) {
		for block := lo; block < hi; block++ {
			dst, a, b := m.moved(batches.Move(layout.Offsets{}, block/(down*across)))
			i, j := block/across%down*height, block%across*width
			rows, cols := min(height, m.rows-i), min(width, m.cols-j)
			if m.stored == m.computed && dst.Col == 1 {
				compute(w, dst.From(i, j), a.From(i, 0), b.From(0, j), rows, cols)
				continue
			}
			sums := m.sums(w, rows, cols)
			compute(w, sums, a.From(i, 0), b.From(0, j), rows, cols)
			move.Block(m.stored, dst.From(i, j), m.narrowed(w, sums, rows), rows, cols)
		}
	})
}

func (p *product) throughPanels(w *workspace, sums, a, b kernel.Plane, rows, cols int) {
	for done := 0; done < p.depth; done += gemm.MaxDepth {
		depth := min(gemm.MaxDepth, p.depth-done)
		if !p.isByRows() {
			right := panels{p.pack(w, b.From(done, 0), depth, cols, p.Cols), p.Cols, depth}
			p.multiply(w, sums, a.From(0, done), right, rows, cols, depth, done > 0)
			continue
		}
		// So few rows gain nothing from panels, or from keeping more of b.
		for j, width := 0, roundUp(2*stagedTile/depth, p.Cols); j < cols; j += width {
			some := min(width, cols-j)
			row := roundUp(some, p.Cols)
			right := panels{p.pack(w, b.From(done, j), depth, some, row), row, 1}
			p.multiply(w, sums.From(0, j), a.From(0, done), right, rows, some, depth, done > 0)
		}
	}
}

// throughRows reads b where it lies, but for the columns that do not fill the kernel.
func (p *product) throughRows(w *workspace, sums, a, b kernel.Plane, rows, cols int) {
	whole := cols / p.Cols * p.Cols
	if whole > 0 {
		for done := 0; done < p.depth; done += rowStreams {
			right := panels{b.Data[p.stored.Bytes(b.From(done, 0).At):], b.Row, 1}
			p.multiply(w, sums, a.From(0, done), right, rows, whole, min(rowStreams, p.depth-done), done > 0)
		}
	}
	p.throughPanels(w, sums.From(0, whole), a, b.From(0, whole), rows, cols-whole)
}

func (p *product) throughDots(w *workspace, sums, a, b kernel.Plane, rows, cols int) {
	depth := min(p.depth, stagedTile)
	if a.Col == 1 && b.Row == 1 && p.stored == p.computed {
		depth = min(p.depth, directTile)
	}
	width := max(thinProduct, 4*stagedTile/depth)
	for j := 0; j < cols; j += width {
		for done, some := 0, min(width, cols-j); done < p.depth; done += depth {
			n := min(depth, p.depth-done)
			left, right := p.rowsOf(&w.stages[0], a.From(0, done), rows, n), p.rowsOf(&w.stages[1], b.From(done, j).T(), some, n)
			gemm.Dots[p.computed](sums.From(0, j), left, right, rows, some, n, done > 0)
		}
	}
}
