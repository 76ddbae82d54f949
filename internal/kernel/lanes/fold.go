package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// The plain kernels of the reductions whose state is one value.

// fold is the Kernel for any strides.
func fold[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	if isFloat[T]() && t.Op.SkipNaN {
		foldAs[R, skipping, T, A](t, from, to, lane, end)
	} else {
		foldAs[R, usual, T, A](t, from, to, lane, end)
	}
}

// foldAs takes the lanes a few steps at a time, in strips if they are Adjacent.
// A float sum adds those steps up on their own, which loses fewer digits.
func foldAs[R rule, F form, T, A elem.Native](t *Tile, from, to, lane, end int) {
	src, stride := elements[T](&t.Src[0])
	states, hasSubtotals, whole := Part[A](t.State, 0), t.Op.Split() == AtFixedPlaces, lane
	if t.Adjacent {
		whole = end - (end-lane)%strip
	}
	for ; from < to; from += 2 * t.StripSteps {
		steps, at := min(2*t.StripSteps, to-from), place(&t.Src[0], from, 0)
		for j := lane; j < whole; j += strip {
			if s := mem.FoursOf(states).At(j); hasSubtotals {
				a, b, c, d := foldStrip[R, F](A(0), 0, 0, 0, src, at+j, stride, steps)
				s[0], s[1], s[2], s[3] = s[0]+a, s[1]+b, s[2]+c, s[3]+d
			} else {
				s[0], s[1], s[2], s[3] = foldStrip[R, F](s[0], s[1], s[2], s[3], src, at+j, stride, steps)
			}
		}
		for j := whole; j < end; j++ {
			if hasSubtotals {
				states[j] += foldLane[R, F](A(0), src, at+j*t.Src[0].Col, stride, steps)
			} else {
				states[j] = foldLane[R, F](states[j], src, at+j*t.Src[0].Col, stride, steps)
			}
		}
	}
}

// foldLane returns s after some steps, from element i on.
func foldLane[R rule, F form, T, A elem.Native](s A, src []T, i, stride, steps int) A {
	for ; steps > 0; i, steps = i+stride, steps-1 {
		s = total[R](s, A(src[i]), skipsNaN[F](nil))
	}
	return s
}

// foldStrip is foldLane for neighbouring lanes.
func foldStrip[R rule, F form, T, A elem.Native](a, b, c, d A, src []T, i, stride, steps int) (A, A, A, A) {
	for strips, skips := mem.FoursOf(src), skipsNaN[F](nil); steps > 0; i, steps = i+stride, steps-1 {
		x := strips.At(i)
		a, b, c, d = total[R](a, A(x[0]), skips), total[R](b, A(x[1]), skips), total[R](c, A(x[2]), skips), total[R](d, A(x[3]), skips)
	}
	return a, b, c, d
}

// foldAlong is the Kernel for lanes whose steps are neighbours.
func foldAlong[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	if isFloat[T]() && t.Op.SkipNaN {
		foldAlongAs[R, skipping, T, A](t, from, to, lane, end)
	} else {
		foldAlongAs[R, usual, T, A](t, from, to, lane, end)
	}
}

// subtotalSteps are added up on their own before a total takes them, which loses fewer digits.
const subtotalSteps = 128

// foldAlongAs deals each lane's steps to the lanes of a strip.
func foldAlongAs[R rule, F form, T, A elem.Native](t *Tile, from, to, lane, end int) {
	src, _ := elements[T](&t.Src[0])
	states, nothing := Part[A](t.State, 0), empty[A](t, 0)
	// An extreme is NaN while it is empty. A sum that is NaN stays so.
	skipsEmpty := t.Op.SkipNaN && t.Op.Picks()
	for ; lane < end; lane++ {
		for first := from; first < to; first += strip * subtotalSteps {
			at, n := place(&t.Src[0], first, lane), min(strip*subtotalSteps, to-first)
			a, b, c, d := foldStrip[R, F](nothing, nothing, nothing, nothing, src, at, strip, n/strip)
			a = foldLane[R, F](a, src, at+n-n%strip, 1, n%strip)
			states[lane] = total[R](states[lane], total[R](total[R](a, b, skipsEmpty), total[R](c, d, skipsEmpty), skipsEmpty), skipsEmpty)
		}
	}
}
