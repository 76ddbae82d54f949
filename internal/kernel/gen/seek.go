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
		t, many := f.tile(op), f.unitFor(l, op.stored, 4)
		scalar := f.scalar()
		f.loop(t.lane, t.field("Lanes"), 1, func() {
			src := t.cursors()[0].pointer
			best := t.extremeOf(many, o, src)
			wide := scalar.convert(value{best.kind, []operand.Op{low128(best.part(0))}}, op.parts[0])
			c := beats(scalar, wide, scalar.load(op.parts[0], t.stateAddress(0)))
			f.TESTL(operand.U32(1), scalar.packed(c, 0))
			f.unless(map[bool]string{false: "JEQ", true: "JNE"}[c.negated], func() { t.seek(many, src, best, wide) })
		})
		f.leave()
		return many.lanes
	}
}

// extremeOf returns, in every lane, the extreme of the steps at src. That is
// NaN if one is and they are not skipped.
func (t tile) extremeOf(many unit, o order, src reg.Register) value {
	k, one, from, count := t.op.stored, many.single(), t.copyOf(src), t.steps()
	best, watchesNaN := many.variable(many.bits(k, o.weakest(k))), k.float && !t.op.skipsNaN
	var sawNaN condition
	if watchesNaN {
		sawNaN = one.isNaN(best.copy(0))
	}
	take := func(u unit) {
		t.repeat(count, u.width(), func() {
			x := u.load(k, at(from, 0))
			u.assign(best, u.pick(o, x, best))
			for i := 0; watchesNaN && i < u.copies; i += 2 {
				one.include(sawNaN, one.compare(x.copy(i), unordered, x.copy(i+1)))
			}
			t.ADDQ(operand.I32(u.width()*k.size), from)
		})
	}
	take(many)
	best = one.pick(o, one.pick(o, best.copy(0), best.copy(1)), one.pick(o, best.copy(2), best.copy(3)))
	take(one)
	best = one.across(best, func(a, b value) value { return one.pick(o, a, b) })
	if watchesNaN {
		one.testAny(sawNaN)
		t.rarely("JNE", func() { one.assign(best, one.bits(k, k.signBit()-1)) })
	}
	return best
}

// seek makes the first step at src that is best, if there is one, the lane's state.
func (t tile) seek(many unit, src reg.Register, best, wide value) {
	k, i, count := t.op.stored, t.copyOf(operand.U32(0)), t.steps()
	hits, found, done := t.GP64(), t.label("found"), t.label("done")
	search := func(matches func(u unit, x value) condition) {
		leaveAtHit := func(u unit, c condition) {
			t.MOVQ(u.allPacked(c).As64(), hits)
			t.TESTQ(hits, hits)
			t.JNE(found)
		}
		here, one := element(src, i, k), many.single()
		byMany := func(meanwhile func()) {
			t.loop(i, count, many.width(), func() {
				meanwhile()
				c := matches(many, many.memory(k, here))
				many.testAny(c)
				t.rarely("JNE", func() { leaveAtHit(many, c) })
			})
		}
		if !t.isNEON() { // memory would be idle, so it fetches what follows the steps
			t.testFlag(t.field("IsInMemory"))
			t.rarely("JNE", func() {
				following := t.GP64()
				t.LEAQ(element(src, count, k), following)
				byMany(func() { many.prefetch(k, element(following, i, k)) })
			})
		}
		byMany(func() {})
		t.loop(i, count, one.width(), func() { leaveAtHit(one, matches(one, one.memory(k, here))) })
		t.JMP(done)
	}
	if k.float && !t.op.skipsNaN {
		many.single().testAny(many.single().isNaN(best))
		t.rarely("JNE", func() { search(unit.isNaN) })
	}
	search(func(u unit, x value) condition { return u.compare(best, equal, x) })
	t.place(found)
	t.BSFQ(hits, hits)
	t.ADDQ(i, hits)
	t.ADDQ(t.integer("from"), hits)
	t.ADDQ(t.field("Position"), hits)
	t.MOVQ(hits, t.stateAddress(1))
	many.storeFirst(wide, t.stateAddress(0))
	t.place(done)
}
