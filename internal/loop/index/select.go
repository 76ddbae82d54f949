package index

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// A selection is what the goroutines of one Select share.
type selection struct {
	a, m   array.View
	grid   tile.Grid
	starts []int
	result []byte
}

// Select returns, in row-major order, the elements of a that m marks. The
// mask broadcasts to a.
func Select(c *layout.Check, a, m array.View) array.View {
	if a.Len() == 0 {
		return array.New(a.Kind, []int{0})
	}
	sel, d := &selection{a: a, m: m}, loop.Policy{}.Divide(a.Len(), 2*a.Kind.Bits())
	sel.grid.Plan(a.Shape, tile.RowMajor, 8*tile.Staged, &sel.a.Layout, &sel.m.Layout)
	sel.starts = scratches.Starts(d, sel.count)
	shape := sel.starts[d.Tasks:]
	array.CheckRoom(c, shape, a.Kind)
	if c.Err != nil {
		return array.View{}
	}
	result := array.New(a.Kind, shape)
	sel.result = result.Data
	scratches.Run(d, nil, sel.keep)
	return result
}

func (sel *selection) marksOf(s *Scratch, t *tile.Tile) []uint64 {
	s.marks.Open(&sel.m, elem.Bit)
	return mem.Cast[uint64](s.marks.Read(t.Rect(1)))
}

func (sel *selection) count(s *Scratch, lo, hi int) (count int) {
	for t := range sel.grid.Tiles(lo, hi) {
		count += logic.Count(sel.marksOf(s, t), 0, t.Len())
	}
	return count
}

func (sel *selection) keep(s *Scratch, task, lo, hi int) {
	k, in := sel.a.Kind, &s.src
	room := sel.result[k.Bytes(sel.starts[task]):k.Bytes(sel.starts[task+1])]
	in.Open(&sel.a, k)
	for t := range sel.grid.Tiles(lo, hi) {
		if marks := sel.marksOf(s, t); logic.Has(marks, 0, t.Len(), true) {
			room = logic.Compress(k, room, in.Read(t.Rect(0)), marks, t.Len())
		}
	}
}

// Nonzero returns the indices of the marked elements of m, a row for each.
func Nonzero(c *layout.Check, m array.View) array.View {
	words, shape, d := mem.Cast[uint64](m.Data), m.Shape, loop.Policy{}.Divide(m.Len(), 64)
	starts := scratches.Starts(d, func(_ *Scratch, lo, hi int) int { return logic.Count(words, lo, hi-lo) })
	table := []int{starts[d.Tasks], len(shape)}
	array.CheckRoom(c, table, elem.Int64)
	if c.Err != nil {
		return array.View{}
	}
	result := array.New(elem.Int64, table)
	if indices := mem.Cast[int64](result.Data); len(indices) > 0 {
		scratches.Run(d, nil, func(_ *Scratch, task, lo, hi int) {
			logic.Coordinates(indices[starts[task]*len(shape):], words, shape, lo, hi)
		})
	}
	return result
}
