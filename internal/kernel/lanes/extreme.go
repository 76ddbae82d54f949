package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// Maxima and minima. Those with a position run in 64 bits, as it does.
var (
	CumMax      = extremes(extreme{isMax: true})
	CumMin      = extremes(extreme{})
	CumMaxIndex = positions(extreme{isMax: true, indexed: true})
	CumMinIndex = positions(extreme{indexed: true})
	Max         = extremes(extreme{isMax: true, folds: true})
	Min         = extremes(extreme{folds: true})
	ArgMax      = positions(extreme{isMax: true, folds: true, indexed: true})
	ArgMin      = positions(extreme{folds: true, indexed: true})
)

type extreme struct{ isMax, indexed, folds, skipNaN bool }

func extremes(rule extreme) *Family {
	return family(rule, elem.Float32,
		best[float64, float64], best[float32, float32], best[int32, int32], best[int64, int64])
}

func positions(rule extreme) *Family {
	return family(rule, elem.Float32,
		best[float64, float64], best[float32, float64], best[int32, int64], best[int64, int64])
}

func best[T, A elem.Native](rule extreme, skipNaN bool) *Op {
	rule.skipNaN = skipNaN
	plain := follow[T, A]
	if rule.folds {
		plain = search[T, A]
	}
	op := newOp[T, A](func(b *Block, from, to int) { plain(rule, b, from, to) })
	lowest, highest := elem.Limits(op.Stored)
	switch {
	case skipNaN && !op.Stored.IsInt():
		op.Absent = elem.Float(math.NaN())
	case rule.isMax:
		op.Absent = lowest
	default:
		op.Absent = highest
	}
	op.Picks, op.empty = true, [2]elem.Number{op.Absent, elem.Int(-1)}
	if rule.folds && !skipNaN {
		op.empty[1] = elem.Int(0) // right if no element beats the empty value
	}
	if rule.indexed {
		op.State, op.Indexed, op.Cost = append(op.State, elem.Int64), true, op.Cost+8
	}
	op.Merge = func(state, next [2][]byte, lanes int) { mergeExtremes[A](rule, state, next, lanes) }
	return op
}

// takes reports whether x replaces s in a scan: the later of a tie does, and
// so does a NaN unless those are skipped.
func takes[A elem.Native](rule extreme, s, x A) bool {
	switch {
	case isNaN(x):
		return !rule.skipNaN
	case isNaN(s):
		return rule.skipNaN
	case rule.isMax:
		return x >= s
	}
	return x <= s
}

// beats is takes for a search, which keeps the first of a tie.
func beats[A elem.Native](rule extreme, s, x A) bool { return takes(rule, s, x) && !takes(rule, x, s) }

// overall is the extreme of two values, with NaN kept or skipped and -0 below +0.
func overall[A elem.Native](rule extreme, s, x A) A {
	switch {
	case rule.skipNaN && isNaN(x):
		return s
	case rule.skipNaN && isNaN(s):
		return x
	case rule.isMax:
		return max(s, x)
	}
	return min(s, x)
}

func mergeExtremes[A elem.Native](rule extreme, state, next [2][]byte, lanes int) {
	values, indices, nextIndices := mem.Cast[A](state[0]), mem.Cast[int64](state[1]), mem.Cast[int64](next[1])
	for lane, x := range mem.Cast[A](next[0])[:lanes] {
		switch s := values[lane]; {
		case !rule.indexed && rule.folds:
			values[lane] = overall(rule, s, x)
		case !rule.indexed && takes(rule, s, x):
			values[lane] = x
		case rule.indexed && nextIndices[lane] >= 0 && takes(rule, s, x) && (!rule.folds || beats(rule, s, x)):
			values[lane], indices[lane] = x, nextIndices[lane]
		}
	}
}

func follow[T, A elem.Native](rule extreme, b *Block, from, to int) {
	values, indices := mem.Cast[A](b.State[0])[:b.Lanes], mem.Cast[int64](b.State[1])
	for lane, s := range values {
		src, dst, index := cursorOn[T](&b.Src, 0, lane), cursorOn[T](&b.Dst, 0, lane), cursorOn[int64](&b.Index, 0, lane)
		var at int64
		if rule.indexed {
			at = indices[lane]
		}
		for i := from; i < to; i++ {
			present := true
			if b.Marked {
				present = !rule.indexed || !marks[A](&b.Skip, i, lane)
				if marks[A](&b.Restart, i, lane) {
					s, at = empty[A](b, 0), -1
				}
			}
			shown, shownAt := s, at
			if x := A(src.get(i)); present && takes(rule, s, x) {
				s, at = x, b.Position+int64(i)*b.Direction
			}
			if b.Exclusive == 0 {
				shown, shownAt = s, at
			}
			dst.set(i, T(shown))
			if rule.indexed {
				index.set(i, shownAt)
			}
		}
		values[lane] = s
		if rule.indexed {
			indices[lane] = at
		}
	}
}

func search[T, A elem.Native](rule extreme, b *Block, from, to int) {
	values, indices := mem.Cast[A](b.State[0])[:b.Lanes], mem.Cast[int64](b.State[1])
	for lane, s := range values {
		src := cursorOn[T](&b.Src, 0, lane)
		for i := from; i < to; i++ {
			if x := A(src.get(i)); !rule.indexed {
				s = overall(rule, s, x)
			} else if beats(rule, s, x) {
				s, indices[lane] = x, b.Position+int64(i)
			}
		}
		values[lane] = s
	}
}
