package sorting

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Table is rows that lie Stride apart.
type Table[T elem.Native] struct {
	Data               []T
	Rows, Cols, Stride int
}

func (t *Table[T]) row(i int) []T { return t.Data[i*t.Stride:][:t.Cols] }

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
	const rowsInASample, sparsest, listedPerPick = 64, 3, 6
	k := len(best) / t.Cols
	every := min(sparsest, 1+t.Rows/(columnsPerPick*k*rowsInASample))
	room := every * listedPerPick * (k + 2)
	positions, listed := take[int64](&p.positions, t.Cols*room), take[T](&p.listed, t.Cols*room)
	if !p.collect(positions, listed, &t, p.bounds(&t, k, every)) {
		return false
	}
	for j, n := range p.counts {
		own, elements := best[j*k:][:k], listed[j*room:][:min(n, room)]
		isListed := n >= k && n <= room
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

// bounds returns, for each column, NaN or a number that k of its elements reach. It looks at one row in every few.
func (p *ColumnPicker[T]) bounds(t *Table[T], k, every int) []T {
	height := columnsPerPick * k
	sample := Table[T]{take[T](&p.sample, height*t.Cols), height, t.Cols, t.Cols}
	for i := range layout.CeilDiv(t.Rows, every) {
		if i < height {
			copy(sample.row(i), t.row(i*every))
		} else {
			fold(&p.first, sample.row(i%height), t.row(i*every))
		}
	}
	return p.columns.Sort(sample.Data, height, p.Descending)[k-1]
}

// collect fills the lists, and counts on past their ends. It reports whether nearly all are of use.
func (p *ColumnPicker[T]) collect(positions []int64, listed []T, t *Table[T], bounds []T) bool {
	const spoiltShare = 16 // one column in so many may be
	p.counts, p.marks = mem.Zeroed(p.counts, t.Cols), mem.Zeroed(p.marks, layout.CeilDiv(t.Cols, 64))
	marks, room, spoilt := p.marks, len(listed)/t.Cols, 0
	for _, bound := range bounds {
		if bound != bound {
			spoilt++
		}
	}
	atMost := logic.LessEqual.For(elem.KindOf[T]())
	for i := 0; i < t.Rows && spoilt <= t.Cols/spoiltShare; i++ {
		row := t.row(i)
		lesser, greater := row, bounds
		if p.Descending {
			lesser, greater = bounds, row
		}
		atMost.Run(mem.Cast[byte](marks), mem.Cast[byte](lesser), mem.Cast[byte](greater), nil, t.Cols)
		for w, word := range marks {
			for ; word != 0; word &= word - 1 {
				j := 64*w + bits.TrailingZeros64(word)
				if n := p.counts[j]; n < room {
					positions[j*room+n], listed[j*room+n] = int64(i), row[j]
				} else if n == room {
					spoilt++
				}
				p.counts[j]++
			}
		}
	}
	return spoilt <= t.Cols/spoiltShare
}
