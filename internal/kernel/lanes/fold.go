package lanes

import "github.com/cumulus/cumulus/internal/elem"

// The plain kernels of the reductions whose state is one value.

// fold takes the lanes a few steps at a time, in strips if they are Adjacent.
// A float sum adds those steps up on their own, which loses fewer digits.
func fold[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	src, stride := elements[T](&t.Src[0])
	states, skipsNaN, hasSubtotals := Part[A](t.State, 0), t.Op.SkipNaN, t.Op.Split() == AtFixedPlaces
	whole, laneStride := lane, t.Src[0].Col
	if t.Adjacent {
		whole = end - (end-lane)%strip
	}
	for ; from < to; from += t.StripSteps {
		steps, row := min(t.StripSteps, to-from), place(&t.Src[0], from, 0)
		for j := lane; j < whole; j += strip {
			var a, b, c, d A
			state := stripAt(states, j)
			if !hasSubtotals {
				a, b, c, d = state[0], state[1], state[2], state[3]
			}
			for i, left := row+j, steps; left > 0; i, left = i+stride, left-1 {
				x := stripAt(src, i)
				a, b = total[R](a, A(x[0]), skipsNaN), total[R](b, A(x[1]), skipsNaN)
				c, d = total[R](c, A(x[2]), skipsNaN), total[R](d, A(x[3]), skipsNaN)
			}
			if hasSubtotals {
				a, b, c, d = state[0]+a, state[1]+b, state[2]+c, state[3]+d
			}
			state[0], state[1], state[2], state[3] = a, b, c, d
		}
		for j := whole; j < end; j++ {
			var s A
			if !hasSubtotals {
				s = states[j]
			}
			for i, left := row+j*laneStride, steps; left > 0; i, left = i+stride, left-1 {
				s = total[R](s, A(src[i]), skipsNaN)
			}
			if hasSubtotals {
				s += states[j]
			}
			states[j] = s
		}
	}
}

// subtotalSteps are added up on their own before a total takes them, which loses fewer digits.
const subtotalSteps = 128

// foldAlong takes lanes whose steps are neighbours, with four running values for each.
func foldAlong[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	src, _ := elements[T](&t.Src[0])
	states, nothing, skipsNaN := Part[A](t.State, 0), empty[A](t, 0), t.Op.SkipNaN
	// An extreme is NaN while it is empty. A sum that is NaN stays so.
	skipsEmpty := skipsNaN && t.Op.Picks()
	for ; lane < end; lane++ {
		for first := from; first < to; first += strip * subtotalSteps {
			x, a, b, c, d := src[place(&t.Src[0], first, lane):][:min(strip*subtotalSteps, to-first)], nothing, nothing, nothing, nothing
			for ; len(x) > strip; x = x[strip:] {
				a, b = total[R](a, A(x[0]), skipsNaN), total[R](b, A(x[1]), skipsNaN)
				c, d = total[R](c, A(x[2]), skipsNaN), total[R](d, A(x[3]), skipsNaN)
			}
			for _, last := range x {
				a = total[R](a, A(last), skipsNaN)
			}
			states[lane] = total[R](states[lane], total[R](total[R](a, b, skipsEmpty), total[R](c, d, skipsEmpty), skipsEmpty), skipsEmpty)
		}
	}
}
