package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// The plain kernels of the scans whose state is one value. Their definition is
// scanLanes, and the others take several lanes at a time where the layout allows.
// Each loop has a function to itself, or the compiler would run out of registers.

// scanAcross is the Kernel for any strides.
func scanAcross[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	switch formOf(t) {
	case len(usual{}):
		scanAcrossAs[R, usual, T, A](t, from, to, lane, end)
	case len(skipping{}):
		scanAcrossAs[R, skipping, T, A](t, from, to, lane, end)
	case len(restarting{}):
		scanAcrossAs[R, restarting, T, A](t, from, to, lane, end)
	default:
		scanAcrossAs[R, general, T, A](t, from, to, lane, end)
	}
}

// stripSteps repay the call for a strip. From 4 to 64 were measured, and differ little beyond this.
const stripSteps = 16

func scanAcrossAs[R rule, F form, T, A elem.Native](t *Tile, from, to, lane, end int) {
	p := planesOf[T, A](t)
	if t.Adjacent {
		states, whole := mem.FoursOf(Part[A](t.State, 0)), end-(end-lane)%strip
		for first := from; first < to && lane < whole; first += stripSteps {
			i, j, k := place(&t.Src[0], first, 0), place(&t.Dst, first, 0), place(&t.Restart, first, 0)
			for l, n := lane, min(stripSteps, to-first); l < whole; l += strip {
				scanStrip[R, F](&p, states.At(l), i+l, j+l, k+l, n)
			}
		}
		lane = whole
	}
	scanLanes[R, F](&p, Part[A](t.State, 0)[lane:end], place(&t.Src[0], from, lane), place(&t.Dst, from, lane), place(&t.Restart, from, lane), to-from)
}

// planes are a tile with its elements typed.
type planes[T, A elem.Native] struct {
	*Tile
	src, dst []T
	restarts []A
	nothing  A // the empty state
}

func planesOf[T, A elem.Native](t *Tile) (p planes[T, A]) {
	p.Tile, p.nothing = t, empty[A](t, 0)
	p.src, _ = elements[T](&t.Src[0])
	p.dst, _ = elements[T](&t.Dst)
	p.restarts, _ = elements[A](&t.Restart)
	return p
}

// scanLanes takes one lane after another. The first starts at element i of the
// input, j of the output and k of the marks.
func scanLanes[R rule, F form, T, A elem.Native](p *planes[T, A], states []A, i, j, k, steps int) {
	src, dst, t := p.src, p.dst, p.Tile
	for lane, s := range states {
		for i, j, k, left := i, j, k, steps; left > 0; i, j, left = i+t.Src[0].Row, j+t.Dst.Row, left-1 {
			if restarts[F](t) {
				s, k = unless(p.restarts[k], s, p.nothing), k+t.Restart.Row
			}
			before := s
			s = step[R](s, A(src[i]), skipsNaN[F](t))
			if isExclusive[F](t) {
				dst[j] = T(before)
			} else {
				dst[j] = T(s)
			}
		}
		states[lane], i, j, k = s, i+t.Src[0].Col, j+t.Dst.Col, k+t.Restart.Col
	}
}

// scanStrip is scanLanes for a strip of Adjacent lanes.
func scanStrip[R rule, F form, T, A elem.Native](p *planes[T, A], state *[strip]A, i, j, k, steps int) {
	src, dst, t := mem.FoursOf(p.src), mem.FoursOf(p.dst), p.Tile
	a, b, c, d := state[0], state[1], state[2], state[3]
	for srcStep, dstStep := t.Src[0].Row, t.Dst.Row; steps > 0; i, j, steps = i+srcStep, j+dstStep, steps-1 {
		if restarts[F](t) {
			m := mem.FoursOf(p.restarts).At(k)
			a, b, c, d = unless(m[0], a, p.nothing), unless(m[1], b, p.nothing), unless(m[2], c, p.nothing), unless(m[3], d, p.nothing)
			k += t.Restart.Row
		}
		x, out, skips := src.At(i), dst.At(j), skipsNaN[F](t)
		x0, x1, x2, x3 := A(x[0]), A(x[1]), A(x[2]), A(x[3])
		if isExclusive[F](t) {
			out[0], out[1], out[2], out[3] = T(a), T(b), T(c), T(d)
		}
		a, b, c, d = step[R](a, x0, skips), step[R](b, x1, skips), step[R](c, x2, skips), step[R](d, x3, skips)
		if !isExclusive[F](t) {
			out[0], out[1], out[2], out[3] = T(a), T(b), T(c), T(d)
		}
	}
	state[0], state[1], state[2], state[3] = a, b, c, d
}

// scanAlong is the Kernel for lanes whose steps are neighbours.
func scanAlong[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	switch form := formOf(t); {
	case t.Discard:
		scanAcross[R, T, A](t, from, to, lane, end)
	case form == len(usual{}):
		scanAlongAs[R, usual, T, A](t, from, to, lane, end)
	case form == len(skipping{}):
		scanAlongAs[R, skipping, T, A](t, from, to, lane, end)
	case form == len(excluding{}):
		scanAlongAs[R, excluding, T, A](t, from, to, lane, end)
	default:
		scanAlongAs[R, general, T, A](t, from, to, lane, end)
	}
}

func scanAlongAs[R rule, F form, T, A elem.Native](t *Tile, from, to, lane, end int) {
	states, n := Part[A](t.State, 0), to-from
	lowest, first := t.ends(from, to)
	for ; lane+1 < end; lane += 2 {
		states[lane], states[lane+1] = scanPair[R, F](t, first, states[lane], states[lane+1],
			row[T](&t.Dst, lowest, lane, n), row[T](&t.Src[0], lowest, lane, n), row[T](&t.Dst, lowest, lane+1, n), row[T](&t.Src[0], lowest, lane+1, n))
	}
	if lane < end {
		states[lane] = scanRun[R, F](t, first, states[lane], row[T](&t.Dst, lowest, lane, n), row[T](&t.Src[0], lowest, lane, n))
	}
}

// scanRun takes a lane from element i on, in the tile's direction.
func scanRun[R rule, F form, T, A elem.Native](t *Tile, i int, s A, dst, src []T) A {
	dst = dst[:len(src)]
	for direction := int(t.Direction); uint(i) < uint(len(src)); i += direction {
		before := s
		s = step[R](s, A(src[i]), skipsNaN[F](t))
		if isExclusive[F](t) {
			dst[i] = T(before)
		} else {
			dst[i] = T(s)
		}
	}
	return s
}

// scanPair is scanRun for two lanes, each of which fills the other's wait for its last step.
func scanPair[R rule, F form, T, A elem.Native](t *Tile, i int, a, b A, xOut, x, yOut, y []T) (A, A) {
	xOut, yOut, y = xOut[:len(x)], yOut[:len(x)], y[:len(x)]
	for direction := int(t.Direction); uint(i) < uint(len(x)); i += direction {
		xi, yi := A(x[i]), A(y[i])
		if isExclusive[F](t) {
			xOut[i], yOut[i] = T(a), T(b)
		}
		a, b = step[R](a, xi, skipsNaN[F](t)), step[R](b, yi, skipsNaN[F](t))
		if !isExclusive[F](t) {
			xOut[i], yOut[i] = T(a), T(b)
		}
	}
	return a, b
}
