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
	Tabulate(dst, func(numbers []int64, first int) {
		next := int64(first)
		for ; len(numbers) >= 4; numbers, next = numbers[4:], next+4 {
			numbers[0], numbers[1], numbers[2], numbers[3] = next, next+1, next+2, next+3
		}
		for i := range numbers {
			numbers[i] = next + int64(i)
		}
	})
}

// Tabulate has fill make each run of dst, which is contiguous, from the number of its first element.
func Tabulate[T int64 | float64](dst array.View, fill func(run []T, first int)) {
	if n := dst.Len(); n <= tile.Staged {
		s := scratches.Get()
		tabulate(&s.stages[0], &dst, fill, 0, n)
		scratches.Put(s)
		return
	}
	shared := dst // only this copy moves to the heap
	scratches.Run(loop.Policy{}.Divide(dst.Len(), 64), nil, func(s *Scratch, _, lo, hi int) { tabulate(&s.stages[0], &shared, fill, lo, hi) })
}

func tabulate[T int64 | float64](out *tile.Stage, dst *array.View, fill func(run []T, first int), lo, hi int) {
	out.Open(dst, elem.KindOf[T]())
	for ; lo < hi; lo += tile.Staged {
		part := tile.Run(lo, 1, min(tile.Staged, hi-lo))
		result := out.Target(part)
		fill(mem.Cast[T](result), lo)
		out.Write(part, result)
	}
	out.Close()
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

// Transform sets each element of dst to f of a's, on this goroutine and in row-major order.
func Transform[To, From any](dst, a array.View, f func(From) To) {
	if a.Len() == 0 {
		return
	}
	DetachUnlessSame(&a, &dst)
	s := scratches.Get()
	defer scratches.Put(s)
	defer s.Close()
	out, in, g := &s.stages[0], &s.stages[1], tile.NewGrid(a.Shape, tile.RowMajor, tile.Staged, &dst.Layout, &a.Layout)
	out.Open(&dst, dst.Kind)
	in.Open(&a, a.Kind)
	for t := range g.Tiles(0, g.Len) {
		result := out.Target(t.Rect(0))
		run := mem.Cast[To](result)
		for i, x := range mem.Cast[From](in.Read(t.Rect(1)))[:len(run)] {
			run[i] = f(x)
		}
		out.Write(t.Rect(0), result)
	}
}
