package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The jobs of a window.rowKernel.
const (
	emptyRow = iota
	appendRow
	prependRow
	showCounted
	showFull
	showByTimes
)

// A showing gives the statistic of a suffix and a prefix.
type showing func(w windowUnit, s, later state) value

// A rowOp is a statistic for window.Queues. It shows itself as its windowOp does, but for some jobs.
type rowOp struct {
	windowOp
	full, byTimes showing // may be nil
}

func rowOps() (ops []rowOp) {
	for _, op := range intWindows() {
		ops = append(ops, rowOp{windowOp: op})
	}
	for _, st := range windowStatistics() {
		op := rowOp{windowOp: st.counted()}
		if st.origins != nil {
			op.full = anchored(st.dense())
		}
		ops = append(ops, op)
	}
	return append(ops, rowOp{exactMean(scaledQuotient).counted(), exactMean(scaledProduct).counted().statistic, exactMean(plainQuotient).counted().statistic})
}

// anchored shows counted summaries that share an origin. Both count it.
func anchored(dense windowOp) showing {
	return func(w windowUnit, s, later state) value {
		w.isDense, w.count = true, w.minCount
		result := dense.statistic(w, s[1:], later[1:])
		return w.choose(w.compare(w.add(s[0], later[0]), lessEqual, w.minCount), w.number(f64, math.NaN()), result)
	}
}

// kernel writes op's window.rowKernel. A row has all the parts of one vector's summaries, and then those of the next.
func (op rowOp) kernel(f *file, l level) {
	name := f.function("Rows"+op.name, l, "(t *Tile, job int, to, from, x, y []uint64, lanes int) int")
	f.install(table{"vectorRows" + op.name, "[isa.Levels]rowKernel"}, name, l.key())
	w := windowUnit{unit: f.unitFor(l, op.kind, 1), tile: tile{file: f, base: f.integer("t")}}
	w.settings = w.loadSettings()
	s, job := windowStrip{windowOp: op.windowOp, w: w}, f.integer("job")
	to, from, x, y := f.pointer("to"), f.pointer("from"), f.pointer("x"), f.pointer("y")
	vectorBytes, summaryBytes, done := operand.U32(s.partBytes()), s.slotBytes(), f.label("done")
	when := func(own int, hops map[reg.Register]operand.U32, body func()) {
		f.CMPQ(job, operand.U8(own))
		f.unless("JNE", func() {
			f.repeat(f.integer("lanes"), w.width(), func() {
				body()
				for _, pointer := range []reg.Register{to, from, x, y} {
					if hops[pointer] != 0 {
						f.ADDQ(hops[pointer], pointer)
					}
				}
			})
			f.JMP(done)
		})
	}
	when(emptyRow, map[reg.Register]operand.U32{to: summaryBytes}, func() { s.save(s.emptySummary(), to) })
	for _, own := range []int{appendRow, prependRow} {
		when(own, map[reg.Register]operand.U32{to: summaryBytes, from: summaryBytes, x: vectorBytes, y: vectorBytes}, func() {
			elements := []value{w.load(op.kind, at(x, 0)), w.load(op.kind, at(y, 0))}[:op.inputs]
			s.save(op.with(w, s.summaryIn(from).each(func(_ int, v value) value { return w.inRegister(v) }), elements, own == prependRow), to)
		})
	}
	for i, show := range []showing{op.byTimes, op.full, op.statistic} {
		own := showByTimes - i
		if show == nil { // the counted form serves
			continue
		}
		if own == showCounted {
			f.MOVQ(operand.I32(own), job)
		}
		when(own, map[reg.Register]operand.U32{to: vectorBytes, from: summaryBytes, x: summaryBytes}, func() {
			w.store(show(w, s.summaryIn(from), s.summaryIn(x)), at(to, 0))
		})
	}
	f.place(done)
	f.Store(f.copyOf(operand.I32(len(op.empty))), f.ReturnIndex(0))
	f.leave()
}
