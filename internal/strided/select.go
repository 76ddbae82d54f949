package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// Select returns, in row-major order, the elements of a that m marks. The
// mask broadcasts to a.
func Select(a, m View) View {
	if a.Len() == 0 {
		return New(a.Kind, []int{0})
	}
	g, d := newGrid(a.Shape, rowMajor, 8*stagedTile, &a.Layout, &m.Layout), divide(a.Len(), 2*bitsOf(a.Kind))
	marksOf := func(w *workspace, t *tile) []uint64 {
		w.stages[1].open(&m, elem.Bit)
		return mem.Cast[uint64](w.stages[1].read(t.window(1)))
	}
	starts := d.starts(func(w *workspace, lo, hi int) (count int) {
		for t := range g.tiles(lo, hi) {
			count += logic.Count(marksOf(w, t), 0, t.len())
		}
		return count
	})
	result := New(a.Kind, starts[d.tasks:])
	d.run(func(w *workspace, task, lo, hi int) {
		room, in := result.Data[a.Kind.Bytes(starts[task]):a.Kind.Bytes(starts[task+1])], &w.stages[0]
		in.open(&a, a.Kind)
		for t := range g.tiles(lo, hi) {
			if marks := marksOf(w, t); logic.Has(marks, 0, t.len(), true) {
				room = logic.Compress(a.Kind, room, in.read(t.window(0)), marks, t.len())
			}
		}
	})
	return result
}

// Nonzero returns the indices of the marked elements of m, a row for each.
func Nonzero(c *layout.Check, m View) View {
	words, rank, d := mem.Cast[uint64](m.Data), len(m.Shape), divide(m.Len(), 64)
	starts := d.starts(func(_ *workspace, lo, hi int) int { return logic.Count(words, lo, hi-lo) })
	shape := []int{starts[d.tasks], rank}
	c.Size(shape, elem.Int64)
	if c.Err != nil {
		return View{}
	}
	result := New(elem.Int64, shape)
	if len(result.Data) > 0 {
		d.run(func(_ *workspace, task, lo, hi int) {
			logic.Coordinates(mem.Cast[int64](result.Data)[starts[task]*rank:], words, m.Shape, lo, hi)
		})
	}
	return result
}

// Each calls visit, on this goroutine, with runs of a's elements in row-major order.
func Each[T any](a View, visit func(run []T)) {
	if a.Len() == 0 {
		return
	}
	w := workspaces.Get()
	defer w.release()
	w.stages[0].open(&a, a.Kind)
	g := newGrid(a.Shape, rowMajor, stagedTile, &a.Layout)
	for t := range g.tiles(0, g.len) {
		visit(mem.Cast[T](w.stages[0].read(t.window(0))))
	}
}
