package main

import "github.com/mmcloughlin/avo/operand"

// shortKernel scans lanes of a few steps that lie end to end, as one flat run.
// Each output is built afresh from the elements before it, by shifted loads in
// which those of another lane are empty. That keeps the order of the steps.
func shortKernel(f *file, l level, op *laneOp) string {
	name := f.function(op.name("Short"), l, "(t *Tile, dst, src []byte, steps []int32, from, to int) int")
	t, running := f.tile(op), op.parts[0]
	u := f.unitFor(l, running, 128/l.bytes)
	one := u.single()
	dst, src, steps, i := f.pointer("dst"), f.pointer("src"), f.pointer("steps"), f.integer("from")
	empty, phase, period := t.empty(one), f.copyOf(operand.U32(0)), f.Load(f.Param("steps").Len(), f.GP64())
	length, farthest := one.broadcast(running.raw(), t.field("Steps")), f.copyOf(operand.U32(1))
	f.SUBQ(t.field("Steps"), farthest)
	f.IMULQ(t.field("Direction"), farthest)
	f.loop(i, f.argument("to"), u.width(), func() {
		s := state{u.variable(empty[0])}
		step := u.loadAs(i32, running.raw(), element(steps, phase, i32))
		from, behind := f.copyOf(farthest), one.variable(length)
		f.ADDQ(i, from)
		u.prefetch(op.stored, element(src, i, op.stored).Offset(2048))
		take := func(screen func(own state, c int) state) {
			for c := range u.copies {
				x := one.loadAs(op.stored, running, element(src, from, op.stored).Offset(c*u.lanes*op.stored.size))
				one.assignState(s.copy(c), op.merge(one, s.copy(c), screen(op.lift(one, x, value{}), c)))
			}
		}
		top := f.label("back")
		f.place(top)
		one.assign(behind, one.sub(behind, one.number(behind.kind, 1)))
		take(func(own state, c int) state {
			return one.chooseState(one.compare(behind, greater, step.copy(c)), empty, own)
		})
		f.ADDQ(t.field("Direction"), from)
		f.CMPQ(from, i)
		f.JNE(top)
		f.CMPQ(t.field("Exclusive"), operand.U8(0))
		f.unless("JNE", func() { take(func(own state, _ int) state { return own }) })
		u.storeOutput(t.field("NonTemporal"), u.convert(s[0], op.stored), element(dst, i, op.stored))
		f.ADDQ(operand.U8(u.width()), phase)
		f.CMPQ(phase, period)
		f.unless("JLT", func() { f.XORQ(phase, phase) })
	})
	f.Store(i, f.ReturnIndex(0))
	f.leave()
	return name
}
