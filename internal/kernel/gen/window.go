package main

import "github.com/mmcloughlin/avo/operand"

// windowKernel scans one lane at a time, for integer sums and products. Each
// output is the one a vector earlier, merged with the window of elements since.
// Windows double by a shift and a merge, which takes fewer shuffles than a tree.
func windowKernel(f *file, l level, op *laneOp) int {
	b, u := f.block(op), f.unitFor(l, op.stored, 1)
	b.eachDirection(func(direction int) {
		f.loop(b.lane, b.field("Lanes"), 1, func() { b.slide(prefixer{u, direction}) })
	})
	return u.lanes
}

func (b block) slide(p prefixer) {
	merge := func(a, c value) value { return b.op.merge(p.unit, state{a}, state{c})[0] }
	k, cursors, count := b.op.stored, b.cursors(), b.steps()
	outputs, ahead := b.laneState(p.unit)[0], b.copyOf(b.field("Ahead"))
	var windows []value // of 1, 2, 4… elements, as they were a vector ago
	for span := 1; span < p.lanes; span *= 2 {
		windows = append(windows, b.empty(p.unit)[0])
	}
	run := func(vectors int, exclusive bool) {
		all := p.unit
		all.copies = vectors
		lowest := min(0, p.direction*(all.width()-1))
		b.repeat(count, all.width(), func() {
			all.prefetch(k, cursors[0].here().Idx(ahead, 1))
			pack := prefixer{all, p.direction}
			shown := pack.split(state{all.load(k, cursors[0].here().Offset(lowest*k.size))})
			earlier, last := append([]value(nil), windows...), outputs
			for i, s := range shown {
				window := s[0]
				for n := range earlier {
					window, earlier[n] = merge(p.shiftIn(earlier[n], window, 1<<n), window), window
				}
				next := merge(last, window)
				shown[i] = (state{next})
				if exclusive {
					shown[i] = state{p.shiftIn(last, next, 1)}
				}
				last = next
			}
			p.assignState(append(state{outputs}, windows...), append(state{last}, earlier...))
			b.write(all, pack.joined(shown), cursors[1:], lowest)
			for _, c := range cursors {
				b.ADDQ(operand.I32(p.direction*all.width()*k.size), c.pointer)
			}
		})
	}
	b.CMPQ(b.field("Exclusive"), operand.U8(0))
	b.branch("JNE", func() { run(2, true); run(1, true) }, func() { run(2, false); run(1, false) })
	b.saveLaneState(p.unit, p.fetch(state{outputs}, func(int) int { return p.lanes - 1 }))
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
