package main

import (
	"math"
	"slices"
)

// seriesOps are the families that package lanes defines in moments.go, recur.go and fill.go.
func seriesOps(k *kind, skipsNaN bool) (ops []*laneOp) {
	if skipsNaN || !k.float {
		ops = append(ops, fillForward(k))
	}
	if k.float {
		ops = append(ops, runningMean(), runningSpread("Var", nil), runningSpread("Std", unit.sqrt), recur())
	}
	if k.float && !skipsNaN {
		ops = append(ops, steadyMean(), steadySpread("Var", nil), steadySpread("Std", unit.sqrt), startedRecur())
	}
	for _, op := range ops {
		op.gathers = k.size == 8
		if skipsNaN {
			op.idleAtNaN()
		}
	}
	if skipsNaN {
		ops = append(ops, lastNumber(k))
	}
	return ops
}

func lastNumber(k *kind) *laneOp {
	merge := func(u unit, s, t state) state { return state{u.choose(u.isNaN(t[0]), s[0], t[0])} }
	prefix := func(p prefixer, carry state, x, _ value) (func() state, state) {
		if p.hasMasks() {
			return p.latest(carry[0], x, p.isNumber(x))
		}
		return p.scanWith(prefixer.withinOverlapping, carry, state{x}, merge)
	}
	return &laneOp{family: "LastNumber", parts: []*kind{k}, along: prefixKernel, merge: merge, prefix: prefix}
}

// idleAtNaN makes a NaN in either input an absent element.
func (op *laneOp) idleAtNaN() {
	step := op.step
	op.step = func(u unit, s state, x, second value) state {
		absent := u.isNaN(x)
		if op.isPaired {
			absent = u.either(absent, u.isNaN(second))
		}
		return u.chooseState(absent, op.idle(u, s), step(u, s, x, second))
	}
}

// The fields of a lanes.Weighing.
const (
	paramDecay = iota
	paramGapDecay
	paramEntry
	paramLeastWeight
	paramMinCount
	paramLeastDivisor
)

// moment returns a family whose state starts with the total weight and the count.
// Take gives the other parts, from the shares of the earlier elements and of the new one.
func moment(name string, parts int, take func(u unit, s state, x, earlier, entering value) state, show func(*laneOp, unit, state) value) *laneOp {
	op := &laneOp{family: "Running" + name, parts: slices.Repeat([]*kind{f64}, parts)}
	op.step = func(u unit, s state, x, _ value) state {
		aged, entry := u.mul(s[0], op.param(u, paramDecay)), op.param(u, paramEntry)
		total := u.add(aged, entry)
		weight, inverse := u.pick(largest, total, op.param(u, paramLeastWeight)), u.div(u.number(f64, 1), total)
		return append(state{weight, u.add(s[1], u.number(f64, 1))}, take(u, s[2:], x, u.mul(aged, inverse), u.mul(entry, inverse))...)
	}
	op.idle = func(u unit, s state) state { return append(state{u.mul(s[0], op.param(u, paramGapDecay))}, s[1:]...) }
	op.emit = func(u unit, s state) state {
		return state{u.choose(u.compare(s[1], less, op.param(u, paramMinCount)), u.number(f64, math.NaN()), show(op, u, s[2:]))}
	}
	return op
}

func runningMean() *laneOp {
	take := func(u unit, s state, x, earlier, entering value) state {
		isHeavier := u.compare(entering, greater, earlier)
		start, share := u.choose(isHeavier, x, s[0]), u.choose(isHeavier, u.neg(earlier), entering)
		return state{u.moveMean(start, share, s[0], x)}
	}
	return moment("Mean", 3, take, func(_ *laneOp, _ unit, s state) value { return s[0] })
}

func (u unit) moveMean(start, share, mean, x value) value {
	return u.add(start, u.fma(u.single().neg(share), mean, u.mul(share, x)))
}

func steadyMean() *laneOp {
	step := func(u unit, s state, x, share value) state { return state{u.moveMean(s[0], share, s[0], x)} }
	return &laneOp{family: "SteadyMean", parts: []*kind{f64}, isShared: true, isBare: true, step: step}
}

// moveSpread returns the last element, the mean's offset from it, and the mean of the squares.
func (u unit) moveSpread(s state, x, earlier, entering value) state {
	last, offset, squares := s[0], s[1], s[2]
	d := u.sub(u.sub(x, last), offset)
	moved := u.mul(earlier, d)
	return state{x, u.neg(moved), u.add(u.mul(earlier, squares), u.mul(u.mul(entering, moved), d))}
}

func (u unit) showSpread(squares, divisor value, finish func(unit, value) value) value {
	if finish == nil {
		return u.div(squares, divisor)
	}
	return finish(u, u.div(squares, divisor))
}

func runningSpread(name string, finish func(unit, value) value) *laneOp {
	take := func(u unit, s state, x, earlier, entering value) state {
		return append(u.moveSpread(s, x, earlier, entering), u.mul(earlier, u.add(u.mul(earlier, s[3]), u.add(entering, entering))))
	}
	return moment(name, 6, take, func(op *laneOp, u unit, s state) value {
		return u.showSpread(s[2], u.pick(largest, s[3], op.param(u, paramLeastDivisor)), finish)
	})
}

func steadySpread(name string, finish func(unit, value) value) *laneOp {
	const sharedEarlier, sharedDivisor = 1, 2
	op := &laneOp{family: "Steady" + name, parts: []*kind{f64, f64, f64}, isShared: true, isBare: true, copies: 2}
	shared := func(u unit, i int) value { return u.single().broadcast(f64, op.shared.Offset(i*f64.size)) }
	op.step = func(u unit, s state, x, entering value) state {
		return u.moveSpread(s, x, shared(u, sharedEarlier), entering)
	}
	op.emit = func(u unit, s state) state { return state{u.showSpread(s[2], shared(u, sharedDivisor), finish)} }
	return op
}

func recur() *laneOp {
	op := &laneOp{family: "Recur", parts: []*kind{f64}, isPaired: true, idle: func(_ unit, s state) state { return s }}
	isEmpty := func(u unit, h value) condition {
		return u.compare(h.as(i64), equal, u.single().broadcast(i64, op.tile.field("Empty")))
	}
	op.step = func(u unit, s state, x, decay value) state {
		return state{u.choose(isEmpty(u, s[0]), x, startedRecur().step(u, s, x, decay)[0])}
	}
	op.emit = func(u unit, s state) state { return state{u.choose(isEmpty(u, s[0]), u.number(f64, 0), s[0])} }
	return op
}

func startedRecur() *laneOp {
	step := func(u unit, s state, x, decay value) state { return state{u.add(u.mul(decay, s[0]), x)} }
	return &laneOp{family: "StartedRecur", parts: []*kind{f64}, isPaired: true, isBare: true, copies: 4, step: step}
}

func fillForward(k *kind) *laneOp {
	const paramBlank, paramOldest = 0, 1
	running := k.wide()
	op := &laneOp{family: "FillForward", parts: []*kind{running, running}}
	op.step = func(u unit, _ state, x, _ value) state { return state{x, u.number(running, 0)} }
	op.idle = func(u unit, s state) state { return state{s[0], u.add(s[1], u.number(running, 1))} }
	op.emit = func(u unit, s state) state {
		return state{u.choose(u.compare(s[1], greater, op.param(u, paramOldest)), op.param(u, paramBlank), s[0])}
	}
	return op
}
