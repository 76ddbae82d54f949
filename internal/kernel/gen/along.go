package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The kernels here take lanes whose steps are neighbours in memory. Each
// returns the number of steps that it takes at a time.

// eachDirection emits body for travel up and down memory.
func (b block) eachDirection(body func(direction int)) {
	b.CMPQ(b.field("Direction"), operand.I8(0))
	b.branch("JLT", func() { body(-1) }, func() { body(1) })
	b.leave()
}

// interleavedKernel runs four lanes at once through register transposes, for
// operations whose order must be kept. Beyond four rows the streams evict one
// another, so AVX-512 shares the AVX2 form.
func interleavedKernel(f *file, l level, op *laneOp) int {
	b, u := f.block(op), f.unitFor(l, f64, 1)
	lanes := b.copyOf(b.field("Lanes"))
	f.ADDQ(operand.U8(u.lanes-1), lanes)
	b.eachDirection(func(direction int) {
		f.loop(b.lane, lanes, u.lanes, func() { b.interleave(u, direction) })
	})
	return u.lanes
}

func (b block) interleave(u unit, direction int) {
	op := b.op
	// The last lane stands in for any that are missing, and is stored last.
	var src, dst []reg.Register
	lane := b.copyOf(b.lane)
	for range u.lanes {
		src = append(src, b.cursor("Src", op.stored, lane).pointer)
		dst = append(dst, b.cursor("Dst", op.stored, lane).pointer)
		b.INCQ(lane)
		b.CMPQ(lane, b.field("Lanes"))
		b.unless("JLT", func() { b.DECQ(lane) })
	}
	s, exclusive := state{u.load(f64, b.stateAddress(0))}, b.exclusive(u)
	count := b.steps()
	i := b.copyOf(operand.I32(min(0, direction*(u.lanes-1))))
	b.repeat(count, u.lanes, func() {
		var rows []value
		for _, row := range src {
			rows = append(rows, u.loadAs(op.stored, f64, element(row, i, op.stored)))
		}
		columns, running := u.transpose4(rows), s
		for step := range columns {
			if direction < 0 {
				step = len(columns) - 1 - step
			}
			after := op.step(u, running, columns[step], value{})
			columns[step], running = u.chooseState(exclusive, running, after)[0], after
		}
		u.assignState(s, running)
		rows = u.transpose4(columns)
		for row := len(rows) - 1; row >= 0; row-- {
			u.store(u.convert(rows[row], op.stored), element(dst[row], i, op.stored))
		}
		b.ADDQ(operand.I32(direction*u.lanes), i)
	})
	u.store(s[0], b.stateAddress(0))
}

// prefixKernel scans one lane at a time, within registers. A tree is the same
// on every instruction set only if it is always eight steps wide.
func prefixKernel(f *file, l level, op *laneOp) int {
	b, u := f.block(op), f.unitFor(l, op.parts[0], 1)
	u.copies = max(1, 8/u.lanes)
	b.eachDirection(func(direction int) {
		f.loop(b.lane, b.field("Lanes"), 1, func() { b.prefix(prefixer{u, direction}) })
	})
	return u.width()
}

func (b block) prefix(p prefixer) {
	op, one := b.op, p.single()
	carry, cursors, first := b.laneState(one), b.cursors(), b.position(one)
	lowest := min(0, p.direction*(p.width()-1))
	write := func(s state) { b.write(p.unit, s, cursors[1:], lowest) }
	unlessDiscarded := func(body func()) {
		b.CMPB(b.field("Discard"), operand.U8(0))
		b.unless("JNE", body)
	}
	b.repeat(b.steps(), p.width(), func() {
		x := p.loadAs(op.stored, op.parts[0], at(cursors[0].pointer, lowest*op.stored.size))
		scan := func() {
			var position value
			if op.indexed {
				position = p.add(first, p.pattern(i64, func(element int) uint64 { return uint64(lowest + element) }))
			}
			before, after := op.prefix(p, carry, x, position)
			unlessDiscarded(func() {
				b.CMPQ(b.field("Exclusive"), operand.U8(0))
				b.branch("JNE", func() { write(before()) }, func() { write(after) })
			})
		}
		if op.disturbs == nil {
			scan()
		} else {
			// A running extreme seldom changes.
			p.testAny(op.disturbs(p.unit, carry, x))
			b.branch("JEQ", func() { unlessDiscarded(func() { write(carry) }) }, scan)
		}
		if op.indexed {
			one.assign(first, one.add(first, one.number(i64, float64(p.direction*p.width()))))
		}
		for _, c := range cursors {
			b.ADDQ(operand.I32(p.direction*p.width()*c.size), c.pointer)
		}
	})
	b.saveLaneState(one, carry)
}

// foldKernel reduces one lane at a time, in many interleaved stretches.
func foldKernel(f *file, l level, op *laneOp) int {
	b, many := f.block(op), f.unitFor(l, op.parts[0], 4)
	one := many.single()
	f.loop(b.lane, b.field("Lanes"), 1, func() {
		src, count, first := b.cursors()[0], b.steps(), b.position(one)
		take := func(u unit, s state) {
			f.repeat(count, u.width(), func() {
				for i := range u.copies {
					x := one.loadAs(op.stored, op.parts[0], at(src.pointer, i*u.lanes*src.size))
					if one.assignState(s.copy(i), op.step(one, s.copy(i), x, first)); op.indexed {
						one.assign(first, one.add(first, one.number(i64, float64(u.lanes))))
					}
				}
				f.ADDQ(operand.I32(u.width()*src.size), src.pointer)
			})
		}
		if op.indexed {
			first = one.add(first, one.pattern(i64, func(lane int) uint64 { return uint64(lane) }))
		}
		s := b.empty(one).each(func(_ int, v value) value { return many.variable(v) })
		take(many, s)
		s = op.merge(one, op.merge(one, s.copy(0), s.copy(1)), op.merge(one, s.copy(2), s.copy(3)))
		take(one, s)
		for span := one.lanes / 2; span > 0; span /= 2 {
			s = op.merge(one, s, s.each(func(_ int, v value) value {
				return one.permute(v, func(lane int) int { return lane ^ span })
			}))
		}
		b.saveLaneState(one, op.merge(one, b.laneState(one), s))
	})
	f.leave()
	return one.lanes
}
