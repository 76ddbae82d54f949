package main

import "github.com/mmcloughlin/avo/operand"

// The parts of deviations. Only the form that skips NaN has a count.
const (
	squaresPart = iota
	sumPart
	originPart
	countPart
)

// deviations adds up each lane's deviations from its origin, and their squares.
func deviations(skipsNaN bool) *laneOp {
	op := &laneOp{family: "Deviations", parts: []*kind{f64, f64, f64}, subtotals: true, copies: 4, along: deviationsKernel}
	if skipsNaN {
		op.parts, op.copies = append(op.parts, f64), 2
	}
	op.step = func(u unit, s state, x, _ value) state {
		d := u.sub(x, s[originPart])
		if skipsNaN {
			present := u.isNumber(x)
			d = u.keep(present, d)
			u.assign(s[countPart], u.add(s[countPart], u.keep(present, u.number(f64, 1))))
		}
		u.addProduct(s[squaresPart], d, d)
		u.assign(s[sumPart], u.add(s[sumPart], d))
		return s
	}
	return op
}

// deviationsKernel runs along one lane at a time, whose origin all the vectors share.
func deviationsKernel(f *file, l level, op *laneOp) int {
	t, one := f.tile(op), f.unitFor(l, f64, 1)
	most := f.unitFor(l, f64, map[bool]int{false: 4, true: 2}[op.skipsNaN && l == avx2]) // for want of registers
	f.loop(t.lane, t.field("Lanes"), 1, func() {
		src, i, steps := t.cursors()[0].pointer, f.copyOf(operand.U32(0)), t.steps()
		s := t.readState(func(part int, k *kind) value {
			if part == originPart {
				return one.broadcast(k, t.stateAddress(part))
			}
			return most.variable(most.number(k, 0))
		})
		// Blocks may be short, and then this lane's next elements are not the next to be read.
		next, others := f.copyOf(src), f.copyOf(t.field("Lanes"))
		f.SUBQ(operand.U8(1), others)
		f.CMPQ(t.lane, others)
		f.unless("JEQ", func() { f.LEAQ(element(src, f.copyOf(t.field("Src").Offset(planeLane)), op.stored), next) })
		take := func(u unit, s state) {
			f.loop(i, steps, u.width(), func() {
				for offset := 0; offset+32 <= u.width()*op.stored.size; offset += 64 {
					f.PREFETCHT0(element(src, i, op.stored).Offset(offset + 1536))
					f.PREFETCHT1(element(next, i, op.stored).Offset(offset))
				}
				op.step(u, s, u.loadAs(op.stored, f64, element(src, i, op.stored)), value{})
			})
		}
		take(most, s)
		take(one, s.copy(0))
		for part, v := range s {
			if part == originPart {
				continue
			}
			total := v.copy(0)
			for c := 1; c < most.copies; c++ {
				total = one.add(total, v.copy(c))
			}
			one.storeFirst(one.add(one.across(total, one.add), one.broadcast(f64, t.stateAddress(part))), t.stateAddress(part))
		}
	})
	f.leave()
	return one.lanes
}
