package interpolate

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/mem"
)

// stored are floats, and the bits of halves.
type stored interface{ float64 | float32 | uint16 }

func isHalf[T stored]() bool { return T(1)/2 == 0 }

// gaps are those of row-major elements. A lane's steps are width apart, within one slab.
// Only absent elements are written, and only present ones read.
type gaps[T stored] struct {
	*Job
	out, in          []T
	absent, restarts []uint64
	width, slab      int
}

// batch is about how many gaps are found before they are filled.
const batch = 128

// fillWithin takes the gaps that start at some elements, of which the first starts a word. It returns the starts of those that go on past the end.
func (g *gaps[T]) fillWithin(from, end int) (overhanging []int) {
	var room [2 * batch]int
	for from < end {
		var starts []int
		starts, from = findStarts(&room, g.absent, g.width, from, end)
		overhanging = g.fill(starts, end, overhanging)
	}
	return overhanging
}

// findStarts returns a batch of the absent elements that follow a present one, and where it stopped.
func findStarts(room *[2 * batch]int, absent []uint64, width, from, end int) (starts []int, next int) {
	const together = 8 // are written at once, since the number in a word cannot be foreseen
	found := 0
	for ; from < end && found < batch; from += 64 {
		word, hasEarlier := absent[from/64], from+64-width // so many elements up to its last have one a step before them
		if word == 0 || hasEarlier <= 0 {
			continue
		}
		n, at := min(64, hasEarlier), found
		word &= ^kernel.GetBits(absent, hasEarlier-n, n) << (64 - n)
		for found += bits.OnesCount64(word); at < found; at += together {
			for i := range together {
				room[uint(at+i)%uint(len(room))], word = from+bits.TrailingZeros64(word), word&(word-1)
			}
		}
	}
	return room[:found], from
}

// fill takes the gaps that have some starts, unless they lie at an end of their lanes. It appends the starts of those that it must leave.
func (g *gaps[T]) fill(starts []int, end int, overhanging []int) []int {
	width, isPlain, slabStart, slabEnd := g.width, !isHalf[T]() && g.Times == nil && g.Limit > 0, 0, 0
	for _, first := range starts {
		if first >= slabEnd {
			slabStart = first - first%g.slab
			slabEnd = slabStart + g.slab
		}
		last, next := first-width, first+width
		if last < slabStart || next >= slabEnd {
			continue
		}
		if isPlain && kernel.Bit(g.absent, next) == 0 { // most gaps are of one element
			if g.Reverse {
				last, next = next, last
			}
			if g.restarts == nil || kernel.Bit(g.restarts, first)|kernel.Bit(g.restarts, next) == 0 {
				g.out[first] = T(sorting.Between(float64(g.in[last]), float64(g.in[next]), 0.5))
			}
			continue
		}
		next, steps := g.endOfGap(first, min(end, slabEnd))
		switch {
		case next >= slabEnd || int64(steps-1) > g.Limit:
		case kernel.Bit(g.absent, next) != 0:
			overhanging = append(overhanging, first)
		default:
			g.join(last, steps, slabStart)
		}
	}
	return overhanging
}

// endOfGap returns the first element of a gap's lane that is present or not below an end, and its steps from the one before the gap.
func (g *gaps[T]) endOfGap(first, end int) (next, steps int) {
	absent, width := g.absent, g.width
	if width == 1 {
		next = kernel.FirstBit(absent, first+1, end, 0)
		return next, next - first + 1
	}
	for next, steps = first+width, 2; next < end && kernel.Bit(absent, next) != 0; next += width {
		steps++
	}
	return next, steps
}

// join draws the line between an element and the one so many steps on, unless a segment starts on the way.
func (g *gaps[T]) join(lowest, steps, slabStart int) {
	origin, position, direction := lowest, 0, 1 // in the order of travel
	if g.Reverse {
		origin, direction = lowest+steps*g.width, -1
	}
	hop := direction * g.width
	for step := 1; g.restarts != nil && step <= steps; step++ {
		if kernel.Bit(g.restarts, origin+step*hop) != 0 {
			return
		}
	}
	a, b := float64(g.in[origin]), float64(g.in[origin+steps*hop])
	if isHalf[T]() {
		a, b = g.half(origin), g.half(origin+steps*hop)
	}
	if rise := b - a; !isHalf[T]() && g.Times == nil && rise-rise == 0 && a != b {
		drawLine(g.out, origin, hop, steps, a, rise)
		return
	}
	if g.Times != nil {
		position = (origin - slabStart) / g.width
	}
	// Times are subtracted as integers, so that large ones lose no digits.
	distance := func(step int) float64 {
		if g.Times == nil {
			return float64(step)
		}
		return float64(uint64(int64(direction) * (g.Times[position+step*direction] - g.Times[position])))
	}
	span := distance(steps)
	for step := 1; step < steps; step++ {
		value := a
		if span > 0 {
			value = sorting.Between(a, b, distance(step)/span)
		}
		if at := origin + step*hop; isHalf[T]() {
			elem.Float(value).Store(g.Dst.Kind, mem.Cast[byte](g.out[at:]))
		} else {
			g.out[at] = T(value)
		}
	}
}

// drawLine is join's loop for positions and a finite rise, with none of its tests.
func drawLine[T stored](out []T, origin, hop, steps int, a, rise float64) {
	for step, span := 1, float64(steps); step < steps; step++ {
		out[origin+step*hop] = T(a + float64(float64(step)/span*rise))
	}
}

func (g *gaps[T]) half(i int) float64 {
	return elem.Load(g.Dst.Kind, mem.Cast[byte](g.in), i).Float64()
}
