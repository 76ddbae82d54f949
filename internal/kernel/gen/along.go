package main

import (
	"slices"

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
	// A square is as many steps as there are lanes, and a group of them fills a vector of outputs.
	group := f64.size / op.stored.size
	squareAt := func(row reg.Register, square int) operand.Mem {
		return element(row, i, op.stored).Offset(direction * square * u.lanes * op.stored.size)
	}
	groupAt := func(row reg.Register, first int) operand.Mem {
		return squareAt(row, first+max(0, -direction)*(group-1))
	}
	scanSquare := func(square int) (rows []value) {
		for _, row := range src {
			rows = append(rows, u.loadAs(op.stored, f64, squareAt(row, square)))
		}
		rows = u.transpose4(b.stepColumns(u, s, u.transpose4(rows), exclusive, direction))
		for row, v := range rows {
			rows[row] = u.convert(v, op.stored)
		}
		return rows
	}
	scanGroup := func(first int) []value {
		rows := scanSquare(first)
		if group == 1 {
			return rows
		}
		low, high := rows, scanSquare(first+1)
		if direction < 0 {
			low, high = high, low
		}
		for row := range rows {
			rows[row] = u.joinBlocks(low[row], high[row])
		}
		return rows
	}
	cached := b.label("cached")
	b.CMPB(b.field("Stream"), operand.U8(0))
	b.JEQ(cached)
	for _, row := range dst {
		u.jumpIfMisaligned(f64, groupAt(row, 0), cached)
	}
	// Each cache line is streamed in one go. Until it is whole it holds one of
	// the few buffers that Intel's processors also load through.
	b.repeat(count, 2*group*u.lanes, func() {
		for _, row := range src {
			b.PREFETCHT0(squareAt(row, 0).Offset(direction * 512))
		}
		first, second := scanGroup(0), scanGroup(group)
		for row := range slices.Backward(dst) {
			b.VMOVNTPS(first[row].part(0), groupAt(dst[row], 0))
			b.VMOVNTPS(second[row].part(0), groupAt(dst[row], group))
		}
		b.ADDQ(operand.I32(direction*2*group*u.lanes), i)
	})
	b.place(cached)
	b.repeat(count, u.lanes, func() {
		for row, v := range slices.Backward(scanSquare(0)) {
			u.store(v, squareAt(dst[row], 0))
		}
		b.ADDQ(operand.I32(direction*u.lanes), i)
	})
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
