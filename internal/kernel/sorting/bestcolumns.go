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
	// Each column has a list of the rows that reach its bound, and of their elements.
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
		own, elements := best[j*k:][:k], listed[j*room:][:n]
		isListed := n >= k && n < room
		if !isListed {
			elements = take[T](&p.sample, t.Rows)
			for i := range elements {
				elements[i] = t.Data[i*t.Stride+j]
			}
		}
		p.Picker.Best(own, elements)
		for i, at := range own {
			picked[j*k+i] = elements[at]
			if isListed {
				own[i] = positions[j*room+int(at)]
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
				before := p.counts[j]
				p.counts[j] = p.list(positions[j*room:][:room], listed[j*room:][:room], before, t.Data[j:], t.Stride, first, end, bounds[j])
				if before < room && p.counts[j] >= room {
					spoilt++
				}
			}
		}
	}
	return spoilt <= t.Cols/spoiltShare
}

// list adds the rows of a column, from first to before end, that reach its bound to a list of n, and returns its new length.
// It writes each at the list's end and takes no branch on it, so a list that fills its room is of no use.
func (p *ColumnPicker[T]) list(positions []int64, listed []T, n int, column []T, stride, first, end int, bound T) int {
	for i := first; i < end && n < len(listed); i++ {
		x := column[i*stride]
		positions[n], listed[n] = int64(i), x
		if p.Descending {
			n += int(kernel.BitOf(x >= bound))
		} else {
			n += int(kernel.BitOf(x <= bound))
		}
	}
	return n
}
