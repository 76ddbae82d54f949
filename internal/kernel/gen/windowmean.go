package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// Most of a mean's work would be to tell whether a window's elements are all equal, when their sum may not
// give their value. So the kernel only sums. After each run it looks for a streak of equal elements that
// crosses the run's start, which seldom takes more than a glance, and only if their sum may be inexact.

// talliedMean is the counted mean with an integer for its count, to which a condition adds in one instruction.
// Each starts from half the bits of 2^52, so the sum of two has the bits of 2^52 plus their count.
func talliedMean() windowOp {
	const offset = 1 << 52
	mean := windowMean()
	op := mean.counted()
	op.empty[0] = math.Float64bits(offset) / 2
	op.with = func(w windowUnit, s state, x []value, before bool) state {
		present := w.isNumber(x[0])
		return append(state{w.countIf(s[0].as(i64), present).as(f64)}, mean.with(w, s, x, present, before)...)
	}
	op.join = func(w windowUnit, s, later state) state {
		w.count = w.sub(w.add(later[0].as(i64), s[0].as(i64)).as(f64), w.number(f64, offset))
		return mean.join(w, s, later)
	}
	return op
}

// The parts of an exactMean, after its count.
const scaledSum, plainSum, someBits, everyBits = 1, 2, 3, 4

// exactMean is window.mean, for where no run can be looked over afterwards. It tells
// equal elements by the bits that some have, and that every one has.
func exactMean(quotient showing) statistic {
	mean, scaling := windowMean(), windowMean()
	mean.empty, mean.mendsEquals = []float64{0, 0, 0, math.Float64frombits(math.MaxUint64)}, false
	mean.with = func(w windowUnit, s state, x []value, present condition, before bool) state {
		term := w.keep(present, x[0])
		return append(scaling.with(w, s, x, present, before), w.add(s[plainSum], term), w.or(s[someBits], term), w.choose(present, w.and(s[everyBits], x[0]), s[everyBits]))
	}
	mean.join = func(w windowUnit, s, later state) state {
		inexact, bits := quotient(w, s, later), w.or(later[someBits], s[someBits])
		areEqual := w.compare(bits.as(i64), equal, w.and(later[everyBits], s[everyBits]).as(i64))
		return state{w.choose(w.both(areEqual, w.hasTooFew().not()), bits, inexact)}
	}
	return mean
}

// plainQuotient is the mean by times.
func plainQuotient(w windowUnit, s, later state) value {
	total := w.add(later[plainSum], s[plainSum])
	isFinite := w.isNumber(w.finiteOrNaN(total))
	total = w.choose(isFinite, total, w.add(later[scaledSum], s[scaledSum]))
	return w.div(w.blanked(total), w.choose(isFinite, w.count, w.mul(w.count, w.scale)))
}

// scaledQuotient is the mean by count.
func scaledQuotient(w windowUnit, s, later state) value {
	return w.div(w.blanked(w.add(later[scaledSum], s[scaledSum])), w.mul(w.count, w.scale))
}

// scaledProduct is that of windows that must be full.
func scaledProduct(w windowUnit, s, later state) value {
	return w.blanked(w.times(w.add(later[scaledSum], s[scaledSum]), windowPerCount))
}

// A streak is the last present element, its position, and that of the last one that differs from it.
// It lies after the slots, with its positions counted from the next run.
const lastElement, lastAt, otherAt = 0, 1, 2

func (w windowUnit) noStreak() state {
	return state{w.variable(w.number(f64, math.NaN())), w.variable(w.number(f64, math.Inf(-1))), w.variable(w.number(f64, math.Inf(-1)))}
}

func (w windowUnit) differs(x, last value) condition {
	return w.both(w.isNumber(x), w.compare(x.as(i64), notEqual, last.as(i64)))
}

// sumsInexactly fails where x has so few digits that it loses none beside itself at the mean's scale. A window of it then has an
// exact sum, as one of zeros, counts or float32s has. It holds for -0, whose sum is +0.
func (w windowUnit) sumsInexactly(x value) condition {
	kept := w.mul(w.sub(w.plusProduct(x, x, w.param(windowScale)), x), w.param(windowPerScale))
	if !w.isDense { // a gap says nothing of the elements around it
		kept = w.keep(w.isNumber(x), kept)
	}
	return w.compare(kept.as(i64), notEqual, x.as(i64))
}

// mayBeEqual is the glance at so many rows from start on. Every window has their first element.
// It fails where every window is sure to have two values.
func (s windowStrip) mayBeEqual(first value, start walker, rows operand.Mem) condition {
	w := s.w
	if s.isDense { // each has half a run on one side of the first, which even a plateau seldom spans
		half := w.copyOf(rows)
		w.SHRQ(operand.U8(1), half)
		isEqual := func() condition { return w.compare(first, equal, w.gather(f64, w.moved(start, half).pointer, 1)) }
		later := isEqual()
		w.NEGQ(half)
		return w.either(later, isEqual())
	}
	// Each has the first and its neighbours on one side. Two of those are seldom both gaps.
	neighbours := func(direction int32) condition {
		least, most, next := w.pick(smallest, first, w.number(f64, math.Inf(1))), w.pick(largest, first, w.number(f64, math.Inf(-1))), start
		for distance := range int32(2) {
			step := w.copyOf(operand.I32(0))
			w.CMPQ(w.copyOf(rows), operand.I32(2*distance+1))
			w.CMOVQGT(w.copyOf(operand.I32(direction)), step)
			next = w.moved(next, step)
			x := w.gather(f64, next.pointer, 1)
			least, most = w.pick(smallest, x, least), w.pick(largest, x, most)
		}
		return w.compare(least, less, most).not()
	}
	return w.either(neighbours(-1), neighbours(1))
}

// mendEquals corrects the outputs of the so many rows just taken, before which so many of the tile's were left.
func (s windowStrip) mendEquals(rows, left operand.Mem) {
	w, back := s.w, s.w.copyOf(rows)
	w.NEGQ(back)
	in, done := w.moved(s.inputs[0], back), w.label("mended")
	w.CMPQ(w.tile.steps(), left)
	w.unless("JEQ", func() { // the streak before a tile has been noted
		first := w.gather(f64, in.pointer, 1)
		mayBeEqual := s.mayBeEqual(first, in, rows)
		w.testAny(mayBeEqual)
		w.JEQ(done)
		w.testAny(w.both(mayBeEqual, w.sumsInexactly(first)))
		w.JEQ(done)
		s.noteStreak(in, w.tile.field("Length"))
	})
	out, place := w.moved(s.output, back), s.afterSlots()
	streak := make(state, otherAt+1).each(func(part int, _ value) value { return w.load(f64, place.Offset(part*s.partBytes())) })
	one := w.single()
	now, outside := one.variable(w.number(f64, 0)), one.variable(one.neg(w.param(windowLength)))
	w.repeat(w.copyOf(rows), 1, func() {
		x := w.gather(f64, in.pointer, 1)
		w.assign(streak[otherAt], w.choose(w.differs(x, streak[lastElement]), streak[lastAt], streak[otherAt]))
		w.testAny(w.isNegative(streak[otherAt]))
		w.JEQ(done)
		w.assignState(streak[:otherAt], w.chooseState(w.isNumber(x), state{x, now}, streak[:otherAt]))
		mean := w.gather(f64, out.pointer, 1)
		w.scatter(w.choose(w.both(w.compare(streak[otherAt], lessEqual, outside), w.isNumber(mean)), streak[lastElement], mean), out.pointer)
		one.assign(now, one.add(now, w.number(f64, 1)))
		one.assign(outside, one.add(outside, w.number(f64, 1)))
		w.ADDQ(in.row, in.pointer)
		w.ADDQ(out.row, out.pointer)
	})
	w.place(done)
}

// noteStreak goes back through so many rows before end, until it has met two values in every lane.
func (s windowStrip) noteStreak(end walker, rows operand.Mem) {
	w, in, done := s.w, s.w.before(end), s.w.label("noted")
	streak, now, never := w.noStreak(), w.single().variable(w.number(f64, -1)), w.number(f64, math.Inf(-1))
	w.repeat(w.copyOf(rows), 1, func() {
		x := w.gather(f64, in.pointer, 1)
		w.assignState(streak[:otherAt], w.chooseState(w.isNaN(streak[lastElement]), state{x, now}, streak[:otherAt]))
		w.assign(streak[otherAt], w.pick(largest, streak[otherAt], w.choose(w.differs(x, streak[lastElement]), now, never)))
		w.testAny(w.compare(streak[otherAt], equal, never))
		w.JEQ(done)
		w.single().assign(now, w.single().sub(now, w.number(f64, 1)))
		w.SUBQ(in.row, in.pointer)
	})
	w.place(done)
	s.save(streak, s.afterSlots().Base)
}
