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
	end := b.copyOf(b.field("Lanes"))
	f.ADDQ(operand.U8(u.lanes-1), end)
	lanes := f.local(end)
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
	start := func(plane string) reg.Register {
		pointer, lead := b.cursor(plane, op.stored, lane).pointer, b.copyOf(lane)
		b.ANDQ(operand.U8(u.lanes-1), lead)
		b.MOVQ(b.field("Lead").Idx(lead, 8), lead)
		b.LEAQ(element(pointer, lead, op.stored), pointer)
		return pointer
	}
	for range u.lanes {
		src, dst = append(src, start("Src")), append(dst, start("Dst"))
		b.INCQ(lane)
		b.CMPQ(lane, b.field("Lanes"))
		b.unless("JLT", func() { b.DECQ(lane) })
	}
	s, exclusive := state{u.load(f64, b.stateAddress(0))}, b.exclusive(u)
	count := b.steps()
	i := b.copyOf(operand.I32(min(0, direction*(u.lanes-1))))
	run := func(streams bool) {
		b.repeat(count, u.lanes, func() {
			var rows []value
			for _, row := range src {
				if rows = append(rows, u.loadAs(op.stored, f64, element(row, i, op.stored))); streams {
					b.PREFETCHT0(element(row, i, op.stored).Offset(direction * 512))
				}
			}
			rows = u.transpose4(b.stepColumns(u, s, u.transpose4(rows), exclusive, direction))
			for row := len(rows) - 1; row >= 0; row-- {
				if v, to := u.convert(rows[row], op.stored), element(dst[row], i, op.stored); streams {
					b.VMOVNTPS(v.part(0), to)
				} else {
					u.store(v, to)
				}
			}
			b.ADDQ(operand.I32(direction*u.lanes), i)
		})
	}
	cached, done := b.label("cached"), b.label("done")
	b.CMPB(b.field("Stream"), operand.U8(0))
	b.JEQ(cached)
	for _, row := range dst {
		u.jumpIfMisaligned(op.stored, element(row, i, op.stored), cached)
	}
	run(true)
	b.JMP(done)
	b.place(cached)
	run(false)
	b.place(done)
	u.store(s[0], b.stateAddress(0))
}

// stepColumns moves s through the columns, and returns their outputs.
func (b block) stepColumns(u unit, s state, columns []value, exclusive condition, direction int) []value {
	running := s
	for step := range columns {
		if direction < 0 {
			step = len(columns) - 1 - step
		}
		after := b.op.step(u, running, columns[step], value{})
		columns[step], running = u.chooseState(exclusive, running, after)[0], after
	}
	u.assignState(s, running)
	return columns
}

// prefixKernel scans one lane at a time, within registers. A tree is the same
// on every instruction set only if it is always eight steps wide.
func prefixKernel(f *file, l level, op *laneOp) int {
	b, u := f.block(op), f.unitFor(l, op.parts[0], 1)
	if u.copies = max(1, 8/u.lanes); op.isLong {
		u.copies *= 2
	}
	b.eachDirection(func(direction int) {
		f.loop(b.lane, b.field("Lanes"), 1, func() { b.prefix(prefixer{u, direction}) })
	})
	return u.width()
}

func (b block) prefix(p prefixer) {
	op, one := b.op, p.single()
	carry, cursors, first := b.laneState(one), b.cursors(), b.position(one)
	lowest := min(0, p.direction*(p.width()-1))
	special, ahead := b.GP64(), b.copyOf(b.field("Ahead"))
	b.MOVBQZX(b.field("Discard"), special)
	b.ORQ(b.field("Exclusive"), special)
	write := func(s state) { b.write(p.unit, s, cursors[1:], lowest) }
	unlessDiscarded := func(body func()) {
		b.CMPB(b.field("Discard"), operand.U8(0))
		b.unless("JNE", body)
	}
	count := b.steps()
	if op.total != nil {
		b.CMPB(b.field("Discard"), operand.U8(0))
		b.unless("JEQ", func() {
			b.repeat(count, p.width(), func() {
				op.total(p.unit, carry, p.loadAs(op.stored, op.parts[0], cursors[0].here().Offset(lowest*op.stored.size)))
				b.ADDQ(operand.I32(p.direction*p.width()*op.stored.size), cursors[0].pointer)
			})
		})
	}
	b.repeat(count, p.width(), func() {
		x := p.loadAs(op.stored, op.parts[0], at(cursors[0].pointer, lowest*op.stored.size))
		p.prefetch(op.stored, cursors[0].here().Idx(ahead, 1))
		scan := func(stretch stretchScan) {
			var position value
			if op.indexed {
				position = p.add(first, p.pattern(i64, func(element int) uint64 { return uint64(lowest + element) }))
			}
			before, after := stretch(p, carry, x, position)
			if !op.folds {
				b.TESTQ(special, special)
				b.usually(func() { write(after) }, "JNE", func() { unlessDiscarded(func() { write(before()) }) })
			}
		}
		settled := func() { unlessDiscarded(func() { write(carry) }) }
		if op.settled != nil {
			settled = func() { scan(op.settled) }
		}
		if op.disturbs == nil {
			scan(op.prefix)
		} else {
			// A running extreme seldom changes.
			p.testAny(op.disturbs(p.unit, carry, x))
			b.usually(settled, "JNE", func() { scan(op.prefix) })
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
