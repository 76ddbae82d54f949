package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The size of a window.Span, and where it has its end.
const spanBytes, spanHi = 16, 8

// spanOps returns the statistics that take windows of any lengths.
func spanOps() (ops []windowOp) {
	for _, op := range windowOps() {
		switch {
		case op.isDense:
			continue
		case op.mendsEquals:
			op = exactMean(plainQuotient).counted()
		}
		op.name = "Spanned" + op.name
		ops = append(ops, op)
	}
	return ops
}

// A sliding is the lanes of one unit on their way through a tile's spans. Its inputs stay at row 0.
type sliding struct {
	windowStrip
	prefix             state
	boundary, admitted reg.Register
}

// slide follows window.sliding. The first span passes the boundary.
func (op windowOp) slide(w windowUnit) {
	w.settings = w.loadSettings()
	t, s := w.tile, sliding{windowStrip: op.walkers(w)}
	span := t.copyOf(t.field("Spans"))
	s.prefix, s.boundary, s.admitted = s.emptySummary(), t.copyOf(operand.I32(-1)), t.copyOf(t.field("Admitted"))
	t.repeat(t.local(t.steps()), 1, func() {
		lo := at(span, 0)
		t.CMPQ(s.boundary, lo)
		t.unless("JGE", func() { s.turn(lo) })
		t.loop(s.admitted, t.copyOf(at(span, spanHi)), 1, func() {
			next := s.inputsAt(s.admitted)
			s.take(s.prefix, next, false)
			s.lookAhead(next...)
		})
		s.show(lo)
		t.ADDQ(operand.U8(spanBytes), span)
	})
}

// emptySummary is nothing, but for the result of integers, which may be narrower than the kernel's.
func (s windowStrip) emptySummary() state {
	if s.kind == i64 {
		return state{s.w.variable(s.w.param(windowNothing).as(i64))}
	}
	return s.nothing(nil)
}

func (s sliding) inputsAt(row operand.Op) (moved []walker) {
	for _, c := range s.inputs {
		moved = append(moved, s.w.moved(c, row))
	}
	return moved
}

// turn moves the boundary up, and summarises each suffix of the elements from lo to there.
func (s sliding) turn(lo operand.Op) {
	w := s.w
	first := w.copyOf(lo)
	w.CMPQ(first, s.admitted)
	w.CMOVQGT(first, s.admitted)
	w.MOVQ(s.admitted, s.boundary)
	from, suffix, slot, count := s.inputsAt(s.boundary), s.emptySummary(), w.copyOf(w.tile.field("Suffixes")), w.copyOf(s.boundary)
	w.SUBQ(lo, count)
	s.save(suffix, slot)
	w.repeat(count, 1, func() {
		for _, c := range from {
			w.SUBQ(c.row, c.pointer)
		}
		s.take(suffix, from, true)
		w.ADDQ(s.slotBytes(), slot)
		s.save(suffix, slot)
	})
	w.assignState(s.prefix, s.emptySummary())
}

// show gives the output of the window that starts at lo.
func (s sliding) show(lo operand.Op) {
	w, slot := s.w, s.w.copyOf(s.boundary)
	w.SUBQ(lo, slot)
	w.IMUL3Q(s.slotBytes(), slot, slot)
	w.ADDQ(w.tile.field("Suffixes"), slot)
	w.scatter(s.statistic(w, s.summaryIn(slot), s.prefix), s.output.pointer)
	s.lookAhead(s.output)
	w.ADDQ(s.output.row, s.output.pointer)
}
