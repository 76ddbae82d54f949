package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A windowOp is a statistic of package window, whose plain forms give the formulas.
type windowOp struct {
	name   string
	kind   *kind
	inputs int
	empty  []uint64 // the bits of each part of a summary of nothing
	// with adds an element, after the others or before.
	with func(w windowUnit, s state, x []value, before bool) state
	// value gives the statistic of two summaries.
	value func(w windowUnit, s, later state) value
}

// A windowUnit is a unit with a way to its window.Tile.
type windowUnit struct {
	unit
	tile tile
}

// The fields of a window.Params.
const (
	windowMinCount = iota
	windowLost
	windowDown
	windowUp
)

func (w windowUnit) param(i int) value {
	return w.single().broadcast(f64, w.tile.field("Params").Offset(8*i))
}

func windowKernels(f *file) {
	replaceKernel(f)
	for _, op := range windowOps() {
		for _, l := range f.levelsOf("Window" + op.name) {
			name := f.function("Window"+op.name, l, "(t *Tile, from, to, lane, end int)")
			f.install(table{"vector" + op.name, "vectors"}, name, l.key())
			t := tile{file: f, base: f.integer("t"), lane: f.integer("lane")}
			units := []unit{f.unitFor(l, op.kind, 1)}
			if l != avx512 { // which leaves the last lanes to AVX2
				units = append(units, f.scalar())
			}
			if copies := 4 / len(op.empty); copies > 1 {
				units = append([]unit{f.unitFor(l, op.kind, min(copies, 2))}, units...)
			}
			for _, u := range units {
				f.loop(t.lane, f.argument("end"), u.width(), func() { op.strip(windowUnit{u, t}) })
			}
			f.leave()
		}
	}
}

// strip takes a run at a time: forward for the outputs, and then back for the next run's suffixes.
func (op windowOp) strip(w windowUnit) {
	t := w.tile
	var inputs []cursor
	for _, plane := range []string{"Src", secondInput}[:op.inputs] {
		inputs = append(inputs, t.cursor(plane, op.kind, t.lane))
	}
	output, left := t.cursor("Dst", op.kind, t.lane), t.local(t.steps())
	suffixes := t.copyOf(t.lane)
	t.IMULQ(t.field("LaneBytes"), suffixes)
	t.ADDQ(t.field("Suffixes"), suffixes)
	partBytes := w.width() * op.kind.size
	slotBytes := operand.U32(len(op.empty) * partBytes)

	// move goes so many rows on.
	move := func(c cursor, rows operand.Op) {
		distance := t.copyOf(t.field(c.plane).Offset(planeStep))
		if rows != nil {
			t.IMULQ(rows, distance)
		}
		t.LEAQ(element(c.pointer, distance, c.kind), c.pointer)
	}
	take := func(s state, from []cursor, before bool) {
		var x []value
		for _, c := range from {
			x = append(x, w.load(op.kind, c.here()))
		}
		w.assignState(s, op.with(w, s, x, before))
	}

	run, done := t.label("run"), t.label("done")
	t.place(run)
	rows := t.copyOf(left)
	t.CMPQ(rows, t.field("Length"))
	t.CMOVQGT(t.field("Length"), rows)
	t.SUBQ(rows, left)
	t.CMPB(t.field("Primes"), operand.U8(0))
	primes, back := t.label("primes"), t.label("back")
	t.JNE(primes)
	{
		s, slot, count, step := op.nothing(w), t.copyOf(suffixes), t.copyOf(rows), t.label("forward")
		t.place(step)
		take(s, inputs, false)
		earlier := s.each(func(part int, _ value) value { return op.coded(w, part, w.load(op.kind, at(slot, part*partBytes))) })
		w.store(op.value(w, earlier, s), output.here())
		t.ADDQ(slotBytes, slot)
		for _, c := range append([]cursor{output}, inputs...) {
			move(c, nil)
		}
		t.DECQ(count)
		t.JNE(step)
		t.JMP(back)
	}
	t.place(primes)
	for _, c := range inputs {
		move(c, rows)
	}

	// Slot i has the run's elements after the ith, so the last slot stays empty.
	t.place(back)
	t.CMPQ(rows, t.field("Length"))
	t.JLT(done)
	t.DECQ(rows)
	t.unless("JEQ", func() { op.summarise(w, inputs, suffixes, rows, take) })
	t.CMPQ(left, operand.U8(0))
	t.JGT(run)
	t.place(done)
}

func (op windowOp) summarise(w windowUnit, inputs []cursor, suffixes, count reg.Register, take func(state, []cursor, bool)) {
	t, partBytes := w.tile, w.width()*op.kind.size
	slot := t.GP64()
	t.IMUL3Q(operand.U32(len(op.empty)*partBytes), count, slot)
	t.ADDQ(suffixes, slot)
	var from []cursor
	for _, c := range inputs {
		from = append(from, cursor{c.plane, c.kind, t.copyOf(c.pointer)})
	}
	s, step := op.nothing(w), t.label("backward")
	t.place(step)
	for _, c := range from {
		distance := t.copyOf(t.field(c.plane).Offset(planeStep))
		t.SHLQ(operand.U8(3), distance)
		t.SUBQ(distance, c.pointer)
	}
	take(s, from, true)
	t.SUBQ(operand.U32(len(op.empty)*partBytes), slot)
	for part, v := range s {
		w.store(op.coded(w, part, v), at(slot, part*partBytes))
	}
	t.DECQ(count)
	t.JNE(step)
}

// nothing returns variables that hold the empty summary.
func (op windowOp) nothing(w windowUnit) (s state) {
	for _, bits := range op.empty {
		s = append(s, w.variable(w.bits(op.kind, bits)))
	}
	return s
}

// coded turns a part to or from the form in which it is stored, where nothing is zeros.
func (op windowOp) coded(w windowUnit, part int, v value) value {
	if op.empty[part] == 0 {
		return v
	}
	return w.xor(v, w.bits(op.kind, op.empty[part]))
}

// replaceKernel is window.replace.
func replaceKernel(f *file) {
	const groupLanes = 8
	for _, l := range f.levels {
		f.install(table{"vectorReplace", "[isa.Levels]replaceKernel"}, f.function("replace", l, "(sorted, leaving, entering []float64, length int)"), l.key())
		u := f.unitFor(l, f64, groupLanes*f64.size/l.bytes)
		row, lane, rowBytes := f.pointer("sorted"), f.copyOf(operand.U32(0)), groupLanes*f64.size
		f.loop(lane, f.Load(f.Param("leaving").Len(), f.GP64()), groupLanes, func() {
			leaving, entering := u.load(f64, element(f.pointer("leaving"), lane, f64)), u.load(f64, element(f.pointer("entering"), lane, f64))
			floor := u.variable(entering)
			f.repeat(f.integer("length"), 1, func() {
				own := u.load(f64, at(row, 0))
				kept := u.choose(u.compare(own, less, leaving), own, u.load(f64, at(row, rowBytes)))
				u.store(u.pick(smallest, floor, kept), at(row, 0))
				u.assign(floor, u.pick(largest, kept, entering))
				f.ADDQ(operand.I32(rowBytes), row)
			})
			f.ADDQ(operand.I32(rowBytes), row)
		})
		f.leave()
	}
}
