package elementwise

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// Find returns the row-major number of the first element of inputs[0] for which
// test holds. The other inputs broadcast to that one.
func Find(test kernel.Map, inputs ...*array.View) (k int, found bool) {
	n := inputs[0].Len()
	if n == 0 {
		return 0, false
	}
	// The marks have no storage: their offsets number the elements.
	numbers := array.View{Layout: layout.RowMajor(inputs[0].Shape), Kind: elem.Bit}
	c := calls.Get()
	defer calls.Put(c)
	c.kernel, c.operands, c.nonTemporal = test, 1+len(inputs), false
	c.division = loop.Policy{}.Divide(n, inputs[0].Kind.Bits())
	c.planGrid(tile.AnyOrder, &numbers, inputs)
	var first atomic.Int64
	first.Store(int64(n))
	c.traverse = func(l *Loop, s *Scratch, lo, hi int) { l.search(s, &first, lo, hi) }
	c.Run(&c.scratch, &numbers, inputs...)
	k = int(first.Load())
	return k, k < n
}

// search lowers first to the number of any earlier element that passes the test.
func (l *Loop) search(s *Scratch, first *atomic.Int64, lo, hi int) {
	for t := range l.grid.Tiles(lo, hi) {
		place := t.Rect(0)
		if int64(place.At) > first.Load() {
			continue
		}
		marks := s.marks.Take(elem.Bit.Bytes(t.Len()))
		words := mem.Cast[uint64](marks)
		words[len(words)-1] = 0
		l.apply(s, t, marks)
		if i := slices.IndexFunc(words, func(word uint64) bool { return word != 0 }); i >= 0 {
			i = 64*i + bits.TrailingZeros64(words[i])
			lower(first, int64(place.At+i/place.Cols*place.Row+i%place.Cols*place.Col))
		}
	}
}

// lower sets least to k if that is less.
func lower(least *atomic.Int64, k int64) {
	for old := least.Load(); k < old; old = least.Load() {
		least.CompareAndSwap(old, k)
	}
}
