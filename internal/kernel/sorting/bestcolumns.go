package sorting

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Table is rows that lie Stride apart, which is at least Cols.
type Table[T elem.Native] struct {
	Data               []T
	Rows, Cols, Stride int
}

func (t *Table[T]) row(i int) []T { return t.Data[i*t.Stride:][:t.Cols] }

// rows returns the storage of the rows from first to before end.
func (t *Table[T]) rows(first, end int) []T { return t.Data[first*t.Stride : (end-1)*t.Stride+t.Cols] }

// A ColumnPicker is a Picker for all the columns of a table at once, whose rows it reads where they lie.
type ColumnPicker[T elem.Native] struct {
	Picker[T]
	columns ColumnSorter[T]
	// Each column has a list of the rows that reach its bound, and of their elements. The lists lie side by side, so that their ends stay in cache.
	counts            []int
	positions, listed mem.Buffer
	sample            mem.Buffer
	marks             []uint64
}

// SuitsColumnPicker reports whether so many rows are enough to repay a bound on the best k.
func SuitsColumnPicker(rows, k int) bool {
	const mostPicks, fewestRows = 32, 16 // for each row of the sample
	return k > 0 && k <= mostPicks && rows >= fewestRows*columnsPerPick*k
}

// Best sets best to the positions of the first elements of each column in turn, and picked to those elements.
// It gives up, and says so, if many columns have little but ties or NaN.
func (p *ColumnPicker[T]) Best(best []int64, picked []T, t Table[T]) bool {
	const rowsInASample, sparsest, listedPerPick = 64, 2, 6
	k := len(best) / t.Cols
	every := min(sparsest, 1+t.Rows/(columnsPerPick*k*rowsInASample))
	room := every * listedPerPick * (k + 2)
	positions, listed := take[int64](&p.positions, t.Cols*room), take[T](&p.listed, t.Cols*room)
	if !p.collect(positions, listed, &t, p.bounds(&t, k, every)) {
		return false
	}
	for j, n := range p.counts {
		own, column := best[j*k:][:k], Table[T]{listed[j:], n, 1, t.Cols}
		isListed := n >= k && n < room
		if !isListed {
			column = Table[T]{t.Data[j:], t.Rows, 1, t.Stride}
		}
		elements := take[T](&p.sample, column.Rows)
		for i := range elements {
			elements[i] = column.Data[i*column.Stride]
		}
		p.Picker.Best(own, elements)
		for i, at := range own {
			picked[j*k+i] = elements[at]
			if isListed {
				own[i] = positions[int(at)*t.Cols+j]
			}
		}
	}
	return true
}

// bounds returns, for each column, a number that k of its elements reach, unless it is not finite. It looks at one row in every few.
func (p *ColumnPicker[T]) bounds(t *Table[T], k, every int) []T {
	height := columnsPerPick * k
	sample := Table[T]{take[T](&p.sample, height*t.Cols), height, t.Cols, t.Cols}
	for i := range height {
		p.lead(sample.row(i), t.rows(i*every, t.Rows), height*every*t.Stride)
	}
	return p.columns.Sort(sample.Data, height, p.Descending)[k-1]
}

// collect fills the lists. It reports whether nearly all are of use.
func (p *ColumnPicker[T]) collect(positions []int64, listed []T, t *Table[T], bounds []T) bool {
	const spoiltShare = 16 // one column in so many may be
	p.counts, p.marks = mem.Zeroed(p.counts, t.Cols), mem.Zeroed(p.marks, layout.CeilDiv(t.Cols, 64))
	marks, room, spoilt := p.marks, len(listed)/t.Cols, 0
	for _, bound := range bounds {
		if isFinite := bound-bound == 0; !isFinite {
			spoilt++
		}
	}
	atMost := logic.LessEqual.For(elem.KindOf[T]())
	best := take[T](&p.sample, t.Cols)
	lesser, greater := best, bounds
	if p.Descending {
		lesser, greater = bounds, best
	}
	// A few rows are all looked at where their best reaches the bound.
	for first := 0; first < t.Rows && spoilt <= t.Cols/spoiltShare; first += kernel.RowsTogether {
		end := min(t.Rows, first+kernel.RowsTogether)
		p.lead(best, t.rows(first, end), t.Stride)
		atMost.Run(mem.Cast[byte](marks), mem.Cast[byte](lesser), mem.Cast[byte](greater), nil, t.Cols)
		for w, word := range marks {
			for ; word != 0; word &= word - 1 {
				j := 64*w + bits.TrailingZeros64(word)
				column, n := t.Data[first*t.Stride+j:], p.counts[j]
				for rows := reachingRows(column, t.Stride, end-first, bounds[j], p.Descending); rows != 0 && n < room; rows &= rows - 1 {
					i := bits.TrailingZeros64(rows)
					positions[n*t.Cols+j], listed[n*t.Cols+j] = int64(first+i), column[i*t.Stride]
					n++
					spoilt += int(kernel.BitOf(n == room)) // a list that fills its room is of no use
				}
				p.counts[j] = n
			}
		}
	}
	return spoilt <= t.Cols/spoiltShare
}

// reachingRows marks those of a few rows that reach a bound, with no branch on them. Within its caller it would lack registers.
//
//go:noinline
func reachingRows[T elem.Native](column []T, stride, rows int, bound T, descends bool) (marks uint64) {
	at := (rows - 1) * stride
	for ; descends && at >= 0; at -= stride {
		marks += marks + kernel.BitOf(column[at] >= bound)
	}
	for ; at >= 0; at -= stride {
		marks += marks + kernel.BitOf(column[at] <= bound)
	}
	return marks
}
