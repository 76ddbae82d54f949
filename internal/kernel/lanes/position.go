package lanes

import "github.com/cumulus/cumulus/internal/elem"

// The plain kernels of the extremes that have a position.

// follow is the scan. It takes Adjacent lanes a row at a time, and others one after another.
func follow[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	if t.Adjacent {
		for step := from; step < to; step++ {
			followRow[R, T, A](t, step, lane, end)
		}
		return
	}
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	index, indexStep := elements[int64](&t.Index)
	restarts, _ := elements[A](&t.Restart)
	skips, _ := elements[A](&t.Skip)
	values, positions := Part[A](t.State, 0), Part[int64](t.State, 1)
	marked, exclusive, skipsNaN := t.Marked, t.Exclusive != 0, t.Op.SkipNaN
	for ; lane < end; lane++ {
		i, j, k, s, at := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), place(&t.Index, from, lane), values[lane], positions[lane]
		for step := from; step < to; step, i, j, k = step+1, i+srcStep, j+dstStep, k+indexStep {
			if marked && restarts[place(&t.Restart, step, lane)] != 0 {
				s, at = empty[A](t, 0), -1
			}
			x := A(src[i])
			dst[j], index[k] = T(s), at
			if takes[R](s, x, skipsNaN) && (!marked || skips[place(&t.Skip, step, lane)] == 0) {
				s, at = x, t.positionOf(step)
				if !exclusive {
					dst[j], index[k] = T(s), at
				}
			}
		}
		values[lane], positions[lane] = s, at
	}
}

func followRow[R rule, T, A elem.Native](t *Tile, step, lane, end int) {
	n := end - lane
	values, positions := Part[A](t.State, 0)[lane:end], Part[int64](t.State, 1)[lane:end]
	src, dst, index := row[T](&t.Src[0], step, lane, n), row[T](&t.Dst, step, lane, n), row[int64](&t.Index, step, lane, n)
	var skips []A
	if t.Marked {
		skips = row[A](&t.Skip, step, lane, n)
		for j, mark := range row[A](&t.Restart, step, lane, n) {
			if mark != 0 {
				values[j], positions[j] = empty[A](t, 0), -1
			}
		}
	}
	takeRow[R](t, t.positionOf(step), values, positions, dst, src, index, skips)
}

func takeRow[R rule, T, A elem.Native](t *Tile, position int64, values []A, positions []int64, dst, src []T, index []int64, skips []A) {
	values, positions, dst, index = values[:len(src)], positions[:len(src)], dst[:len(src)], index[:len(src)]
	for j := range src {
		shown, shownAt := values[j], positions[j]
		if x := A(src[j]); takes[R](shown, x, t.Op.SkipNaN) && (skips == nil || skips[j] == 0) {
			values[j], positions[j] = x, position
			if t.Exclusive == 0 {
				shown, shownAt = x, position
			}
		}
		dst[j], index[j] = T(shown), shownAt
	}
}

// followAlong is follow for lanes whose steps are neighbours.
func followAlong[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	if t.Discard {
		follow[R, T, A](t, from, to, lane, end)
		return
	}
	values, positions := Part[A](t.State, 0), Part[int64](t.State, 1)
	lowest, first, n := t.extent(from, to)
	for ; lane < end; lane++ {
		values[lane], positions[lane] = followRun[R](t, lowest, first, values[lane], positions[lane],
			row[T](&t.Dst, lowest, lane, n), row[T](&t.Src[0], lowest, lane, n), row[int64](&t.Index, lowest, lane, n))
	}
}

// followRun takes a lane from element i on. Element 0 is the step lowest.
func followRun[R rule, T, A elem.Native](t *Tile, lowest, i int, s A, at int64, dst, src []T, index []int64) (A, int64) {
	dst, index = dst[:len(src)], index[:len(src)]
	for direction := int(t.Direction); uint(i) < uint(len(src)); i += direction {
		x := A(src[i])
		dst[i], index[i] = T(s), at
		if takes[R](s, x, t.Op.SkipNaN) {
			s, at = x, t.positionOf(lowest)+int64(i)
			if t.Exclusive == 0 {
				dst[i], index[i] = T(s), at
			}
		}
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
