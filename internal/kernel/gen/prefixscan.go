package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// prefixKernel scans one lane at a time, within registers. A tree is the same
// on every instruction set only if it is always eight steps wide.
func prefixKernel(f *file, l level, op *laneOp) int {
	t, u := f.tile(op), f.unitFor(l, op.parts[0], 1)
	u.copies = max(1, 8/u.lanes)
	if op.isLong {
		u.copies *= 2
	}
	if !op.folds {
		t.hold("NonTemporal")
	}
	t.eachDirection(func(direction int) {
		f.loop(t.lane, t.field("Lanes"), 1, func() { t.scanLane(prefixer{u, direction}).run() })
	})
	return u.width()
}

// A prefixScan is the place of a prefix kernel in one lane.
type prefixScan struct {
	tile
	p        prefixer
	carry    state
	watched  state // what the operation's disturbs sees
	cursors  []cursor
	first    value        // the position of the next step, if the operation wants it
	special  reg.Register // not zero if the outputs are discarded or exclusive
	uncached reg.Register // not zero if they are discarded or go around the cache
}

func (t tile) scanLane(p prefixer) prefixScan {
	one := p.single()
	carry := t.laneState(one)
	watched := carry
	if t.op.threshold != nil {
		watched = state{one.variable(t.op.threshold(one, carry[0]))}
	}
	s := prefixScan{t, p, carry, watched, t.cursors(), t.position(one), t.GP64(), t.GP64()}
	t.MOVBQZX(t.field("Discard"), s.special)
	if t.op.disturbs != nil && t.op.settled == nil {
		t.MOVBQZX(t.field("NonTemporal"), s.uncached)
		t.ORQ(s.special, s.uncached)
	}
	t.ORQ(t.field("Exclusive"), s.special)
	return s
}

func (s prefixScan) run() {
	op, u := s.op, s.p.unit
	ahead, count := s.copyOf(s.field("Ahead")), s.steps()
	if op.total != nil {
		s.testDiscard()
		s.unless("JEQ", func() {
			s.repeat(count, u.width(), func() {
				op.total(u, s.carry, s.elements(u, 0))
				s.advance(u, s.cursors[:1])
			})
		})
	}
	s.repeat(count, u.width(), func() {
		x := s.elements(u, 0)
		u.prefetch(op.stored, s.cursors[0].here().Idx(ahead, 1))
		if op.disturbs == nil {
			s.scan(op.prefix, x)
		} else {
			// A running extreme seldom changes.
			u.testAny(op.disturbs(u, s.watched, x))
			s.usually(func() { s.settled(x, count) }, "JNE", func() { s.scan(op.prefix, x) })
		}
		s.advance(u, s.cursors)
	})
	s.saveLaneState(u.single(), s.carry)
}

func (s prefixScan) testDiscard() { s.CMPB(s.field("Discard"), operand.U8(0)) }

// lowest returns the offset of the lowest of the next n steps.
func (s prefixScan) lowest(n int) int { return min(0, s.p.direction*(n-1)) }

// elements loads as many steps as u takes, but for those skipped first.
func (s prefixScan) elements(u unit, skipped int) value {
	offset := s.p.direction*skipped + s.lowest(u.width())
	return u.loadAs(s.op.stored, s.op.parts[0], s.cursors[0].here().Offset(offset*s.op.stored.size))
}

// advance moves the position and some cursors past as many steps as u takes.
func (s prefixScan) advance(u unit, cursors []cursor) {
	steps := s.p.direction * u.width()
	if one := u.single(); s.op.indexed {
		one.assign(s.first, one.add(s.first, one.number(i64, float64(steps))))
	}
	for _, c := range cursors {
		s.ADDQ(operand.I32(steps*c.size), c.pointer)
	}
}

func (s prefixScan) show(shown state) { s.write(s.p.unit, shown, s.cursors[1:], s.lowest(s.p.width())) }

func (s prefixScan) scan(run runScan, x value) {
	var position value
	if s.op.indexed {
		position = s.p.add(s.first, s.p.pattern(i64, func(element int) uint64 { return uint64(s.lowest(s.p.width()) + element) }))
	}
	before, after := run(s.p, s.carry, x, position)
	if one := s.p.single(); s.op.threshold != nil {
		one.assign(s.watched[0], s.op.threshold(one, s.carry[0]))
	}
	if s.op.folds {
		return
	}
	s.TESTQ(s.special, s.special)
	s.usually(func() { s.show(after) }, "JNE", func() {
		s.testDiscard()
		s.unless("JNE", func() { s.show(before()) })
	})
}

// settled takes elements that disturb nothing. Count has the steps after them.
func (s prefixScan) settled(x value, count reg.Register) {
	if s.op.settled != nil {
		s.scan(s.op.settled, x)
		return
	}
	// The loop is bound by its jumps, so the usual way tests both flags at once.
	show := func(nonTemporal operand.Op) func() {
		known := s
		known.held = map[string]operand.Op{"NonTemporal": nonTemporal}
		return func() { known.show(s.carry) }
	}
	s.testFlag(s.uncached)
	s.usually(show(never), "JNE", func() {
		s.testDiscard()
		s.usually(show(always), "JNE", func() { s.skim(count) })
	})
}

// skim passes over the steps after those in hand until one disturbs. With
// nothing to write, the usual loop would be bound by its own jumps.
func (s prefixScan) skim(count reg.Register) {
	one, wide := s.p.single(), s.p.unit
	wide.copies = 4
	top, done := s.label("skim"), s.label("done")
	s.place(top)
	s.CMPQ(count, operand.I32(wide.width()))
	s.JLT(done)
	x := s.elements(wide, s.p.width())
	disturbed := s.op.disturbs(one, s.watched, x.copy(0))
	for i := 1; i < wide.copies; i++ {
		disturbed = one.either(disturbed, s.op.disturbs(one, s.watched, x.copy(i)))
	}
	one.testAny(disturbed)
	s.JNE(done)
	s.advance(wide, s.cursors[:1])
	s.SUBQ(operand.I32(wide.width()), count)
	s.JMP(top)
	s.place(done)
}
