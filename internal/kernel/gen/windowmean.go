package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Most of a dense mean's work is to tell whether a window's elements are all equal. Two pairs
// of elements show that for none of a run's windows they are, and then sums will do. So going
// back, a strip keeps only a sum and the element itself in each slot, as the parts sum and some.

// sums returns s with the statistic that is right unless a window's elements are equal.
func (s windowStrip) sums() windowStrip {
	s.with = func(w windowUnit, summary state, x []value, _ bool) state {
		return state{w.withScaled(summary[0], x[0]), x[0]}[:len(summary)]
	}
	s.value = func(w windowUnit, earlier, later state) value {
		return w.withOneNaN(w.meanOf(earlier[0], later[0], w.param(windowMinCount)))
	}
	s.empty = s.empty[:1]
	return s
}

// forwardMean is forward for a dense mean.
func (s windowStrip) forwardMean(output cursor, rows reg.Register) {
	s.w.testAny(s.mayHaveEqualWindow(rows))
	s.w.branch("JNE", func() {
		s.completeSuffixes()
		s.forward(output, rows)
	}, func() { s.sums().forward(output, rows) })
}

// backwardMean is backward for a dense mean.
func (s windowStrip) backwardMean(count reg.Register) {
	withElement := s.sums()
	withElement.empty = s.empty[:2]
	withElement.backward(count)
}

// mayHaveEqualWindow compares the ends of the last run's second half, and those of the
// first half of the next rows. Each window has one of those halves.
func (s windowStrip) mayHaveEqualWindow(rows reg.Register) condition {
	w, in := s.w, s.cursors[0]
	half := w.copyOf(w.tile.field("Length"))
	w.SHRQ(operand.U8(1), half)
	inSlot := func(number operand.Op, back int) value {
		return w.load(i64, at(s.slot(number), s.partBytes()-back*int(s.slotBytes())))
	}
	earlier := w.compare(inSlot(half, 1), equal, inSlot(w.tile.field("Length"), 2))
	last := w.copyOf(rows)
	w.DECQ(last)
	w.CMPQ(half, last)
	w.CMOVQGT(last, half)
	w.IMULQ(s.rowOf(in), half)
	return w.either(earlier, w.compare(w.load(i64, in.here()), equal, w.load(i64, element(in.pointer, half, in.kind))))
}

// completeSuffixes turns the elements in the slots into the bits that some and that every one of a suffix has.
func (s windowStrip) completeSuffixes() {
	w, count := s.w, s.w.copyOf(s.w.tile.field("Length"))
	w.DECQ(count)
	slot, bits := s.slot(count), s.nothing(nil)[1:]
	w.repeat(count, 1, func() {
		w.SUBQ(s.slotBytes(), slot)
		x := w.load(f64, at(slot, s.partBytes()))
		w.assignState(bits, state{w.or(bits[0], x), w.and(bits[1], x)})
		s.save(bits, at(slot, s.partBytes()))
	})
}
