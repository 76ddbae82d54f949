package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// Full windows take their deviations from an anchor, as package window tells. The anchors lie after the slots.

func (op windowOp) isAnchored() bool { return op.origins != nil }

// anchor returns the element of an input that ended the last run.
func (s windowStrip) anchor(input int) value {
	return s.w.load(s.kind, s.afterSlots().Offset(input*s.partBytes()))
}

// newAnchor returns the element at a walker, and keeps it for the next run.
func (s windowStrip) newAnchor(input int, last walker) value {
	x := s.w.gather(s.kind, last.pointer, 1)
	s.w.store(x, s.afterSlots().Offset(input*s.partBytes()))
	return x
}

// anchoredRun takes so many rows, before which so many of the tile's were left.
func (s windowStrip) anchoredRun(rows, left operand.Mem) {
	w, taken := s.w, s.w.tile.steps()
	w.SUBQ(left, taken)
	w.testFlag(w.tile.field("IsFirst"))
	w.unless("JNE", func() { w.MOVQ(operand.I32(1), taken) })
	w.CMPQ(taken, operand.U8(0))
	w.branch("JEQ", func() { s.firstRun(rows) }, func() { s.bothWays(rows, s.showRun) })
}

// showRun replaces the output that waits for the first stage, whose window is the run and so lacks the old anchor.
func (s windowStrip) showRun(run state) {
	zeros := run.each(func(int, value) value { return s.w.number(f64, 0) })
	s.w.assignState(s.late[0].state, s.join(s.w, zeros, run))
}

// firstRun has no full window but its last.
func (s windowStrip) firstRun(rows operand.Mem) {
	w, blank := s.w, s.w.variable(s.w.number(f64, math.NaN()))
	w.repeat(w.copyOf(rows), 1, func() {
		w.scatterAlone(blank, s.output.pointer)
		w.ADDQ(s.output.row, s.output.pointer)
	})
	s.ifWhole(rows, func() {
		for _, c := range s.inputs {
			w.MOVQ(w.moved(c, rows).pointer, c.pointer)
		}
		run, backward := s.backwardFrom(s.inputs)
		s.steps(rows, backward)
		s.showRun(run)
		waiting := s.output
		for _, late := range s.late {
			waiting = w.before(waiting)
			w.MOVQ(waiting.pointer, late.output)
		}
	})
}
