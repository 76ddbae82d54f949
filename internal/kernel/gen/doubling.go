package main

import "github.com/mmcloughlin/avo/operand"

// doublingKernel scans one lane at a time, for integer sums and products. Each
// output is the one a vector earlier, merged with the total of the elements
// since. Those partial totals come by recursive doubling (Hillis and Steele),
// which takes fewer shuffles than a tree.
func doublingKernel(f *file, l level, op *laneOp) int {
	t, u := f.tile(op), f.unitFor(l, op.stored, 1)
	t.eachDirection(func(direction int) {
		f.loop(t.lane, t.field("Lanes"), 1, func() { t.double(prefixer{u, direction}) })
	})
	return u.lanes
}

func (t tile) double(p prefixer) {
	merge := func(a, c value) value { return t.op.merge(p.unit, state{a}, state{c})[0] }
	k, cursors, count := t.op.stored, t.cursors(), t.steps()
	outputs, ahead := t.laneState(p.unit)[0], t.copyOf(t.field("Ahead"))
	var partials []value // of 1, 2, 4… elements, as they were a vector ago
	for span := 1; span < p.lanes; span *= 2 {
		partials = append(partials, t.empty(p.unit)[0])
	}
	run := func(vectors int, exclusive bool) {
		all := p.unit
		all.copies = vectors
		lowest := min(0, p.direction*(all.width()-1))
		t.repeat(count, all.width(), func() {
			all.prefetch(k, cursors[0].here().Idx(ahead, 1))
			pack := prefixer{all, p.direction}
			shown := pack.split(state{all.load(k, cursors[0].here().Offset(lowest*k.size))})
			earlier, last := append([]value(nil), partials...), outputs
			for i, s := range shown {
				partial := s[0]
				for n := range earlier {
					partial, earlier[n] = merge(p.shiftIn(earlier[n], partial, 1<<n), partial), partial
				}
				next := merge(last, partial)
				shown[i] = (state{next})
				if exclusive {
					shown[i] = state{p.shiftIn(last, next, 1)}
				}
				last = next
			}
			p.assignState(append(state{outputs}, partials...), append(state{last}, earlier...))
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
