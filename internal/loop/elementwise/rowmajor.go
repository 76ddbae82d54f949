package elementwise

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// Iota sets the elements of dst, which is contiguous, to 0, 1, 2 and so on.
func Iota(dst array.View) {
	scratches.Run(loop.Policy{}.Divide(dst.Len(), 64), nil, func(s *Scratch, _, lo, hi int) {
		out := &s.stages[0]
		out.Open(&dst, elem.Int64)
		for ; lo < hi; lo += tile.Staged {
			part := tile.Run(lo, 1, min(tile.Staged, hi-lo))
			result := out.Target(part)
			numbers := mem.Cast[int64](result)
			for i := range numbers {
				numbers[i] = int64(lo + i)
			}
			out.Write(part, result)
		}
	})
}

// Each calls visit, on this goroutine, with runs of a's elements in row-major order.
func Each[T any](a array.View, visit func(run []T)) {
	if a.Len() == 0 {
		return
	}
	s := scratches.Get()
	defer scratches.Put(s)
	defer s.Close()
	in, g := &s.stages[0], tile.NewGrid(a.Shape, tile.RowMajor, tile.Staged, &a.Layout)
	in.Open(&a, a.Kind)
	for t := range g.Tiles(0, g.Len) {
		visit(mem.Cast[T](in.Read(t.Rect(0))))
	}
}
