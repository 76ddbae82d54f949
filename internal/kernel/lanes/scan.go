package lanes

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// The plain kernels of the scans whose state is one value. Their definition is
// scanLanes, and the others take several lanes at a time where the layout allows.
// Each loop has a function to itself, or the compiler would run out of registers,
// and only the common forms have their own, since each adds to a program's size.

// shortestRun is the number of steps that repay slicing the planes for a lane, or a call for a strip.
const shortestRun = 8

// scan is their Kernel.
func scan[R rule, T, A elem.Native](t *Tile, from, to, lane, end int) {
	var p planes[T, A]
	p.take(t)
	switch {
	case t.Adjacent && end-lane >= shortestRun && (p.form == len(restarting{}) || p.form == len(usual{}) && to-from < shortestRun):
		for ; from < to; from++ {
			scanRow[R](&p, from, lane, p.states[lane:end])
		}
		return
	case t.Adjacent && !t.Marked:
		whole := end - (end-lane)%strip
		scanByStrips[R](&p, from, to, lane, whole)
		lane = whole
	}
	i, j, k := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), place(&t.Restart, from, lane)
	switch stride := t.Src[0].Row; {
	case to-from >= shortestRun && stride != 0 && t.Dst.Row == stride && (!t.Marked || t.Restart.Row == stride):
		scanByRuns[R](&p, from, to, lane, end)
	case p.form == len(usual{}) && t.liesEndToEnd(to-from):
		scanPacked[R](p.states[lane:end], to-from, p.dst[j:], p.src[i:][:(end-lane)*(to-from)])
	case p.form == len(usual{}):
		scanLanes[R, usual](&p, p.states[lane:end], i, j, k, to-from)
	default:
		scanLanes[R, general](&p, p.states[lane:end], i, j, k, to-from)
	}
}

func scanByStrips[R rule, T, A elem.Native](p *planes[T, A], from, to, lane, end int) {
	stripSteps := max(4*p.StripSteps, shortestRun) // a strip is a quarter as wide as AVX2's
	for t, states := p.Tile, mem.FoursOf(p.states); from < to && lane < end; from += stripSteps {
		i, j, steps := place(&t.Src[0], from, 0), place(&t.Dst, from, 0), min(stripSteps, to-from)
		for l := lane; l < end; l += strip {
			switch {
			case p.form == len(usual{}):
				scanStrip[R, usual](p, states.At(l), i+l, j+l, steps)
			case p.form == len(skipping{}) && isFloat[T]():
				scanStrip[R, skipping](p, states.At(l), i+l, j+l, steps)
			default:
				scanStrip[R, general](p, states.At(l), i+l, j+l, steps)
			}
		}
	}
}

// scanByRuns is for planes whose steps are equally far apart, so that one index serves them all.
func scanByRuns[R rule, T, A elem.Native](p *planes[T, A], from, to, lane, end int) {
	t, s := p.Tile, p.states
	lowest, first, n := t.extent(from, to)
	for ; lane < end; lane++ {
		i, j := place(&t.Src[0], lowest, lane), place(&t.Dst, lowest, lane)
		dst, src := p.dst[j:j+n], p.src[i:i+n]
		k := place(&t.Restart, lowest, lane)
		switch {
		case p.form == len(usual{}) && lane+1 < end:
			i, j = i+t.Src[0].Col, j+t.Dst.Col
			s[lane], s[lane+1] = scanPair[R](t.Src[0].Row, first, s[lane], s[lane+1], dst, src, p.dst[j:j+n], p.src[i:i+n])
			lane++
		case p.form == len(usual{}):
			s[lane] = scanRun[R, usual](p, first, s[lane], dst, src, k)
		case p.form == len(skipping{}) && isFloat[T]():
			s[lane] = scanRun[R, skipping](p, first, s[lane], dst, src, k)
		case p.form == len(excluding{}):
			s[lane] = scanRun[R, excluding](p, first, s[lane], dst, src, k)
		case p.form == len(restarting{}) && t.Src[0].Row == 1:
			for i := 0; i < n; i += 64 {
				steps := min(64, n-i)
				s[lane] = scanWord[R](kernel.GetBits(p.restarts, k+i, steps), s[lane], p.nothing, dst[i:], src[i:][:steps])
			}
		default:
			s[lane] = scanRun[R, general](p, first, s[lane], dst, src, k)
		}
	}
}

// planes are a tile with its elements typed.
type planes[T, A elem.Native] struct {
	*Tile
	src, dst []T
	states   []A
	restarts []uint64
	nothing  A   // the empty state
	form     int // see formOf
}

func (p *planes[T, A]) take(t *Tile) {
	p.Tile, p.states, p.nothing, p.form = t, Part[A](t.State, 0), empty[A](t, 0), formOf(t)
	p.src, _ = elements[T](&t.Src[0])
	p.dst, _ = elements[T](&t.Dst)
	p.restarts = mem.Cast[uint64](t.Restart.Data)
}

// scanLanes takes one lane after another. The first starts at element i of the
// input, j of the output and k of the marks.
func scanLanes[R rule, F form, T, A elem.Native](p *planes[T, A], states []A, i, j, k, steps int) {
	src, dst, t := p.src, p.dst, p.Tile
	for lane, s := range states {
		for i, j, k, left := i, j, k, steps; left > 0; i, j, k, left = i+t.Src[0].Row, j+t.Dst.Row, k+t.Restart.Row, left-1 {
			if restarts[F](t) && kernel.Bit(p.restarts, k) != 0 {
				s = p.nothing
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

// scanPacked is the usual scanLanes for lanes that lie end to end.
func scanPacked[R rule, T, A elem.Native](states []A, steps int, dst, src []T) {
	dst, i := dst[:len(src)], uint(0)
	for lane, s := range states {
		for end := min(i+uint(steps), uint(len(src))); i < end; i++ {
			s = step[R](s, A(src[i]), false)
			dst[i] = T(s)
		}
		states[lane] = s
	}
}

// scanRow is one step of Adjacent lanes that have no option but Restart. It visits only the marks that are set.
func scanRow[R rule, T, A elem.Native](p *planes[T, A], from, lane int, states []A) {
	for j, k := 0, place(&p.Restart, from, lane); p.Marked && j < len(states); j += 64 {
		for marks := kernel.GetBits(p.restarts, k+j, min(64, len(states)-j)); marks != 0; marks &= marks - 1 {
			states[j+bits.TrailingZeros64(marks)] = p.nothing
		}
	}
	dst, src := p.dst[place(&p.Dst, from, lane):][:len(states)], p.src[place(&p.Src[0], from, lane):][:len(states)]
	for j, s := range states {
		s = step[R](s, A(src[j]), false)
		states[j], dst[j] = s, T(s)
	}
}

// scanStrip is scanLanes for a strip of Adjacent lanes that have no marks.
func scanStrip[R rule, F form, T, A elem.Native](p *planes[T, A], state *[strip]A, i, j, steps int) {
	src, dst, t := mem.FoursOf(p.src), mem.FoursOf(p.dst), p.Tile
	a, b, c, d := state[0], state[1], state[2], state[3]
	for srcStep, dstStep := t.Src[0].Row, t.Dst.Row; steps > 0; i, j, steps = i+srcStep, j+dstStep, steps-1 {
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

// scanRun takes a lane from element i on. Element 0 has mark k.
func scanRun[R rule, F form, T, A elem.Native](p *planes[T, A], i int, s A, dst, src []T, k int) A {
	t, dst := p.Tile, dst[:len(src)]
	for stride := t.Src[0].Row; uint(i) < uint(len(src)); i += stride {
		if restarts[F](t) && kernel.Bit(p.restarts, k+i) != 0 {
			s = p.nothing
		}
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

// scanWord is scanRun for neighbouring steps, which have the bits of a word for their only option.
//
//go:noinline
func scanWord[R rule, T, A elem.Native](restarts uint64, s, nothing A, dst, src []T) A {
	dst = dst[:len(src)]
	for i, x := range src {
		if restarts&1 != 0 {
			s = nothing
		}
		s, restarts = step[R](s, A(x), false), restarts>>1
		dst[i] = T(s)
	}
	return s
}

// scanPair is the usual scanRun for two lanes, each of which fills the other's wait for its last step.
func scanPair[R rule, T, A elem.Native](stride, i int, a, b A, xOut, x, yOut, y []T) (A, A) {
	xOut, yOut, y = xOut[:len(x)], yOut[:len(x)], y[:len(x)]
	for ; uint(i) < uint(len(x)); i += stride {
		a, b = step[R](a, A(x[i]), false), step[R](b, A(y[i]), false)
		xOut[i], yOut[i] = T(a), T(b)
	}
	return a, b
}
