package lanes

import "github.com/cumulus/cumulus/internal/elem"

// The plain kernels of the scans whose state is one value. The first is their
// definition, and the others take several lanes at a time where the layout allows.

// scanEach takes one lane after another, with any strides.
func scanEach[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	restarts, restartStep := elements[A](&t.Restart)
	states, nothing := Part[A](t.State, 0), empty[A](t, 0)
	marked, exclusive, skipsNaN := t.Marked, t.Exclusive != 0, t.Op.SkipNaN
	for ; lane < end; lane++ {
		i, j, k, s := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), place(&t.Restart, from, lane), states[lane]
		for left := to - from; left > 0; left, i, j = left-1, i+srcStep, j+dstStep {
			if marked {
				s, k = unless(restarts[k], s, nothing), k+restartStep
			}
			before := s
			s = step[R](s, A(src[i]), skipsNaN)
			if exclusive {
				dst[j] = T(before)
			} else {
				dst[j] = T(s)
			}
		}
		states[lane] = s
	}
}

// fewestStripSteps repay the loading and storing of a strip's states.
const fewestStripSteps = 8

// scanAcross takes Adjacent lanes in strips, a few steps of each at a time.
func scanAcross[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	if t.Adjacent {
		whole, steps := end-(end-lane)%strip, max(t.StripSteps, fewestStripSteps)
		for first := from; first < to && lane < whole; first += steps {
			scanStrips[R, T, A](t, first, min(to, first+steps), lane, whole)
		}
		lane = whole
	}
	scanEach[R, T, A](t, from, to, lane, end)
}

func scanStrips[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	src, srcStep := elements[T](&t.Src[0])
	dst, dstStep := elements[T](&t.Dst)
	restarts, restartStep := elements[A](&t.Restart)
	states, nothing := Part[A](t.State, 0), empty[A](t, 0)
	marked, exclusive, skipsNaN := t.Marked, t.Exclusive != 0, t.Op.SkipNaN
	srcRow, dstRow, restartRow := place(&t.Src[0], from, 0), place(&t.Dst, from, 0), place(&t.Restart, from, 0)
	for ; lane < end; lane += strip {
		i, j, k, state := srcRow+lane, dstRow+lane, restartRow+lane, stripAt(states, lane)
		a, b, c, d := state[0], state[1], state[2], state[3]
		for left := to - from; left > 0; left, i, j = left-1, i+srcStep, j+dstStep {
			if marked {
				m := stripAt(restarts, k)
				a, b, c, d = unless(m[0], a, nothing), unless(m[1], b, nothing), unless(m[2], c, nothing), unless(m[3], d, nothing)
				k += restartStep
			}
			x, out := stripAt(src, i), stripAt(dst, j)
			x0, x1, x2, x3 := A(x[0]), A(x[1]), A(x[2]), A(x[3])
			if exclusive {
				out[0], out[1], out[2], out[3] = T(a), T(b), T(c), T(d)
			}
			a, b, c, d = step[R](a, x0, skipsNaN), step[R](b, x1, skipsNaN), step[R](c, x2, skipsNaN), step[R](d, x3, skipsNaN)
			if !exclusive {
				out[0], out[1], out[2], out[3] = T(a), T(b), T(c), T(d)
			}
		}
		state[0], state[1], state[2], state[3] = a, b, c, d
	}
}

// scanAlong takes lanes whose steps are neighbours, two at a time, so that each
// fills the other's wait for its last step.
func scanAlong[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	if t.Discard {
		scanEach[R, T, A](t, from, to, lane, end)
		return
	}
	src, direction := elements[T](&t.Src[0])
	dst, _ := elements[T](&t.Dst)
	states, exclusive, skipsNaN := Part[A](t.State, 0), t.Exclusive != 0, t.Op.SkipNaN
	lowest, first := t.ends(from, to)
	for n := to - from; lane < end; lane += 2 {
		x, xOut, a := src[place(&t.Src[0], lowest, lane):][:n], dst[place(&t.Dst, lowest, lane):][:n], states[lane]
		if lane+1 == end {
			states[lane] = scanRun[R](xOut, x, a, first, direction, exclusive, skipsNaN)
			break
		}
		y, yOut, b := src[place(&t.Src[0], lowest, lane+1):][:n], dst[place(&t.Dst, lowest, lane+1):][:n], states[lane+1]
		for i := first; uint(i) < uint(n); i += direction {
			xi, yi := A(x[i]), A(y[i])
			if exclusive {
				xOut[i], yOut[i] = T(a), T(b)
			}
			a, b = step[R](a, xi, skipsNaN), step[R](b, yi, skipsNaN)
			if !exclusive {
				xOut[i], yOut[i] = T(a), T(b)
			}
		}
		states[lane], states[lane+1] = a, b
	}
}

// scanRun takes a lone lane, from element i on.
func scanRun[R rule, T, A elem.Native](dst, src []T, s A, i, direction int, exclusive, skipsNaN bool) A {
	dst = dst[:len(src)]
	for ; exclusive && uint(i) < uint(len(src)); i += direction {
		dst[i], s = T(s), step[R](s, A(src[i]), skipsNaN)
	}
	for ; uint(i) < uint(len(src)); i += direction {
		s = step[R](s, A(src[i]), skipsNaN)
		dst[i] = T(s)
	}
	return s
}
