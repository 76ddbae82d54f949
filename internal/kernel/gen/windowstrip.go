package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A windowStrip is the lanes of one unit on their way through a tile.
//
// It has a slot for each step of a run, which summarises the last run's elements after that step.
// Going forward through a run uses the slots up in turn, and going back through it gives the next
// run's, last first. Each takes the place of one that is used up, so their order flips with every run.
type windowStrip struct {
	windowOp
	w            windowUnit
	inputs       []walker
	output       walker
	late         []lateState  // for each stage
	suffixes     operand.Mem  // has the address of the lowest slot
	slot, stride reg.Register // the next slot, and the bytes to the one after
}

// A lateState waits for its stage.
type lateState struct {
	state
	output operand.Mem // has the address of its statistic
}

// A walker is a cursor with the bytes from a row to the next, and to what it prefetches.
type walker struct {
	cursor
	row, ahead operand.Op
}

func (w windowUnit) walker(plane string, number int, k *kind) walker {
	bytes := w.copyOf(w.tile.field(plane).Offset(planeStep))
	w.SHLQ(operand.U8(3), bytes)
	c := walker{w.tile.cursor(plane, k, w.tile.lane), w.local(bytes), w.tile.field("Ahead").Offset(8 * number)}
	if w.gathering != nil {
		c.ahead = w.nextStrip(c.pointer)
	}
	return c
}

// holding returns c with its distances in registers.
func (w windowUnit) holding(c walker) walker {
	c.row, c.ahead = w.copyOf(c.row), w.copyOf(c.ahead)
	return c
}

func (f *file) inGeneralRegister(op operand.Op) reg.Register {
	if r, isRegister := op.(reg.Register); isRegister {
		return r
	}
	return f.copyOf(op)
}

// moved returns a copy of c that is so many rows further on.
func (w windowUnit) moved(c walker, rows operand.Op) walker {
	distance := w.copyOf(rows)
	w.IMULQ(c.row, distance)
	w.ADDQ(c.pointer, distance)
	c.pointer = distance
	return c
}

// before returns a copy of c that is a row back.
func (w windowUnit) before(c walker) walker {
	c.pointer = w.copyOf(c.pointer)
	w.SUBQ(c.row, c.pointer)
	return c
}

// walkers returns a strip that has only those.
func (op windowOp) walkers(w windowUnit) windowStrip {
	s := windowStrip{windowOp: op, w: w, output: w.walker("Dst", 0, op.kind)}
	for i, plane := range []string{"Src", secondInput}[:op.inputs] {
		s.inputs = append(s.inputs, w.walker(plane, 1+i, op.kind))
	}
	return s
}

// newStrip finds the slots as the last tile left them.
func (op windowOp) newStrip(w windowUnit) windowStrip {
	t, s := w.tile, op.walkers(w)
	s.slot, s.stride = t.copyOf(t.lane), t.copyOf(s.slotBytes())
	t.IMULQ(t.field("LaneBytes"), s.slot)
	t.ADDQ(t.field("Suffixes"), s.slot)
	s.suffixes = t.local(s.slot)
	if !s.isAnchored() {
		t.CMPB(t.field("IsFirst"), operand.U8(0))
		t.unless("JEQ", s.forgetSuffixes)
	}
	t.CMPB(t.field("IsFlipped"), operand.U8(0))
	t.unless("JEQ", func() {
		t.MOVQ(s.slotAfter(t.field("Length")), s.slot)
		s.flip()
	})

	s.w.settings = w.loadSettings()
	s.w.count = s.w.minCount // unless they are counted
	for _, next := range s.stages {
		// The first steps put NaN through the stages, into a place that is written again.
		junk := make(state, next.parts).each(func(int, value) value { return w.variable(w.number(f64, math.NaN())) })
		s.late = append(s.late, lateState{junk, t.local(s.output.pointer)})
	}
	return s
}

// strip takes a run at a time.
func (op windowOp) strip(w windowUnit) {
	t, s := w.tile, op.newStrip(w)
	left, rows, run := t.local(t.steps()), t.AllocLocal(8), t.label("run")
	t.place(run)
	count := t.copyOf(left)
	t.CMPQ(count, t.field("Length"))
	t.CMOVQGT(t.field("Length"), count)
	t.MOVQ(count, rows)
	t.CMPB(t.field("Primes"), operand.U8(0))
	t.branch("JNE", func() {
		_, backward := s.backward(rows)
		s.steps(rows, backward)
		for _, c := range s.inputs {
			t.MOVQ(w.moved(c, rows).pointer, c.pointer)
		}
	}, func() {
		if s.isAnchored() {
			s.anchoredRun(rows, left)
			return
		}
		s.bothWays(rows, nil)
		if s.mendsEquals {
			s.mendEquals(rows, left)
		}
	})
	s.flip()
	t.SUBQ(t.copyOf(rows), left)
	t.JGT(run)
	if s.mendsEquals {
		s.noteStreak(s.inputs[0], rows)
	}
	if s.stages != nil {
		t.CMPB(t.field("Primes"), operand.U8(0))
		t.unless("JNE", func() {
			for first := range s.stages {
				s.runStages(first)
			}
		})
	}
}

func (s windowStrip) partBytes() int { return s.w.width() * s.kind.size }
func (s windowStrip) slotBytes() operand.U32 {
	return operand.U32((len(s.empty) - len(s.origins)) * s.partBytes())
}

// slotAfter returns the address that is so many slots from the next.
func (s windowStrip) slotAfter(slots operand.Op) reg.Register {
	slot := s.w.copyOf(slots)
	s.w.IMULQ(s.stride, slot)
	s.w.ADDQ(s.slot, slot)
	return slot
}

// afterSlots returns the address of what else a strip keeps from run to run.
func (s windowStrip) afterSlots() operand.Mem {
	slot := s.w.GP64()
	s.w.IMUL3Q(s.slotBytes(), s.w.copyOf(s.w.tile.field("Length")), slot)
	s.w.ADDQ(s.suffixes, slot)
	return at(slot, 0)
}

// flip turns back from one past the last slot.
func (s windowStrip) flip() {
	s.w.SUBQ(s.stride, s.slot)
	s.w.NEGQ(s.stride)
}

// inSlot returns the address of a part. Origins are not kept.
func (s windowStrip) inSlot(slot reg.Register, part int) (address operand.Mem, isKept bool) {
	before, isOrigin := slices.BinarySearch(s.origins, part)
	return at(slot, (part-before)*s.partBytes()), !isOrigin
}

func (s windowStrip) save(summary state, slot reg.Register) {
	for part, v := range summary {
		if address, isKept := s.inSlot(slot, part); isKept {
			s.w.store(v, address)
		}
	}
}

// forgetSuffixes puts a run of absent elements before the first.
func (s windowStrip) forgetSuffixes() {
	w, slot, count := s.w, s.w.copyOf(s.slot), s.w.copyOf(s.w.tile.field("Length"))
	var absent state
	for _, bits := range s.empty {
		if s.isDense {
			bits = math.Float64bits(math.NaN())
		}
		absent = append(absent, w.single().variable(w.bits(s.kind, bits)))
	}
	w.repeat(count, 1, func() {
		s.save(absent, slot)
		w.ADDQ(s.slotBytes(), slot)
	})
	if s.mendsEquals {
		s.save(w.noStreak(), slot)
	}
}

// nothing returns variables that hold the empty summary. Origin gives that of an input, if there are any.
func (s windowStrip) nothing(origin func(input int) value) (summary state) {
	for part, bits := range s.empty {
		v := s.w.bits(s.kind, bits)
		if input := slices.Index(s.origins, part); input >= 0 {
			v = origin(input)
		}
		summary = append(summary, s.w.variable(v))
	}
	return summary
}

func (s windowStrip) take(summary state, from []walker, before bool) {
	var x []value
	for _, c := range from {
		x = append(x, s.w.gather(s.kind, c.pointer, map[bool]int{false: 1, true: -1}[before]))
	}
	s.w.assignState(summary, s.with(s.w, summary, x, before))
}

// bothWays takes a run, and if that is whole, gives its summary to a finish that is not nil. If the
// registers hold two summaries it is one loop, in which the way back is free while the divider works.
func (s windowStrip) bothWays(rows operand.Mem, finish func(run state)) {
	const working = 6                                               // registers
	if len(s.empty) <= 3 && s.w.gathering == nil && s.w.lanes > 1 { // for the reason of heldFlag
		s.inputs, s.output = []walker{s.w.holding(s.inputs[0])}, s.w.holding(s.output)
	}
	lacksPointers := s.w.gathering != nil && s.w.hasMasks() && len(s.inputs) > 1
	if 2*len(s.empty)*s.w.copies+working <= s.w.registers && !lacksPointers {
		forward := s.forward()
		run, backward := s.backward(rows)
		s.steps(rows, forward, backward)
		if finish != nil {
			s.ifWhole(rows, func() { finish(run) })
		}
		return
	}
	first := s.w.local(s.slot)
	s.steps(rows, s.forward())
	s.ifWhole(rows, func() {
		s.w.MOVQ(first, s.slot)
		run, backward := s.backwardFrom(s.inputs)
		s.steps(rows, backward)
		if finish != nil {
			finish(run)
		}
	})
}

// ifWhole runs body unless so many rows are less than a run, after which no other comes.
func (s windowStrip) ifWhole(rows operand.Mem, body func()) {
	s.w.CMPQ(s.w.copyOf(rows), s.w.tile.field("Length"))
	s.w.unless("JLT", body)
}

// steps runs the bodies for each of so many rows, with its slot.
func (s windowStrip) steps(rows operand.Mem, bodies ...func()) {
	w, count := s.w, s.w.copyOf(rows)
	step := func() {
		for _, body := range bodies {
			body()
		}
		w.ADDQ(s.stride, s.slot)
	}
	if w.gathering != nil {
		w.CMPQ(s.inputs[0].row, operand.U8(s.kind.size))
		w.inPairs(count, step)
	}
	w.repeat(count, 1, step)
}

// forward returns the step that gives an output.
func (s windowStrip) forward() func() {
	w, summary := s.w, s.nothing(s.anchor)
	if s.isDense && !s.isAnchored() { // the last slot is empty, but may have a NaN from outside the window
		last := s.slotAfter(w.tile.field("Length"))
		w.SUBQ(s.stride, last)
		s.save(summary, last)
	}
	return func() {
		s.runStages(0)
		s.take(summary, s.inputs, false)
		s.handTo(0, s.join(w, s.summaryIn(s.slot), summary), s.output.pointer)
		walkers := append([]walker{s.output}, s.inputs...)
		s.lookAhead(walkers...)
		for _, c := range walkers {
			w.ADDQ(c.row, c.pointer)
		}
	}
}

func (s windowStrip) summaryIn(slot reg.Register) state {
	return make(state, len(s.empty)).each(func(part int, _ value) value {
		if address, isKept := s.inSlot(slot, part); isKept {
			return s.w.source(s.kind, address)
		}
		return value{}
	})
}

// lookAhead prefetches what each walker's ahead leads to.
func (s windowStrip) lookAhead(walkers ...walker) {
	switch w := s.w; {
	case w.gathering == nil && w.lanes > 1 && !w.isNEON():
		for _, c := range walkers {
			w.prefetchBy("PREFETCHT0", c.kind, operand.Mem{Base: c.pointer, Index: w.inGeneralRegister(c.ahead), Scale: 1})
		}
	case w.gathering != nil && w.gathering.turn == firstOfTwo:
		w.testFlag(w.tile.field("IsFarApart"))
		w.unless("JNE", func() {
			for _, c := range walkers {
				w.prefetchNextStrip(c.pointer, c.ahead.(operand.Mem))
			}
		})
	}
}

// runStages moves what waits for each stage, from the first on, to the next.
func (s windowStrip) runStages(first int) {
	for i := len(s.stages) - 1; i >= first; i-- {
		s.handTo(i+1, s.stages[i].apply(s.w, s.late[i].state), s.w.copyOf(s.late[i].output))
	}
}

// handTo leaves v for a stage or, after the last, stores it.
func (s windowStrip) handTo(stage int, v state, output reg.Register) {
	switch {
	case stage < len(s.stages):
		s.w.assignState(s.late[stage].state, v)
		s.w.MOVQ(output, s.late[stage].output)
	case stage%2 == 1: // the last junk would be paired with the first output
		s.w.scatterAlone(v[0], output)
	default:
		s.w.scatter(v[0], output)
	}
}

// backward returns the step that fills a slot, from the last of the next so many rows, and the summary of what it has taken.
func (s windowStrip) backward(rows operand.Mem) (summary state, step func()) {
	var ends []walker
	for _, c := range s.inputs {
		ends = append(ends, s.w.moved(c, rows))
	}
	return s.backwardFrom(ends)
}

func (s windowStrip) backwardFrom(ends []walker) (summary state, step func()) {
	var from []walker
	for _, c := range ends {
		from = append(from, s.w.before(c))
	}
	summary = s.nothing(func(input int) value { return s.newAnchor(input, from[input]) })
	return summary, func() {
		s.save(summary, s.slot)
		s.take(summary, from, true)
		for _, c := range from {
			s.w.SUBQ(c.row, c.pointer)
		}
	}
}
