package lanes

import "github.com/cumulus/cumulus/internal/elem"

// Maxima and minima. Those with a position run in 64 bits, as it does.
var (
	CumMax = Family{
		Parts: 1, Empty: [2]Identity{Lowest},
		Plain: &followers, vectors: &vectorCumMax, Merge: mergeExtremes,
	}
	CumMin = Family{
		Parts: 1, Empty: [2]Identity{Highest},
		Plain: &followers, vectors: &vectorCumMin, Merge: mergeExtremes,
	}
	CumMaxIndex = Family{
		Parts: 2, Empty: [2]Identity{Lowest, NoPosition}, Indexed: true, ReadsSkip: true,
		Plain: &wideFollowers, vectors: &vectorCumMaxIndex, Merge: mergeExtremes,
	}
	CumMinIndex = Family{
		Parts: 2, Empty: [2]Identity{Highest, NoPosition}, Indexed: true, ReadsSkip: true,
		Plain: &wideFollowers, vectors: &vectorCumMinIndex, Merge: mergeExtremes,
	}
	Max = Family{
		Parts: 1, Empty: [2]Identity{Lowest}, Reduces: true,
		Plain: &searchers, vectors: &vectorMax, Merge: mergeExtremes,
	}
	Min = Family{
		Parts: 1, Empty: [2]Identity{Highest}, Reduces: true,
		Plain: &searchers, vectors: &vectorMin, Merge: mergeExtremes,
	}
	ArgMax = Family{
		Parts: 2, Empty: [2]Identity{Lowest, FirstPosition}, Reduces: true, Indexed: true,
		Plain: &wideSearchers, vectors: &vectorArgMax, Merge: mergeExtremes,
	}
	ArgMin = Family{
		Parts: 2, Empty: [2]Identity{Highest, FirstPosition}, Reduces: true, Indexed: true,
		Plain: &wideSearchers, vectors: &vectorArgMin, Merge: mergeExtremes,
	}
)

var (
	followers = Plain{
		elem.Float64: follow[float64, float64], elem.Float32: follow[float32, float32],
		elem.Int32: follow[int32, int32], elem.Int64: follow[int64, int64],
	}
	wideFollowers = Plain{
		elem.Float64: follow[float64, float64], elem.Float32: follow[float32, float64],
		elem.Int32: follow[int32, int64], elem.Int64: follow[int64, int64],
	}
	searchers = Plain{
		elem.Float64: search[float64, float64], elem.Float32: search[float32, float32],
		elem.Int32: search[int32, int32], elem.Int64: search[int64, int64],
	}
	wideSearchers = Plain{
		elem.Float64: search[float64, float64], elem.Float32: search[float32, float64],
		elem.Int32: search[int32, int64], elem.Int64: search[int64, int64],
	}
)

// An extreme is what the plain kernels need to know of a maximum or a minimum.
type extreme struct{ isMax, indexed, reduces, skipNaN bool }

func (op *Op) extreme() extreme {
	return extreme{op.Empty[0] == Lowest, op.Indexed, op.Reduces, op.SkipNaN}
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

func mergeExtremes(op *Op, state, next State, lanes int) {
	switch rule := op.extreme(); op.Running {
	case elem.Float64:
		mergeExtremesOf[float64](rule, state, next, lanes)
	case elem.Float32:
		mergeExtremesOf[float32](rule, state, next, lanes)
	case elem.Int32:
		mergeExtremesOf[int32](rule, state, next, lanes)
	default:
		mergeExtremesOf[int64](rule, state, next, lanes)
	}
}

// positions returns the second part of s, if it has one.
func (rule extreme) positions(s State) []int64 {
	if !rule.indexed {
		return nil
	}
	return Part[int64](s, 1)
}

func mergeExtremesOf[A elem.Native](rule extreme, state, next State, lanes int) {
	values, indices, nextIndices := Part[A](state, 0), rule.positions(state), rule.positions(next)
	for lane, x := range Part[A](next, 0)[:lanes] {
		switch s := values[lane]; {
		case !rule.indexed && rule.reduces:
			values[lane] = overall(rule, s, x)
		case !rule.indexed && takes(rule, s, x):
			values[lane] = x
		case rule.indexed && nextIndices[lane] >= 0 && takes(rule, s, x) && (!rule.reduces || beats(rule, s, x)):
			values[lane], indices[lane] = x, nextIndices[lane]
		}
	}
}

func follow[T, A elem.Native](t *Tile, from, to, lane, end int) {
	rule := t.Op.extreme()
	values, indices := Part[A](t.State, 0), rule.positions(t.State)
	for ; lane < end; lane++ {
		src, dst, index := cursorOn[T](&t.Src[0], 0, lane), cursorOn[T](&t.Dst, 0, lane), cursorOn[int64](&t.Index, 0, lane)
		s, at := values[lane], int64(0)
		if rule.indexed {
			at = indices[lane]
		}
		for i := from; i < to; i++ {
			if t.Marked && marks[A](&t.Restart, i, lane) {
				s, at = empty[A](t, 0), -1
			}
			isAbsent := t.Marked && rule.indexed && marks[A](&t.Skip, i, lane)
			shown, shownAt := s, at
			if x := A(src.get(i)); !isAbsent && takes(rule, s, x) {
				s, at = x, t.Position+int64(i)*t.Direction
			}
			if t.Exclusive == 0 {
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

func search[T, A elem.Native](t *Tile, from, to, lane, end int) {
	rule := t.Op.extreme()
	values, indices := Part[A](t.State, 0), rule.positions(t.State)
	for ; lane < end; lane++ {
		src, s := cursorOn[T](&t.Src[0], 0, lane), values[lane]
		for i := from; i < to; i++ {
			if x := A(src.get(i)); !rule.indexed {
				s = overall(rule, s, x)
			} else if beats(rule, s, x) {
				s, indices[lane] = x, t.Position+int64(i)
			}
		}
		values[lane] = s
	}
}
