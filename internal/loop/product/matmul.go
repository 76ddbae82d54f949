package product

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
)

const (
	// A task is one block of the product, large enough to repay its packing.
	// A block of few rows is wider, to read long runs of b.
	blockRows, blockCols, wideCols = 504, 512, 4096
	// smallProduct is the number of multiplications that take as long as packing anything.
	smallProduct = 256
	// thinProduct is the area up to which dot products beat a padded block.
	thinProduct = 16
	// rowsAtOnce is how many rows of b are read side by side when it is not packed.
	rowsAtOnce = 8
)

// A Loop is a prepared batch of matrix products; see package loop.
type Loop struct {
	product
	batches    layout.Nest // over dst, a and b
	rows, cols int
	// isTurned says that the transposes are multiplied, in the other order, so
	// that a thin product has few rows.
	isTurned bool
	workers  int
}

// matrices are the operands of one product.
type matrices struct {
	dst  kernel.Plane
	a, b array.Source
}

// MatMul sets dst to the product of a and b, which may overlap it.
func MatMul(dst, a, b array.View) {
	switch {
	case dst.Len() == 0:
	case a.Len() == 0:
		elementwise.Fill(&dst, elem.Int(0))
	default:
		elementwise.Detach(&a, &dst)
		elementwise.Detach(&b, &dst)
		var l Loop
		l.Prepare(loop.Policy{}, &dst, &a, &b)
		l.Run(nil, &dst, &a, &b)
	}
}

// Prepare plans the product of operands like these. All have elements of one
// kind and at least two axes, and the leading ones broadcast. Each element is
// added up in the same order however the blocks are cut.
func (l *Loop) Prepare(p loop.Policy, dst, a, b *array.View) {
	rank := len(dst.Shape)
	l.rows, l.cols = dst.Shape[rank-2], dst.Shape[rank-1]
	l.batches = layout.NestOf(nil, dst.Shape, 0b11<<(rank-2), &dst.Layout, &a.Layout, &b.Layout).Merged()
	// Products that share b, and whose rows follow one another, are one tall matrix.
	tall := layout.Offsets{l.rows * dst.Matrix(0).Row, l.rows * a.Matrix(0).Row}
	if last := len(l.batches) - 1; last >= 0 && l.batches[last].Stride == tall {
		l.batches, l.rows = l.batches[:last], l.rows*l.batches[last].Len
	}
	l.isTurned = l.cols < l.rows && l.cols <= fewRows
	if l.isTurned {
		l.rows, l.cols = l.cols, l.rows
		for i := range l.batches {
			stride := &l.batches[i].Stride
			stride[1], stride[2] = stride[2], stride[1]
		}
	}
	l.product = newProduct(dst.Kind, l.rows, l.cols, a.Shape[len(a.Shape)-1])
	l.workers = l.product.workers(p, dst.Len())
}

// Run carries l out on operands with the layouts and kinds that it was prepared
// for. The inputs are apart from dst. Own may be nil.
func (l *Loop) Run(own *Scratch, dst, a, b *array.View) {
	m := matrices{dst.Matrix(0).Plane, a.Matrix(0), b.Matrix(0)}
	if l.isTurned {
		m = matrices{m.dst.T(), m.b.T(), m.a.T()}
	}
	if l.rows*l.cols <= smallProduct/l.depth && a.Bands == nil && b.Bands == nil {
		l.small(own, m)
	} else {
		l.large(own, m)
	}
}

// moved returns the matrices at the given offsets.
func (m matrices) moved(at layout.Offsets) matrices {
	m.dst.At, m.a.At, m.b.At = m.dst.At+at[0], m.a.At+at[1], m.b.At+at[2]
	return m
}

func (l Loop) small(own *Scratch, first matrices) {
	const together = 128 // products that stay in cache while each element of theirs is computed
	outer, inner := slices.Clone(l.batches).Without(l.batches.Roomiest(1))
	runs := layout.CeilDiv(inner.Len, together)
	scratches.Run(loop.Apportion(outer.Len()*runs, l.workers), own, func(s *Scratch, _, lo, hi int) {
		p := gemm.Batch{Next: [3]int(inner.Stride[:]), Rows: l.rows, Cols: l.cols, Depth: l.depth}
		for run := lo; run < hi; run++ {
			start := run % runs * together
			m := first.moved(inner.Move(outer.Move(layout.Offsets{}, run/runs), start))
			p.C, p.A, p.B, p.Count = m.dst, m.a.Plane, m.b.Plane, min(together, inner.Len-start)
			if l.stored == l.computed {
				gemm.Small[l.stored](p)
			} else {
				l.smallHalves(s, p)
			}
		}
	})
}

// smallHalves multiplies widened copies of a batch.
func (p product) smallHalves(s *Scratch, batch gemm.Batch) {
	var stored, wide [3]array.View
	sizes := [...][2]int{{batch.Rows, batch.Cols}, {batch.Rows, batch.Depth}, {batch.Depth, batch.Cols}}
	rooms := [...]*mem.Buffer{&s.sums, &s.leftRows, &s.widePanels}
	for i, plane := range [...]*kernel.Plane{&batch.C, &batch.A, &batch.B} {
		rows, cols := sizes[i][0], sizes[i][1]
		shape, whole := []int{batch.Count, rows, cols}, array.View{Data: plane.Data, Kind: p.stored}
		wide[i] = array.View{Layout: layout.RowMajor(shape), Data: rooms[i].Take(p.computed.Bytes(batch.Count * rows * cols)), Kind: p.computed}
		stored[i] = whole.With(layout.Layout{Shape: shape, Strides: []int{batch.Next[i], plane.Row, plane.Col}}, plane.At)
		if i > 0 {
			elementwise.Copy(&wide[i], &stored[i])
		}
		*plane, batch.Next[i] = wide[i].Matrix(0).Plane, rows*cols
	}
	gemm.Small[p.computed](batch)
	elementwise.Copy(&stored[0], &wide[0])
}

func (l Loop) large(own *Scratch, first matrices) {
	down, across := layout.CeilDiv(l.rows, blockRows), layout.CeilDiv(l.cols, blockCols)
	if l.isByRows() {
		across = layout.CeilDiv(l.cols, wideCols)
	}
	// A few blocks that the workers cannot share evenly would leave some idle.
	for n := l.batches.Len() * down * across; n%l.workers != 0 && n < loop.TasksPerWorker*l.workers; n = l.batches.Len() * down * across {
		if l.rows/down > l.cols/across {
			down++
		} else {
			across++
		}
	}
	height, width := layout.RoundUp(layout.CeilDiv(l.rows, down), l.Rows), layout.RoundUp(layout.CeilDiv(l.cols, across), l.Cols)
	down, across = layout.CeilDiv(l.rows, height), layout.CeilDiv(l.cols, width)
	compute := l.method(first.b)
	scratches.Run(loop.Apportion(l.batches.Len()*down*across, l.workers), own, func(s *Scratch, _, lo, hi int) {
		for block := lo; block < hi; block++ {
			m := first.moved(l.batches.Move(layout.Offsets{}, block/(down*across)))
			i, j := block/across%down*height, block%across*width
			rows, cols := min(height, l.rows-i), min(width, l.cols-j)
			if l.stored == l.computed && m.dst.Col == 1 {
				compute(&l.product, s, m.dst.From(i, j), m.a.From(i, 0), m.b.From(0, j), rows, cols)
				continue
			}
			sums := l.sums(s, rows, cols)
			compute(&l.product, s, sums, m.a.From(i, 0), m.b.From(0, j), rows, cols)
			move.Rect(l.stored, m.dst.From(i, j), l.narrowed(s, sums, rows), rows, cols)
		}
	})
}

// method returns the way to multiply a block, which depends on how b is best read.
func (l *Loop) method(b array.Source) func(p *product, s *Scratch, sums kernel.Plane, a, b array.Source, rows, cols int) {
	isThin := l.depth >= gemm.ShortestDot && l.rows*l.cols <= thinProduct
	hasLongColumns := l.isByRows() && l.depth >= l.rows*gemm.ShortestDot && b.Row < b.Col
	switch {
	case isThin || hasLongColumns:
		return (*product).throughDots
	case l.isByRows() && b.Col == 1 && b.Bands == nil && l.stored == l.computed:
		return (*product).throughRows
	}
	return (*product).throughPanels
}
