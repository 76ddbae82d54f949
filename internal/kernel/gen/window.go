package main

import (
	"math"
	"slices"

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
	// isDense says that one NaN spoils a window, so that nothing need be counted.
	isDense bool
	origins []int // the parts that are then the first element of each input
}

// A windowUnit is a unit with a way to its window.Tile.
type windowUnit struct {
	unit
	tile    tile
	isDense bool
	earlier value // if dense, the number of a window's elements that are of the run before
}

// The fields of a window.Params.
const (
	windowMinCount = iota
	windowLost
	windowScale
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
			if len(op.empty) <= 4 {
				units = append([]unit{f.unitFor(l, op.kind, 2)}, units...)
			}
			for _, u := range units {
				f.loop(t.lane, f.argument("end"), u.width(), func() { op.strip(windowUnit{unit: u, tile: t, isDense: op.isDense}) })
			}
			f.leave()
		}
	}
}

// A windowStrip is the lanes of one unit on their way through a tile.
type windowStrip struct {
	windowOp
	w         windowUnit
	cursors   []cursor // on the inputs
	slotParts int
	suffixes  reg.Register // slot i has a run's elements after the ith, so the last has none
}

// strip takes a run at a time: forward for the outputs, and then back for the next run's suffixes.
func (op windowOp) strip(w windowUnit) {
	t, s := w.tile, windowStrip{windowOp: op, w: w, slotParts: len(op.empty)}
	forward, backward := windowStrip.forward, windowStrip.backward
	if op.name == "DenseMean" {
		forward, backward = windowStrip.forwardMean, windowStrip.backwardMean
	}
	for _, plane := range []string{"Src", secondInput}[:op.inputs] {
		s.cursors = append(s.cursors, t.cursor(plane, op.kind, t.lane))
	}
	output, left := t.cursor("Dst", op.kind, t.lane), t.local(t.steps())
	s.suffixes = t.copyOf(t.lane)
	t.IMULQ(t.field("LaneBytes"), s.suffixes)
	t.ADDQ(t.field("Suffixes"), s.suffixes)
	t.CMPB(t.field("IsFirst"), operand.U8(0))
	t.unless("JEQ", s.forgetSuffixes)

	run, done := t.label("run"), t.label("done")
	t.place(run)
	rows := t.copyOf(left)
	t.CMPQ(rows, t.field("Length"))
	t.CMOVQGT(t.field("Length"), rows)
	t.SUBQ(rows, left)
	t.CMPB(t.field("Primes"), operand.U8(0))
	t.branch("JNE", func() {
		for _, c := range s.cursors {
			distance := s.rowOf(c)
			t.IMULQ(rows, distance)
			t.LEAQ(element(c.pointer, distance, c.kind), c.pointer)
		}
	}, func() { forward(s, output, rows) })
	t.CMPQ(rows, t.field("Length"))
	t.JLT(done)
	t.DECQ(rows)
	t.unless("JEQ", func() { backward(s, rows) })
	t.CMPQ(left, operand.U8(0))
	t.JGT(run)
	t.place(done)
}

func (s windowStrip) rowOf(c cursor) reg.Register {
	return s.w.copyOf(s.w.tile.field(c.plane).Offset(planeStep))
}

func (s windowStrip) partBytes() int         { return s.w.width() * s.kind.size }
func (s windowStrip) slotBytes() operand.U32 { return operand.U32(s.slotParts * s.partBytes()) }

func (s windowStrip) slot(number operand.Op) reg.Register {
	slot := s.w.GP64()
	s.w.IMUL3Q(s.slotBytes(), s.w.copyOf(number), slot)
	s.w.ADDQ(s.suffixes, slot)
	return slot
}

func (s windowStrip) save(summary state, slot operand.Mem) {
	for part, v := range summary {
		s.w.store(v, slot.Offset(part*s.partBytes()))
	}
}

// forgetSuffixes puts a run of absent elements before the first.
func (s windowStrip) forgetSuffixes() {
	w, slot := s.w, s.w.copyOf(s.suffixes)
	var absent state
	for _, bits := range s.empty {
		if s.isDense {
			bits = math.Float64bits(math.NaN())
		}
		absent = append(absent, w.single().variable(w.bits(s.kind, bits)))
	}
	w.repeat(w.copyOf(w.tile.field("Length")), 1, func() {
		s.save(absent, at(slot, 0))
		w.ADDQ(s.slotBytes(), slot)
	})
}

// nothing returns variables that hold the empty summary, whose first element will be at the cursors.
func (s windowStrip) nothing(from []cursor) (summary state) {
	for part, bits := range s.empty {
		v := s.w.bits(s.kind, bits)
		if input := slices.Index(s.origins, part); input >= 0 {
			v = s.w.load(s.kind, from[input].here())
		}
		summary = append(summary, s.w.variable(v))
	}
	return summary
}

func (s windowStrip) take(summary state, from []cursor, before bool) {
	var x []value
	for _, c := range from {
		x = append(x, s.w.load(s.kind, c.here()))
	}
	s.w.assignState(summary, s.with(s.w, summary, x, before))
}

func (s windowStrip) forward(output cursor, rows reg.Register) {
	count := s.w.copyOf(rows)
	w, summary, slot, step := s.w, s.nothing(s.cursors), s.w.copyOf(s.suffixes), s.w.label("forward")
	s.save(summary, at(s.slot(w.tile.field("Length")), -int(s.slotBytes())))
	if s.origins != nil {
		w.earlier = w.single().variable(w.param(windowMinCount))
	}
	w.place(step)
	s.take(summary, s.cursors, false)
	if s.origins != nil {
		w.assign(w.earlier, w.sub(w.earlier, w.number(f64, 1)))
	}
	earlier := summary.each(func(part int, _ value) value { return w.load(s.kind, at(slot, part*s.partBytes())) })
	w.store(s.value(w, earlier, summary), output.here())
	w.ADDQ(s.slotBytes(), slot)
	for _, c := range append([]cursor{output}, s.cursors...) {
		row := s.rowOf(c)
		if w.lanes > 1 && !w.isNEON() {
			ahead := w.copyOf(w.tile.field("Length"))
			w.IMULQ(row, ahead)
			w.prefetch(c.kind, element(c.pointer, ahead, c.kind)) // the next run, since the processor does not foresee it
		}
		w.LEAQ(element(c.pointer, row, c.kind), c.pointer)
	}
	w.DECQ(count)
	w.JNE(step)
}

// backward summarises each end of the so many rows before the cursors.
func (s windowStrip) backward(count reg.Register) {
	w, slot, step := s.w, s.slot(count), s.w.label("backward")
	var from []cursor
	for _, c := range s.cursors {
		from = append(from, cursor{c.plane, c.kind, w.copyOf(c.pointer)})
	}
	goBack := func() {
		for _, c := range from {
			distance := s.rowOf(c)
			w.SHLQ(operand.U8(3), distance)
			w.SUBQ(distance, c.pointer)
		}
	}
	goBack()
	summary := s.nothing(from)
	w.place(step)
	s.take(summary, from, true)
	w.SUBQ(s.slotBytes(), slot)
	s.save(summary, at(slot, 0))
	goBack()
	w.DECQ(count)
	w.JNE(step)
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
