package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// prefixKernel scans one lane at a time, within registers. A tree is the same
// on every instruction set only if it is always eight steps wide.
func prefixKernel(f *file, l level, op *laneOp) int {
	b, u := f.block(op), f.unitFor(l, op.parts[0], 1)
	u.copies = max(1, 8/u.lanes)
	if op.isLong {
		u.copies *= 2
	}
	b.eachDirection(func(direction int) {
		f.loop(b.lane, b.field("Lanes"), 1, func() { b.travel(prefixer{u, direction}).run() })
	})
	return u.width()
}

// A journey is the place of a prefix kernel in one lane.
type journey struct {
	block
	p       prefixer
	carry   state
	cursors []cursor
	first   value        // the position of the next step, if the operation wants it
	special reg.Register // not zero if the outputs are discarded or exclusive
}

func (b block) travel(p prefixer) journey {
	j := journey{b, p, b.laneState(p.single()), b.cursors(), b.position(p.single()), b.GP64()}
	b.MOVBQZX(b.field("Discard"), j.special)
	b.ORQ(b.field("Exclusive"), j.special)
	return j
}

func (j journey) run() {
	op, u := j.op, j.p.unit
	ahead, count := j.copyOf(j.field("Ahead")), j.steps()
	if op.total != nil {
		j.testDiscard()
		j.unless("JEQ", func() {
			j.repeat(count, u.width(), func() {
				op.total(u, j.carry, j.elements(u, 0))
				j.advance(u, j.cursors[:1])
			})
		})
	}
	j.repeat(count, u.width(), func() {
		x := j.elements(u, 0)
		u.prefetch(op.stored, j.cursors[0].here().Idx(ahead, 1))
		if op.disturbs == nil {
			j.scan(op.prefix, x)
		} else {
			// A running extreme seldom changes.
			u.testAny(op.disturbs(u, j.carry, x))
			j.usually(func() { j.settled(x, count) }, "JNE", func() { j.scan(op.prefix, x) })
		}
		j.advance(u, j.cursors)
	})
	j.saveLaneState(u.single(), j.carry)
}

func (j journey) testDiscard() { j.CMPB(j.field("Discard"), operand.U8(0)) }

// lowest returns the offset of the lowest of the next n steps.
func (j journey) lowest(n int) int { return min(0, j.p.direction*(n-1)) }

// elements loads as many steps as u takes, but for those skipped first.
func (j journey) elements(u unit, skipped int) value {
	offset := j.p.direction*skipped + j.lowest(u.width())
	return u.loadAs(j.op.stored, j.op.parts[0], j.cursors[0].here().Offset(offset*j.op.stored.size))
}

// advance moves the position and some cursors past as many steps as u takes.
func (j journey) advance(u unit, cursors []cursor) {
	steps := j.p.direction * u.width()
	if one := u.single(); j.op.indexed {
		one.assign(j.first, one.add(j.first, one.number(i64, float64(steps))))
	}
	for _, c := range cursors {
		j.ADDQ(operand.I32(steps*c.size), c.pointer)
	}
}

func (j journey) show(s state) { j.write(j.p.unit, s, j.cursors[1:], j.lowest(j.p.width())) }

func (j journey) scan(stretch stretchScan, x value) {
	var position value
	if j.op.indexed {
		position = j.p.add(j.first, j.p.pattern(i64, func(element int) uint64 { return uint64(j.lowest(j.p.width()) + element) }))
	}
	before, after := stretch(j.p, j.carry, x, position)
	if j.op.folds {
		return
	}
	j.TESTQ(j.special, j.special)
	j.usually(func() { j.show(after) }, "JNE", func() {
		j.testDiscard()
		j.unless("JNE", func() { j.show(before()) })
	})
}

// settled takes elements that disturb nothing. Count has the steps after them.
func (j journey) settled(x value, count reg.Register) {
	if j.op.settled != nil {
		j.scan(j.op.settled, x)
		return
	}
	j.testDiscard()
	j.usually(func() { j.show(j.carry) }, "JNE", func() { j.skim(count) })
}

// skim passes over the steps after those in hand until one disturbs. With
// nothing to write, the usual loop would be bound by its own jumps.
func (j journey) skim(count reg.Register) {
	one, wide := j.p.single(), j.p.unit
	wide.copies = 4
	top, done := j.label("skim"), j.label("done")
	j.place(top)
	j.CMPQ(count, operand.I32(wide.width()))
	j.JLT(done)
	x := j.elements(wide, j.p.width())
	disturbed := j.op.disturbs(one, j.carry, x.copy(0))
	for i := 1; i < wide.copies; i++ {
		disturbed = one.either(disturbed, j.op.disturbs(one, j.carry, x.copy(i)))
	}
	one.testAny(disturbed)
	j.JNE(done)
	j.advance(wide, j.cursors[:1])
	j.SUBQ(operand.I32(wide.width()), count)
	j.JMP(top)
	j.place(done)
}
