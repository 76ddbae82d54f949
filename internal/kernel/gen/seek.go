package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// seekKernel returns the along kernel of a search. Carrying positions beside
// the values costs more than finding the extreme first, and then, if it beats
// the state, looking for it again in cache.
func (o order) seekKernel(beats func(u unit, x, best value) condition) alongKernel {
	return func(f *file, l level, op *laneOp) int {
		b, many := f.block(op), f.unitFor(l, op.stored, 4)
		scalar := f.scalar()
		f.loop(b.lane, b.field("Lanes"), 1, func() {
			src := b.cursors()[0].pointer
			best := b.extremeOf(many, o, src)
			wide := scalar.convert(value{best.kind, []operand.Op{lowBlock(best.part(0))}}, op.parts[0])
			c := beats(scalar, wide, scalar.load(op.parts[0], b.stateAddress(0)))
			f.TESTL(operand.U32(1), scalar.packed(c, 0))
			f.unless(map[bool]string{false: "JEQ", true: "JNE"}[c.negated], func() { b.seek(many, src, best, wide) })
		})
		f.leave()
		return many.lanes
	}
}

// extremeOf returns, in every lane, the extreme of the steps at src. That is
// NaN if one is and they are not skipped.
func (b block) extremeOf(many unit, o order, src reg.Register) value {
	k, one, from, count := b.op.stored, many.single(), b.copyOf(src), b.steps()
	best, watchesNaN := many.variable(many.bits(k, o.weakest(k))), k.float && !b.op.skipsNaN
	var sawNaN condition
	if watchesNaN {
		sawNaN = one.isNaN(best.copy(0))
	}
	take := func(u unit) {
		b.repeat(count, u.width(), func() {
			x := u.load(k, at(from, 0))
			u.assign(best, u.pick(o, x, best))
			for i := 0; watchesNaN && i < u.copies; i += 2 {
				one.include(sawNaN, one.compare(x.copy(i), unordered, x.copy(i+1)))
			}
			b.ADDQ(operand.I32(u.width()*k.size), from)
		})
	}
	take(many)
	best = one.pick(o, one.pick(o, best.copy(0), best.copy(1)), one.pick(o, best.copy(2), best.copy(3)))
	take(one)
	best = one.across(best, func(a, b value) value { return one.pick(o, a, b) })
	if watchesNaN {
		one.testAny(sawNaN)
		b.rarely("JNE", func() { one.assign(best, one.bits(k, k.signBit()-1)) })
	}
	return best
}

// seek makes the first step at src that is best, if there is one, the lane's state.
func (b block) seek(many unit, src reg.Register, best, wide value) {
	k, i, count := b.op.stored, b.copyOf(operand.U32(0)), b.steps()
	hits, found, done := b.GP64(), b.label("found"), b.label("done")
	search := func(matches func(u unit, x value) condition) {
		leaveAtHit := func(u unit, c condition) {
			b.MOVQ(u.allPacked(c).As64(), hits)
			b.TESTQ(hits, hits)
			b.JNE(found)
		}
		here, one := element(src, i, k), many.single()
		b.loop(i, count, many.width(), func() {
			c := matches(many, many.memory(k, here))
			many.testAny(c)
			b.rarely("JNE", func() { leaveAtHit(many, c) })
		})
		b.loop(i, count, one.width(), func() { leaveAtHit(one, matches(one, one.memory(k, here))) })
		b.JMP(done)
	}
	if k.float && !b.op.skipsNaN {
		many.single().testAny(many.single().isNaN(best))
		b.rarely("JNE", func() { search(unit.isNaN) })
	}
	search(func(u unit, x value) condition { return u.compare(best, equal, x) })
	b.place(found)
	b.BSFQ(hits, hits)
	b.ADDQ(i, hits)
	b.ADDQ(b.integer("from"), hits)
	b.ADDQ(b.field("Position"), hits)
	b.MOVQ(hits, b.stateAddress(1))
	many.storeFirst(wide, b.stateAddress(0))
	b.place(done)
}
