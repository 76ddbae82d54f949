package main

import "github.com/mmcloughlin/avo/operand"

// shortKernel scans lanes of a few steps that lie end to end, as one flat run.
// Each output is built afresh from the elements before it, by shifted loads in
// which those of another lane are empty. That keeps the order of the steps.
func shortKernel(f *file, l level, op *laneOp) string {
	name := f.function(op.name("Short"), l, "(b *Block, dst, src []byte, steps []int32, from, to int) int")
	b, running := f.block(op), op.parts[0]
	u := f.unitFor(l, running, 128/l.bytes)
	one := u.single()
	dst, src, steps, i := f.pointer("dst"), f.pointer("src"), f.pointer("steps"), f.integer("from")
	empty, phase, period := b.empty(one), f.copyOf(operand.U32(0)), f.Load(f.Param("steps").Len(), f.GP64())
	f.loop(i, f.argument("to"), u.width(), func() {
		s := state{u.variable(empty[0])}
		step := u.loadAs(i32, running.raw(), element(steps, phase, i32))
		// Exclusive is -1, and then the element itself is left out.
		back, nearest := f.copyOf(b.field("Steps")), f.copyOf(b.field("Exclusive"))
		f.NEGQ(nearest)
		f.DECQ(back)
		from, behind := f.copyOf(back), one.variable(one.broadcast(running.raw(), b.field("Steps")))
		f.IMULQ(b.field("Direction"), from)
		f.NEGQ(from)
		f.ADDQ(i, from)
		top := f.label("back")
		f.place(top)
		one.assign(behind, one.sub(behind, one.number(behind.kind, 1)))
		for c := range u.copies {
			x := one.loadAs(op.stored, running, element(src, from, op.stored).Offset(c*u.lanes*op.stored.size))
			own := one.chooseState(one.compare(behind, greater, step.copy(c)), empty, op.lift(one, x, value{}))
			one.assignState(s.copy(c), op.merge(one, s.copy(c), own))
		}
		f.ADDQ(b.field("Direction"), from)
		f.DECQ(back)
		f.CMPQ(back, nearest)
		f.JGE(top)
		u.storeOrStream(u.convert(s[0], op.stored), element(dst, i, op.stored), b.field("Stream"))
		f.ADDQ(operand.U8(u.width()), phase)
		f.CMPQ(phase, period)
		f.unless("JLT", func() { f.XORQ(phase, phase) })
	})
	f.Store(i, f.ReturnIndex(0))
	f.leave()
	return name
}
