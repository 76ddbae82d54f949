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
	vector, summary, done := operand.U32(s.partBytes()), s.slotBytes(), f.label("done")
	// The hops are the bytes that a vector's lanes take of to, from, x and y.
	when := func(own int, hops []operand.U32, body func()) {
		f.CMPQ(job, operand.U8(own))
		f.unless("JNE", func() {
			f.repeat(f.integer("lanes"), w.width(), func() {
				body()
				for i, hop := range hops {
					f.ADDQ(hop, []reg.Register{to, from, x, y}[i])
				}
			})
			f.JMP(done)
		})
	}
	taking := func(own int) {
		when(own, []operand.U32{summary, summary, vector, vector}, func() {
			earlier := s.summaryIn(from).each(func(_ int, v value) value { return w.inRegister(v) })
			elements := []value{w.load(op.kind, at(x, 0)), w.load(op.kind, at(y, 0))}[:op.inputs]
			s.save(op.with(w, earlier, elements, own == prependRow), to)
		})
	}
	shown := func(own int, show showing) {
		if show != nil {
			when(own, []operand.U32{vector, summary, summary}, func() { w.store(show(w, s.summaryIn(from), s.summaryIn(x)), at(to, 0)) })
		}
	}
	when(emptyRow, []operand.U32{summary}, func() { s.save(s.emptySummary(), to) })
	taking(appendRow)
	taking(prependRow)
	shown(showByTimes, op.byTimes)
	shown(showFull, op.full)
	f.MOVQ(operand.I32(showCounted), job) // which serves for a form that op lacks
	shown(showCounted, op.statistic)
	f.place(done)
	f.Store(f.copyOf(operand.I32(len(op.empty))), f.ReturnIndex(0))
	f.leave()
}
