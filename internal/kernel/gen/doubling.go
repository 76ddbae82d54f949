package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// doublingKernel scans one lane at a time, for integer sums and products, whose order is free.
func doublingKernel(f *file, l level, op *laneOp) int {
	t, u := f.tile(op), f.unitFor(l, op.stored, 1)
	t.hold("NonTemporal")
	t.eachDirection(func(direction int) {
		f.loop(t.lane, t.field("Lanes"), 1, func() { t.double(prefixer{u, direction}) })
	})
	return u.lanes
}

// An advancer returns a vector's outputs, given its elements and the last outputs, and updates what it holds.
type advancer func(held state, last, x value) value

// byDoubling merges the output a vector earlier with the total of the elements since. Those
// come by recursive doubling (Hillis and Steele), which takes fewer shuffles than a tree.
func (t tile) byDoubling(p prefixer) (partials state, advance advancer) {
	for span := 1; span < p.lanes; span *= 2 { // of 1, 2, 4… elements, as they were a vector ago
		partials = append(partials, t.empty(p.unit)[0])
	}
	return partials, func(earlier state, last, x value) value {
		for n := range earlier {
			x, earlier[n] = t.merged(p, p.shiftIn(earlier[n], x, 1<<n), x), x
		}
		return t.merged(p, last, x)
	}
}

// byHalves scans each 16 bytes on their own, and then their totals, since AVX2 is slow to cross between them.
func (t tile) byHalves(p prefixer, start value) (state, advancer) {
	const totals, through = 0, 1 // of each half, and of all up to its end
	half, identity := p.lanes/2, t.empty(p.unit)[0]
	return state{t.empty(p.unit)[0], p.variable(start)}, func(held state, _, x value) value {
		for span := 1; span < half; span *= 2 {
			low, high, bytes := identity, x, 16-span*x.size
			if p.direction < 0 {
				low, high, bytes = x, identity, span*x.size
			}
			x = t.merged(p, p.each("VPALIGNR", x.kind, immediate(bytes), low, high), x)
		}
		own := p.fetch(state{x}, func(step int) int { return step | (half - 1) })[0]
		before := t.merged(p, held[through], p.shiftIn(held[totals], own, half))
		held[totals], held[through] = own, t.merged(p, before, own)
		return t.merged(p, before, x)
	}
}

func (t tile) merged(p prefixer, a, b value) value { return t.op.merge(p.unit, state{a}, state{b})[0] }

func (t tile) double(p prefixer) {
	k, cursors, count := t.op.stored, t.cursors(), t.steps()
	outputs, ahead := t.laneState(p.unit)[0], t.copyOf(t.field("Ahead"))
	var held state
	var advance advancer
	if k == i32 && !p.hasMasks() && t.op.family == "Cum"+addition.name { // a product would wait for two multiplications
		held, advance = t.byHalves(p, outputs)
	} else {
		held, advance = t.byDoubling(p)
	}
	run := func(vectors int, exclusive bool) {
		all := p.unit
		all.copies = vectors
		lowest := min(0, p.direction*(all.width()-1))
		t.repeat(count, all.width(), func() {
			all.prefetch(k, cursors[0].here().Idx(ahead, 1))
			pack := prefixer{all, p.direction}
			shown := pack.split(state{all.load(k, cursors[0].here().Offset(lowest*k.size))})
			latest, last := slices.Clone(held), outputs
			for i, s := range shown {
				next := advance(latest, last, s[0])
				shown[i] = state{next}
				if exclusive {
					shown[i] = state{p.shiftIn(last, next, 1)}
				}
				last = next
			}
			p.assignState(append(state{outputs}, held...), append(state{last}, latest...))
			t.write(all, pack.joined(shown), cursors[1:], lowest)
			for _, c := range cursors {
				t.ADDQ(operand.I32(p.direction*all.width()*k.size), c.pointer)
			}
		})
	}
	t.CMPQ(t.field("Exclusive"), operand.U8(0))
	t.branch("JNE", func() { run(2, true); run(1, true) }, func() { run(2, false); run(1, false) })
	t.saveLaneState(p.unit, p.fetch(state{outputs}, func(int) int { return p.lanes - 1 }))
}

// shiftIn moves v on by some steps, and fills the first with the last of earlier.
func (p prefixer) shiftIn(earlier, v value, steps int) value {
	low, high, bytes := earlier, v, p.bytes-steps*v.size
	if p.direction < 0 {
		low, high, bytes = v, earlier, steps*v.size
	}
	if p.hasMasks() {
		return p.each("VALIGND", v.kind, immediate(bytes/4), low, high)
	}
	switch middle := p.each("VPERM2I128", v.kind, immediate(0x21), high, low); {
	case bytes < 16:
		return p.each("VPALIGNR", v.kind, immediate(bytes), low, middle)
	case bytes > 16:
		return p.each("VPALIGNR", v.kind, immediate(bytes-16), middle, high)
	default:
		return middle
	}
}
