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

// Select returns, in row-major order, the elements of a that m marks. The
// mask broadcasts to a.
func Select(c *layout.Check, a, m array.View) array.View {
	if a.Len() == 0 {
		return array.New(a.Kind, []int{0})
	}
	g, d := tile.NewGrid(a.Shape, tile.RowMajor, 8*tile.Staged, &a.Layout, &m.Layout), loop.Policy{}.Divide(a.Len(), 2*a.Kind.Bits())
	marksOf := func(s *Scratch, t *tile.Tile) []uint64 {
		s.marks.Open(&m, elem.Bit)
		return mem.Cast[uint64](s.marks.Read(t.Rect(1)))
	}
	starts := scratches.Starts(d, func(s *Scratch, lo, hi int) (count int) {
		for t := range g.Tiles(lo, hi) {
			count += logic.Count(marksOf(s, t), 0, t.Len())
		}
		return count
	})
	array.CheckRoom(c, starts[d.Tasks:], a.Kind)
	if c.Err != nil {
		return array.View{}
	}
	result := array.New(a.Kind, starts[d.Tasks:])
	scratches.Run(d, nil, func(s *Scratch, task, lo, hi int) {
		room, in := result.Data[a.Kind.Bytes(starts[task]):a.Kind.Bytes(starts[task+1])], &s.src
		in.Open(&a, a.Kind)
		for t := range g.Tiles(lo, hi) {
			if marks := marksOf(s, t); logic.Has(marks, 0, t.Len(), true) {
				room = logic.Compress(a.Kind, room, in.Read(t.Rect(0)), marks, t.Len())
			}
		}
	})
	return result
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
