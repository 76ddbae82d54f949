package strided

import (
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// Find returns the row-major number of the first element of a for which test
// holds. The other inputs of test broadcast to a.
func Find(test *kernel.Map, a *View, others ...*View) (k int, found bool) {
	n := a.Len()
	if n == 0 {
		return 0, false
	}
	// The marks have no storage: their offsets number the elements.
	m := newMapping(test, &View{Layout: layout.RowMajor(a.Shape), Kind: elem.Bit}, append([]*View{a}, others...))
	g, d := m.grid(anyOrder), divide(n, bitsOf(a.Kind))
	firsts := slices.Repeat([]int{n}, d.tasks)
	d.run(func(w *workspace, task, lo, hi int) {
		m.open(w)
		for t := range g.tiles(lo, hi) {
			place := t.window(0)
			if place.at > firsts[task] {
				continue
			}
			marks := w.buffers[0].Take(elem.Bit.Bytes(t.len()))
			words := mem.Cast[uint64](marks)
			words[len(words)-1] = 0
			m.apply(w, t, marks)
			if i := slices.IndexFunc(words, func(word uint64) bool { return word != 0 }); i >= 0 {
				i = 64*i + bits.TrailingZeros64(words[i])
				firsts[task] = min(firsts[task], place.at+i/place.cols*place.row+i%place.cols*place.col)
			}
		}
	})
	k = slices.Min(firsts)
	return k, k < n
}
