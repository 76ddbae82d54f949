package lanes

import "github.com/cumulus/cumulus/internal/elem"

// The plain kernels of the extremes that have a position.

// follow is the scan. It takes Adjacent lanes that have no marks a row at a time, and others one after another.
func follow[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	index, indexStep := elements[int64](&t.Index)
	values, positions, form := Part[A](t.State, 0), Part[int64](t.State, 1), formOf(t)
	if t.Adjacent && !t.Marked {
		i, j, k := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), place(&t.Index, from, lane)
		for step := from; step < to; step, i, j, k = step+1, i+srcStep, j+dstStep, k+indexStep {
			if form == len(usual{}) {
				followRow[R, usual](t, t.positionOf(step), values[lane:end], positions[lane:], dst[j:], src[i:], index[k:])
			} else {
				followRow[R, general](t, t.positionOf(step), values[lane:end], positions[lane:], dst[j:], src[i:], index[k:])
			}
		}
		return
	}
	marks, exclusive, skipsNaN := markingOf(t), t.Exclusive != 0, t.Op.SkipNaN
	isRun := form == len(usual{}) && srcStep == 1 && dstStep == 1 && indexStep == 1 && t.Direction > 0
	for ; lane < end; lane++ {
		i, j, k, s, at := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), place(&t.Index, from, lane), values[lane], positions[lane]
		if isRun {
			values[lane], positions[lane] = followRun[R](t.positionOf(from), s, at, dst[j:], src[i:][:to-from], index[k:])
			continue
		}
		for step := from; step < to; step, i, j, k = step+1, i+srcStep, j+dstStep, k+indexStep {
			if marks.restartsAt(step, lane) {
				s, at = empty[A](t, 0), -1
			}
			x := A(src[i])
			dst[j], index[k] = T(s), at
			if takes[R](s, x, skipsNaN) && !marks.skipsAt(step, lane) {
				s, at = x, t.positionOf(step)
				if !exclusive {
					dst[j], index[k] = T(s), at
				}
			}
		}
		values[lane], positions[lane] = s, at
	}
}

func followRow[R rule, F form, T, A elem.Native](t *Tile, position int64, values []A, positions []int64, dst, src []T, index []int64) {
	positions, dst, src, index = positions[:len(values)], dst[:len(values)], src[:len(values)], index[:len(values)]
	for j := range src {
		shown, shownAt := values[j], positions[j]
		if x := A(src[j]); takes[R](shown, x, skipsNaN[F](t)) {
			values[j], positions[j] = x, position
			if !isExclusive[F](t) {
				shown, shownAt = x, position
			}
		}
		dst[j], index[j] = T(shown), shownAt
	}
}

// followRun takes a lane with no options, from the given position on.
//
//go:noinline
func followRun[R rule, T, A elem.Native](position int64, s A, at int64, dst, src []T, index []int64) (A, int64) {
	dst, index = dst[:len(src)], index[:len(src)]
	for i, x := range src {
		if takes[R](s, A(x), false) {
			s, at = A(x), position+int64(i)
		}
		dst[i], index[i] = T(s), at
	}
	return s, at
}

func (t *Tile) positionOf(step int) int64 { return t.Position + int64(step)*t.Direction }

// search is the reduction, and goes through the tile as follow does.
func search[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	values, positions, skipsNaN := Part[A](t.State, 0)[lane:end], Part[int64](t.State, 1)[lane:end], t.Op.SkipNaN
	if t.Adjacent {
		for step := from; step < to; step++ {
			for j, x := range row[T](&t.Src[0], step, lane, len(values))[:len(values)] {
				if beats[R](values[j], A(x), skipsNaN) {
					values[j], positions[j] = A(x), t.positionOf(step)
				}
			}
		}
		return
	}
	src, stride := elements[T](&t.Src[0])
	for j, s := range values {
		for step, i := from, place(&t.Src[0], from, lane+j); step < to; step, i = step+1, i+stride {
			if x := A(src[i]); beats[R](s, x, skipsNaN) {
				s, positions[j] = x, t.positionOf(step)
			}
		}
		values[j] = s
	}
}

// searchAlong is search for lanes whose steps are neighbours.
func searchAlong[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	values, positions, skipsNaN := Part[A](t.State, 0), Part[int64](t.State, 1), t.Op.SkipNaN
	for ; lane < end; lane++ {
		s := values[lane]
		for i, x := range row[T](&t.Src[0], from, lane, to-from) {
			if beats[R](s, A(x), skipsNaN) {
				s, positions[lane] = A(x), t.positionOf(from+i)
			}
		}
		values[lane] = s
	}
}
