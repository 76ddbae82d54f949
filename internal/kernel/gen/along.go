package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An alongKernel takes lanes whose steps are neighbours in memory. It returns
// the number of steps that it takes at a time.
type alongKernel func(f *file, l level, op *laneOp) (steps int)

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
