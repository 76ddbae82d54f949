package grouping

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
)

// Boundaries marks the keys that differ from their neighbour, a step away on the axis, or have none.
// It compares the keys, as one row, with that row shifted.
func Boundaries(dst, keys *array.View, axis, step int) {
	n := keys.Len()
	if n == 0 {
		return
	}
	row := elementwise.Reshaped(keys, []int{n})
	elementwise.Detach(&row, dst)
	inner, k, words := layout.Len(keys.Shape[axis+1:]), keys.Kind.Computed(), mem.Cast[uint64](dst.Data)
	d := loop.Policy{}.Divide(n, 2*k.Bits())
	parallel.Each(d.Workers, d.Tasks, func(_, task int) {
		var own, other tile.Stage
		var shifted mem.Buffer
		own.Open(&row, k)
		other.Open(&row, k)
		run := func(lo, hi int) tile.Rect { return tile.Run(lo*row.Strides[0], row.Strides[0], hi-lo) }
		for lo, end := task*d.Size, min(n, (task+1)*d.Size); lo < end; lo += tile.Staged {
			hi, shift := min(end, lo+tile.Staged), step*inner
			neighbours := shifted.Take(k.Bytes(hi - lo))
			if from, to := max(0, lo+shift), min(n, hi+shift); from < to {
				copy(neighbours[k.Bytes(from-shift-lo):], other.Read(run(from, to)))
			}
			markUnequal(words[lo/64:layout.CeilDiv(hi, 64)], k, own.Read(run(lo, hi)), neighbours, hi-lo)
		}
	})
	slab := inner * keys.Shape[axis]
	for first := max(0, step) * (slab - inner); first < n; first += slab {
		for at := first; at < first+inner; at += 64 {
			count := min(64, first+inner-at)
			kernel.PutBits(words, at, count, kernel.LowBits(count))
		}
	}
}

// markUnequal takes NaN to equal NaN.
func markUnequal(words []uint64, k elem.Kind, a, b []byte, n int) {
	logic.NotEqual.For(k).Run(mem.Cast[byte](words), a, b, nil, n)
	if k.IsInt() {
		return
	}
	var nans [2][tile.Staged / 64]uint64
	for i, side := range [...][]byte{a, b} {
		logic.IsNaN.For(k).Run(mem.Cast[byte](nans[i][:]), side, nil, nil, n)
	}
	for i := range words {
		words[i] &^= nans[0][i] & nans[1][i]
	}
}
