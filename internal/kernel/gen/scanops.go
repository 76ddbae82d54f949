package main

import "math"

// An arithmetic is a sum or a product.
type arithmetic struct {
	name, mnemonic string
	apply          func(u unit, a, b value) value
	neutral        float64
}

var (
	addition       = arithmetic{"Sum", "ADD", unit.add, 0}
	multiplication = arithmetic{"Prod", "MUL", unit.mul, 1}
	arithmetics    = []arithmetic{addition, multiplication}
)

func (a arithmetic) merge(u unit, s, t state) state { return state{a.apply(u, s[0], t[0])} }

func scanOps(k *kind, skipsNaN bool) []*laneOp {
	var ops []*laneOp
	for _, a := range arithmetics {
		op := a.op("Cum", k, skipsNaN)
		ops = append(ops, op)
		if k.float {
			op.along, op.keepsOrder = interleavedKernel, true
			ops = append(ops, a.tree(k, skipsNaN))
		} else {
			op.along = doublingKernel
		}
	}
	for _, o := range orders {
		ops = append(ops, o.running(k, skipsNaN), o.runningIndex(k, skipsNaN))
	}
	if k.float {
		ops = append(ops, logSumExp(skipsNaN))
	}
	return ops
}

// present replaces each NaN of x with neutral, if they are to be skipped.
func (u unit) present(x value, skipsNaN bool, neutral float64) value {
	switch {
	case !skipsNaN:
		return x
	case neutral == 0:
		return u.keep(u.isNumber(x), x)
	}
	return u.choose(u.isNaN(x), u.number(x.kind, neutral), x)
}

func (a arithmetic) op(prefix string, k *kind, skipsNaN bool) *laneOp {
	if k.float {
		k = f64
	}
	return &laneOp{
		family: prefix + a.name, parts: []*kind{k}, along: prefixKernel,
		lift:  func(u unit, x, _ value) state { return state{u.present(x, skipsNaN, a.neutral)} },
		merge: a.merge,
	}
}

// tree keeps the total of earlier chunks apart from the running value in this one.
func (a arithmetic) tree(k *kind, skipsNaN bool) *laneOp {
	op := a.op("Tree", k, skipsNaN)
	op.parts, op.isTree = []*kind{f64, f64}, true
	op.step = func(u unit, s state, x, _ value) state {
		return state{s[0], op.merge(u, s[1:], op.lift(u, x, x))[0]}
	}
	// The tree's root alone: swapping the operands of a step changes no bit.
	op.total = func(u unit, carry state, x value) {
		one, own := u.single(), op.lift(u, x, x)[0]
		combine := func(s, t value) value { return a.apply(one, s, t) }
		spans := []int{1, 2, 4}
		if u.copies == 2 {
			own = combine(one.binary("VUNPCKLPD", own.copy(0), own.copy(1)), one.binary("VUNPCKHPD", own.copy(0), own.copy(1)))
			spans = []int{2, 1}
		}
		for _, span := range spans {
			own = combine(own, one.exchange(own, span))
		}
		one.assign(carry[1], combine(carry[1], own))
	}
	op.emit = func(u unit, s state) state { return op.merge(u, s[:1], s[1:]) }
	op.prefix = func(p prefixer, carry state, x, _ value) (func() state, state) {
		before, after := p.scanWith(a.within, carry[1:], op.lift(p.unit, x, x), op.merge)
		return func() state { return state{carry[0], before()[0]} }, state{carry[0], after[0]}
	}
	return op
}

// within is prefixer.within in fewer instructions: the steps that a level
// leaves alone are masked off or merged with the identity, not blended back.
func (a arithmetic) within(p prefixer, s state, _ merger) state {
	if p.hasMasks() {
		return p.climb(s, func(earlier, s state, takes func(step int) bool) state {
			x, k := p.variable(s[0]), p.maskOf(func(lane int) bool { return takes(p.laneOf(lane)) })
			p.emit(named(a.mnemonic, f64), x.part(0), earlier[0].part(0), k, x.part(0))
			return state{x}
		})
	}
	x, identity := s[0], p.number(f64, a.neutral)
	if a.neutral == 0 {
		identity = p.bits(f64, f64.signBit())
	}
	if p.direction > 0 {
		x = a.apply(p.unit, p.binary("VUNPCKLPD", identity, x), x)
		return state{a.apply(p.unit, p.each("VPERM2F128", f64, immediate(0x02), identity, p.binary("VUNPCKHPD", x, x)), x)}
	}
	x = a.apply(p.unit, p.binary("VUNPCKHPD", x, identity), x)
	return state{a.apply(p.unit, p.each("VPERM2F128", f64, immediate(0x21), identity, p.binary("VUNPCKLPD", x, x)), x)}
}

// takes tests whether x replaces the running extreme: it does on a tie, and
// NaN either wins and stays or, when skipped, stands for "nothing yet".
func (o order) takes(skipsNaN bool) func(u unit, s state, x value) condition {
	return func(u unit, s state, x value) condition {
		switch {
		case !x.float:
			return o.compare(u, x, greaterEqual, s[0])
		case skipsNaN:
			return u.both(o.compare(u, x, notLess, s[0]), u.isNumber(x))
		}
		return u.either(o.compare(u, x, greaterEqual, s[0]), u.isNaN(x))
	}
}

// successor returns the float next to s in the order. A zero stays, as does the weakest infinity.
func (o order) successor(u unit, s value) value {
	// So much of |s| is over half of the gap to its neighbour, and under three halves.
	share := math.Ldexp(0.625, -precisions[s.kind].fractionBits)
	if !o.isMax {
		share = -share
	}
	finite := u.pick(smallest, u.abs(s), u.bits(s.kind, largest.strongest(s.kind)-1))
	return u.fma(finite, u.number(s.kind, share), s)
}

// running does not stop for a tie, but for one of zeros, whose signs may differ.
// Rounded or capped data tie often, and where no processor can predict it.
func (o order) running(k *kind, skipsNaN bool) *laneOp {
	threshold := func(u unit, s value) value {
		afterNaN := o.strongest(k)
		if skipsNaN {
			afterNaN = o.weakest(k)
		}
		return u.choose(u.isNaN(s), u.bits(k, afterNaN), o.successor(u, s))
	}
	disturbing := notLess
	switch {
	case !k.float:
		threshold, disturbing = nil, greater
	case skipsNaN:
		disturbing = greaterEqual
	}
	return &laneOp{
		family: "Cum" + o.name, parts: []*kind{k}, along: prefixKernel, selects: true, threshold: threshold,
		disturbs: func(u unit, s state, x value) condition { return o.compare(u, x, disturbing, s[0]) },
		merge: func(u unit, s, t state) state {
			next := u.pick(o, s[0], t[0])
			switch {
			case skipsNaN:
				next = u.choose(u.isNaN(t[0]), s[0], next)
			case k.float:
				next = u.choose(u.isNaN(s[0]), s[0], next)
			}
			return state{next}
		},
	}
}

func (o order) runningIndex(k *kind, skipsNaN bool) *laneOp {
	takes := o.takes(skipsNaN)
	return &laneOp{
		family: "Cum" + o.name + "Index", parts: []*kind{k.wide(), i64}, indexed: true, along: prefixKernel, selects: true, disturbs: takes,
		merge: func(u unit, s, t state) state { return u.chooseState(takes(u, s, t[0]), t, s) },
	}
}

// logSumExp keeps the largest element m and the sum r of exp(x-m) over the others.
func logSumExp(skipsNaN bool) *laneOp {
	present := func(u unit, x value) value { return u.present(x, skipsNaN, math.Inf(-1)) }
	// r becomes r*scale + term. Equal infinities count as no distance apart.
	terms := func(u unit, largest, x value) (scale, term value) {
		distance := u.keep(u.compare(x, notEqual, largest), u.sub(x, largest))
		term = u.in(f64).expOfNegative(u.or(distance, u.bits(f64, f64.signBit())))
		return u.choose(u.compare(x, greater, largest), term, u.number(f64, 1)), term
	}
	return &laneOp{
		family: "LogCumSumExp", parts: []*kind{f64, f64}, along: prefixKernel, isLong: true,
		step: func(u unit, s state, x, _ value) state {
			x = present(u, x)
			scale, term := terms(u, s[0], x)
			return state{u.pick(largest, s[0], x), u.fma(s[1], scale, term)}
		},
		emit: func(u unit, s state) state { return state{u.in(f64).plusLog1p(s[0], s[1])} },
		disturbs: func(u unit, s state, x value) condition {
			return u.compare(u.sub(present(u, x), s[0]), notLessEqual, u.number(f64, 0))
		},
		settled: func(p prefixer, carry state, x, _ value) (func() state, state) {
			term := p.in(f64).expOfNegative(p.sub(present(p.unit, x), carry[0]))
			before, after := p.scanWith(addition.within, carry[1:], state{term}, addition.merge)
			return func() state { return state{carry[0], before()[0]} }, state{carry[0], after[0]}
		},
		prefix: func(p prefixer, carry state, x, _ value) (func() state, state) {
			x = present(p.unit, x)
			earlier, largests := p.scan(carry[:1], state{x}, func(u unit, s, t state) state {
				return state{u.pick(largest, s[0], t[0])}
			})
			scale, term := terms(p.unit, earlier()[0], x)
			// The steps of r are affine maps, which compose. A sum alone has no scale.
			sumsBefore, sums := p.scan(carry[1:], state{term, scale}, func(u unit, s, t state) state {
				composed := state{u.fma(t[1], s[0], t[0])}
				if len(s) > 1 {
					composed = append(composed, u.mul(s[1], t[1]))
				}
				return composed
			})
			return func() state { return state{earlier()[0], sumsBefore()[0]} }, state{largests[0], sums[0]}
		},
	}
}
