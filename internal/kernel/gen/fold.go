package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// streams is how many places a reduction reads at once. Memory delivers about
// a quarter more to four distant streams than to one.
const streams = 4

// foldKernel reduces along lanes: four at a time, and those left over each in
// four quarters.
func foldKernel(f *file, l level, op *laneOp) int {
	b, u := f.block(op), f.unitFor(l, op.parts[0], 1)
	merge := func(s, t state) state { return op.merge(u, s, t) }
	save := func(total state) {
		total = u.acrossState(total, merge)
		b.saveLaneState(u, merge(b.laneState(u), total))
	}
	starts := func(apart operand.Op) []reg.Register {
		all, distance := []reg.Register{b.cursors()[0].pointer}, f.copyOf(apart)
		for len(all) < streams {
			next := f.GP64()
			f.LEAQ(element(all[len(all)-1], distance, op.stored), next)
			all = append(all, next)
		}
		return all
	}
	empties := func() (totals []state) {
		for range streams {
			totals = append(totals, b.empty(u))
		}
		return totals
	}
	take := func(totals []state, from []reg.Register, i reg.Register, end operand.Op) {
		f.loop(i, end, u.lanes, func() {
			for n, total := range totals {
				x := u.loadAs(op.stored, op.parts[0], element(from[n], i, op.stored))
				u.assignState(total, op.step(u, total, x, value{}))
			}
		})
	}

	f.loop(b.lane, b.field("Lanes"), streams, func() {
		totals := empties()
		take(totals, starts(b.field("Src").Offset(planeLane)), f.copyOf(operand.U32(0)), b.steps())
		for _, total := range totals {
			save(total)
			f.INCQ(b.lane)
		}
		f.SUBQ(operand.U8(streams), b.lane)
	})
	f.loop(b.lane, b.field("Lanes"), 1, func() {
		totals, quarter, i := empties(), b.steps(), f.copyOf(operand.U32(0))
		f.SHRQ(operand.U8(2), quarter)
		f.ANDQ(operand.I8(-u.lanes), quarter)
		from := starts(quarter)
		take(totals, from, i, quarter)
		f.SHLQ(operand.U8(2), i)
		take(totals[:1], from, i, b.steps())
		save(merge(merge(totals[0], totals[1]), merge(totals[2], totals[3])))
	})
	f.leave()
	return u.lanes
}
