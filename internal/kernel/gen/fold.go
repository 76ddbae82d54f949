package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	// readers is how many places a reduction reads at once. Memory delivers about
	// a quarter more to four distant readers than to one.
	readers = 4
	// subtotalVectors is how many vectors go into one subtotal.
	subtotalVectors = 256
)

// foldKernel reduces along lanes: four at a time, and those left over each in
// four quarters.
func foldKernel(f *file, l level, op *laneOp) int {
	t, u := f.tile(op), f.unitFor(l, op.parts[0], 1)
	merge := func(s, t state) state { return op.merge(u, s, t) }
	save := func(total state) {
		total = u.acrossState(total, merge)
		t.saveLaneState(u, merge(t.laneState(u), total))
	}
	starts := func(apart operand.Op) []reg.Register {
		all, distance := []reg.Register{t.cursors()[0].pointer}, f.copyOf(apart)
		for len(all) < readers {
			next := f.GP64()
			f.LEAQ(element(all[len(all)-1], distance, op.stored), next)
			all = append(all, next)
		}
		return all
	}
	empties := func() (totals []state) {
		for range readers {
			totals = append(totals, t.empty(u))
		}
		return totals
	}
	takeInOrder := func(totals []state, from []reg.Register, i reg.Register, end operand.Op) {
		f.loop(i, end, u.lanes, func() {
			for n, total := range totals {
				x := u.loadAs(op.stored, op.parts[0], element(from[n], i, op.stored))
				u.assignState(total, op.step(u, total, x, value{}))
			}
		})
	}
	take := func(totals []state, from []reg.Register, i reg.Register, end operand.Op) {
		if !op.subtotals {
			takeInOrder(totals, from, i, end)
			return
		}
		takeSome := func(into []state) {
			limit := f.GP64()
			f.LEAQ(at(i, subtotalVectors*u.lanes), limit)
			f.CMPQ(limit, end)
			f.CMOVQGT(end, limit)
			takeInOrder(into, from, i, limit)
		}
		takeSome(totals)
		f.loop(i, end, u.lanes, func() {
			var subtotals []state
			for _, total := range totals {
				subtotals = append(subtotals, append(state{u.variable(u.number(f64, 0))}, total[1:]...))
			}
			takeSome(subtotals)
			for n, total := range totals {
				u.assign(total[0], u.add(total[0], subtotals[n][0]))
			}
			f.SUBQ(operand.U8(u.lanes), i)
		})
	}

	f.loop(t.lane, t.field("Lanes"), readers, func() {
		totals := empties()
		take(totals, starts(t.field("Src").Offset(planeLane)), f.copyOf(operand.U32(0)), t.steps())
		for _, total := range totals {
			save(total)
			f.INCQ(t.lane)
		}
		f.SUBQ(operand.U8(readers), t.lane)
	})
	f.loop(t.lane, t.field("Lanes"), 1, func() {
		totals, quarter, i := empties(), t.steps(), f.copyOf(operand.U32(0))
		f.SHRQ(operand.U8(2), quarter)
		f.ANDQ(operand.I8(-u.lanes), quarter)
		from := starts(quarter)
		take(totals, from, i, quarter)
		f.SHLQ(operand.U8(2), i)
		take(totals[:1], from, i, t.steps())
		save(merge(merge(totals[0], totals[1]), merge(totals[2], totals[3])))
	})
	f.leave()
	return u.lanes
}
