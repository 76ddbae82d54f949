package grouping

import (
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/bins"
	"github.com/cumulus/cumulus/internal/mem"
)

const (
	// mostRows is how many addRows takes at once.
	mostRows = 1 << 12
	// rowsPerGroup repay sorting the rows, so that each group's can be read side by side.
	rowsPerGroup = 4
	// shortestJoined is the length of a row that repays looking for others of its group.
	shortestJoined = 128
)

// A rowAdder is the scratch of addRows.
type rowAdder struct {
	turns  []int64 // the rows, by their keys
	starts []int64 // of each key's turns
	rows   [kernel.RowsTogether][]byte
}

var rowAdders mem.Pool[rowAdder]

// addsRows reports whether the statistic is a sum, of rows that are long enough to add whole.
func (w *worker) addsRows() bool {
	const longRow = 16
	return bins.IsSum(w.statistic) && w.lanes.Len >= longRow
}

// addSteps adds the strip's steps from lo to hi to sums, which has a row for each group.
func (w *worker) addSteps(sums kernel.Plane, lo, hi int) {
	rows := w.stagedRows()
	if w.isWhole() && w.Src.Kind == w.wide && w.lanes.Stride[src] == 1 && w.Src.Bands == nil {
		rows = mostRows
	}
	for ; lo < hi; lo += rows {
		end := min(lo+rows, hi)
		w.addRows(sums, w.keysOf(lo, end), w.termsOf(lo, end))
	}
}

// termsOf returns the steps from lo to hi, with zeros for what is absent.
func (w *worker) termsOf(lo, hi int) kernel.Plane {
	r := w.rect(src, lo, hi)
	if w.isWhole() {
		return w.stages[src].Rows(r)
	}
	elements := w.stages[src].Read(r)
	terms := w.slots.Take(len(elements))
	copy(terms, elements)
	w.setAbsent(mem.Cast[int64](terms), 0, elements, lo, hi)
	return r.Packed(terms)
}

// addRows adds whole rows to the sums of their groups, each group's in their order.
func (w *worker) addRows(sums kernel.Plane, keys []int64, rows kernel.Plane) {
	k, groups, width := w.wide, w.groups, w.lanes.Len
	add := arith.Add.For(k)
	sum := func(key int64) []byte { return sums.Data[8*sums.Row*int(key):][:8*width] }
	row := func(i int64) []byte { return rows.Data[8*(rows.At+int(i)*rows.Row):][:8*width] }
	if width < shortestJoined || len(keys) < rowsPerGroup*groups {
		for i, key := range keys {
			add.Run(sum(key), sum(key), row(int64(i)), nil, width)
		}
		return
	}
	a := rowAdders.Get()
	defer rowAdders.Put(a)
	a.sortByCounting(keys, groups)
	first := int64(0)
	for key, end := range a.starts[:groups] {
		for turns := range slices.Chunk(a.turns[first:end], len(a.rows)) {
			for i, turn := range turns {
				a.rows[i] = row(turn)
			}
			bins.AddRows(k, sum(int64(key)), &a.rows, len(turns))
		}
		first = end
	}
	clear(a.rows[:])
}

// sortByCounting leaves each key's start at its end.
func (a *rowAdder) sortByCounting(keys []int64, groups int) {
	a.turns, a.starts = mem.Zeroed(a.turns, len(keys)), mem.Zeroed(a.starts, groups+1)
	tally(a.starts[1:], keys)
	for key := range groups {
		a.starts[key+1] += a.starts[key]
	}
	for i, key := range keys {
		a.turns[a.starts[key]] = int64(i)
		a.starts[key]++
	}
}
