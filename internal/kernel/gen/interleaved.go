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
func (t tile) eachDirection(body func(direction int)) {
	t.CMPQ(t.field("Direction"), operand.I8(0))
	t.branch("JLT", func() { body(-1) }, func() { body(1) })
	t.leave()
}

// interleavedKernel runs four lanes at once through register transposes, for
// operations whose order must be kept. Beyond four rows the readers evict one
// another, so AVX-512 shares the AVX2 form.
func interleavedKernel(f *file, l level, op *laneOp) int {
	t, u := f.tile(op), f.unitFor(l, f64, 1)
	end := t.copyOf(t.field("Lanes"))
	f.ADDQ(operand.U8(u.lanes-1), end)
	lanes := f.local(end)
	t.eachDirection(func(direction int) {
		f.loop(t.lane, lanes, u.lanes, func() { t.interleave(u, direction) })
	})
	return u.lanes
}

// An interleaving is the place of an interleaved kernel in four lanes. It moves a
// square at a time: as many steps as there are lanes.
type interleaving struct {
	tile
	u         unit
	direction int
	src, dst  []reg.Register
	offset    reg.Register // of the next square, in elements
	running   state
	excludes  condition
}

func (t tile) interleave(u unit, direction int) {
	q := interleaving{tile: t, u: u, direction: direction}
	q.src, q.dst = t.rows(u.lanes)
	q.running, q.excludes = state{u.load(f64, t.stateAddress(0))}, t.exclusive(u)
	count := t.steps()
	q.offset = t.copyOf(operand.I32(min(0, direction*(u.lanes-1))))
	cached := t.label("cached")
	t.CMPB(t.field("NonTemporal"), operand.U8(0))
	t.JEQ(cached)
	for _, row := range q.dst {
		u.testAlignment(f64, q.groupAt(row, 0))
		u.JNE(cached)
	}
	t.repeat(count, 2*q.group()*u.lanes, q.writeLines)
	t.place(cached)
	t.repeat(count, u.lanes, q.storeSquare)
	u.store(q.running[0], t.stateAddress(0))
}

// rows returns where each of n lanes is read and written. The last lane stands
// in for any that are missing, and so must be stored last.
func (t tile) rows(n int) (src, dst []reg.Register) {
	lane := t.copyOf(t.lane)
	start := func(plane string) reg.Register {
		pointer, lead := t.cursor(plane, t.op.stored, lane).pointer, t.copyOf(lane)
		t.ANDQ(operand.U8(n-1), lead)
		t.MOVQ(t.field("Lead").Idx(lead, 8), lead)
		t.LEAQ(element(pointer, lead, t.op.stored), pointer)
		return pointer
	}
	for range n {
		src, dst = append(src, start("Src")), append(dst, start("Dst"))
		t.INCQ(lane)
		t.CMPQ(lane, t.field("Lanes"))
		t.unless("JLT", func() { t.DECQ(lane) })
	}
	return src, dst
}

func (q interleaving) storeSquare() {
	for row, v := range slices.Backward(q.scanSquare(0)) {
		q.u.store(v, q.squareAt(q.dst[row], 0))
	}
	q.advance(1)
}

// writeLines writes a cache line of each lane in one go. Until a line is whole
// it holds one of the few buffers that Intel's processors also load through.
func (q interleaving) writeLines() {
	for _, row := range q.src {
		q.PREFETCHT0(q.squareAt(row, 0).Offset(q.direction * 512))
	}
	first, second := q.scanGroup(0), q.scanGroup(q.group())
	for row, to := range slices.Backward(q.dst) {
		q.VMOVNTPS(first[row].part(0), q.groupAt(to, 0))
		q.VMOVNTPS(second[row].part(0), q.groupAt(to, q.group()))
	}
	q.advance(2 * q.group())
}

// group returns how many squares fill a vector of outputs.
func (q interleaving) group() int { return f64.size / q.op.stored.size }

func (q interleaving) advance(squares int) {
	q.ADDQ(operand.I32(q.direction*squares*q.u.lanes), q.offset)
}

func (q interleaving) squareAt(row reg.Register, square int) operand.Mem {
	return element(row, q.offset, q.op.stored).Offset(q.direction * square * q.u.lanes * q.op.stored.size)
}

// groupAt returns the lowest address of the group that starts with the given square.
func (q interleaving) groupAt(row reg.Register, first int) operand.Mem {
	return q.squareAt(row, first+max(0, -q.direction)*(q.group()-1))
}

// scanSquare returns each lane's outputs.
func (q interleaving) scanSquare(square int) (rows []value) {
	for _, row := range q.src {
		rows = append(rows, q.u.loadAs(q.op.stored, f64, q.squareAt(row, square)))
	}
	rows = q.u.transpose4(q.stepColumns(q.u.transpose4(rows)))
	for row, v := range rows {
		rows[row] = q.u.convert(v, q.op.stored)
	}
	return rows
}

func (q interleaving) scanGroup(first int) []value {
	rows := q.scanSquare(first)
	if q.group() == 1 {
		return rows
	}
	low, high := rows, q.scanSquare(first+1)
	if q.direction < 0 {
		low, high = high, low
	}
	for row := range rows {
		rows[row] = q.u.join128(low[row], high[row])
	}
	return rows
}

// stepColumns moves the state through the columns, and returns their outputs.
func (q interleaving) stepColumns(columns []value) []value {
	before := q.running
	for step := range columns {
		if q.direction < 0 {
			step = len(columns) - 1 - step
		}
		after := q.op.step(q.u, before, columns[step], value{})
		columns[step], before = q.u.chooseState(q.excludes, before, after)[0], after
	}
	q.u.assignState(q.running, before)
	return columns
}
