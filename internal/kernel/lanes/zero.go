package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
)

// AnyZero gives, for integers, something other than 0 if an element is 0.
var AnyZero = Family{
	Parts: 1, Reduces: true,
	Plain: &Plain{elem.Int32: seekZero[int32], elem.Int64: seekZero[int64]}, vectors: &vectorAnyZero, Merge: mergeFinds,
}

func seekZero[T int32 | int64](t *Tile, from, to, lane, end int) {
	src, stride := elements[T](&t.Src[0])
	found := Part[T](t.State, 0)
	for ; lane < end; lane++ {
		for i, left := place(&t.Src[0], from, lane), to-from; left > 0; i, left = i+stride, left-1 {
			if src[i] == 0 {
				found[lane] = -1
			}
		}
	}
}

func mergeFinds(op *Op, state, next State, lanes int) {
	arith.Or.For(op.Running).Run(state.Data, state.Data, next.Data, nil, lanes)
}
