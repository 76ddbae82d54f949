package main

import (
	"math"
	"slices"
)

func windowOps() []windowOp {
	ops := append(intWindows(), talliedMean(), windowMean().dense())
	for _, s := range windowStatistics() {
		ops = append(ops, s.counted(), s.dense())
	}
	return ops
}

// windowStatistics are those of floats, but for the mean.
func windowStatistics() []statistic {
	return []statistic{
		windowExtreme(largest, math.Inf(-1)), windowExtreme(smallest, math.Inf(1)),
		windowSum(), windowSpread("Var", false), windowSpread("Std", true), windowPair("Cov", false), windowPair("Corr", true),
	}
}

func intWindows() []windowOp {
	return []windowOp{
		intWindow("IntSum", 0, unit.add),
		intWindow("IntMax", 1<<63, func(u unit, a, b value) value { return u.pick(largest, a, b) }),
		intWindow("IntMin", 1<<63-1, func(u unit, a, b value) value { return u.pick(smallest, a, b) }),
	}
}

func intWindow(name string, empty uint64, combine func(u unit, a, b value) value) windowOp {
	return windowOp{
		name: name, kind: i64, inputs: 1, empty: []uint64{empty},
		with: func(w windowUnit, s state, x []value, _ bool) state { return state{combine(w.unit, s[0], x[0])} },
		join: func(w windowUnit, s, later state) state { return state{combine(w.unit, s[0], later[0])} },
	}
}

// A statistic is one of floats. Its functions see a count as the first part of a summary, and with gives the other parts.
// Where the unit is dense, that part is missing.
type statistic struct {
	name    string
	inputs  int
	empty   []float64
	origins []int
	with    func(w windowUnit, s state, x []value, present condition, before bool) state
	join    func(w windowUnit, s, later state) state
	// These are as in a windowOp.
	stages      []stage
	mendsEquals bool
}

func bitsOf(numbers ...float64) (bits []uint64) {
	for _, x := range numbers {
		bits = append(bits, math.Float64bits(x))
	}
	return bits
}

// counted returns the form of st that leaves out what is NaN.
func (st statistic) counted() windowOp {
	op := windowOp{name: st.name, kind: f64, inputs: st.inputs, empty: slices.Insert(bitsOf(st.empty...), 0, 0), mendsEquals: st.mendsEquals}
	op.with = func(w windowUnit, s state, x []value, before bool) state {
		present := w.isNumber(x[0])
		if len(x) > 1 {
			present = w.both(present, w.isNumber(x[1]))
		}
		others := st.with(w, s, x, present, before)
		return append(state{w.add(s[0], w.keep(present, w.number(f64, 1)))}, others...)
	}
	// The count goes through the stages that need it as a last part.
	handOn := func(w windowUnit, s state, next int) state {
		if next == len(st.stages) || st.stages[next].isAfterBlanks {
			return s
		}
		return append(s, w.count)
	}
	op.join = func(w windowUnit, s, later state) state {
		w.count = w.add(s[0], later[0])
		return handOn(w, st.join(w, s, later), 0)
	}
	for i, own := range st.stages {
		if own.isAfterBlanks {
			op.stages = append(op.stages, own)
			continue
		}
		op.stages = append(op.stages, stage{parts: own.parts + 1, apply: func(w windowUnit, s state) state {
			w.count = s[own.parts]
			return handOn(w, own.apply(w, s[:own.parts:own.parts]), i+1)
		}})
	}
	return op
}

// dense returns the form of st for windows that must be full, through whose sums a NaN spreads by itself.
func (st statistic) dense() windowOp {
	op := windowOp{name: "Dense" + st.name, kind: f64, inputs: st.inputs, empty: bitsOf(st.empty...), isDense: true, origins: st.origins}
	op.stages, op.mendsEquals = st.stages, st.mendsEquals
	op.with = func(w windowUnit, s state, x []value, before bool) state {
		return st.with(w, append(state{{}}, s...), x, condition{}, before)
	}
	op.join = func(w windowUnit, s, later state) state {
		return st.join(w, append(state{{}}, s...), append(state{{}}, later...))
	}
	// A whole run's statistic is put in where the first stage waits, and outputs go in pairs only after an even number.
	for op.isAnchored() && len(op.stages) < 2 {
		op.stages = append(slices.Clip(op.stages), stage{parts: 1, apply: func(_ windowUnit, s state) state { return s }})
	}
	return op
}

// blanked returns window.bitsOf(v), or that of NaN where too few elements are present. A statistic takes
// it before a last quotient or root, which keeps that NaN, so that little has to wait for the divider.
func (w windowUnit) blanked(v value) value {
	var copies []value
	for i, counts := 0, w.count; i < w.copies; i++ { // one at a time, which spares registers
		isBlank := w.isNaN(v.copy(i))
		if !w.isDense {
			w.count = counts.copy(i)
			isBlank = w.either(w.hasTooFew(), isBlank)
		}
		copies = append(copies, w.single().choose(isBlank, w.number(f64, math.NaN()), v.copy(i)))
	}
	return join(copies...)
}

func (w windowUnit) hasTooFew() condition { return w.compare(w.count, less, w.minCount) }

// orZero returns v where its element counts.
func (w windowUnit) orZero(present condition, v value) value {
	if w.isDense {
		return v
	}
	return w.keep(present, v)
}

func windowSum() statistic {
	return statistic{
		name: "Sum", inputs: 1, empty: []float64{0},
		with: func(w windowUnit, s state, x []value, present condition, _ bool) state {
			return state{w.add(s[1], w.orZero(present, x[0]))}
		},
		join: func(w windowUnit, s, later state) state { return state{w.blanked(w.add(later[1], s[1]))} },
	}
}

func windowMean() statistic {
	mean := windowSum()
	mean.name, mean.mendsEquals = "Mean", true
	mean.with = func(w windowUnit, s state, x []value, present condition, _ bool) state {
		if w.hasMasks() && !w.isDense {
			return state{w.updatedIf(present, s[1], "VFMADD231PD", w.scale, x[0])}
		}
		return state{w.plusProduct(s[1], w.orZero(present, x[0]), w.scale)}
	}
	mean.join = func(w windowUnit, s, later state) state {
		if w.isDense {
			return state{scaledProduct(w, s, later)}
		}
		return state{scaledQuotient(w, s, later)}
	}
	return mean
}

func windowExtreme(o order, empty float64) statistic {
	spreadingNaN := func(w windowUnit, earlier, later value) state {
		earlier, later = w.inRegister(earlier), w.inRegister(later)
		return state{w.choose(w.eitherIsNaN(earlier, later), w.number(f64, math.NaN()), w.pick(o, earlier, later))}
	}
	return statistic{
		name: o.name, inputs: 1, empty: []float64{empty},
		with: func(w windowUnit, s state, x []value, _ condition, before bool) state {
			switch {
			case w.isDense && before:
				return spreadingNaN(w, x[0], s[1])
			case w.isDense:
				return spreadingNaN(w, s[1], x[0])
			case before:
				return state{w.pick(o, x[0], s[1])}
			}
			return state{w.choose(o.compare(w.unit, x[0], greaterEqual, s[1]), x[0], s[1])}
		},
		join: func(w windowUnit, s, later state) state {
			if w.isDense {
				return spreadingNaN(w, s[1], later[1])
			}
			return state{w.choose(w.hasTooFew(), w.number(f64, math.NaN()), w.pick(o, s[1], later[1]))}
		},
	}
}

// A side is three parts: an origin, and the sums of the deviations from it and of their squares.

func (w windowUnit) sideWith(side state, count, x value, present condition) (next state, deviation value) {
	origin := side[0]
	if !w.isDense {
		origin = w.choose(w.compare(count, equal, w.number(f64, 0)), x, origin)
	}
	d := w.orZero(present, w.sub(x, origin))
	return state{origin, w.add(side[1], d), w.plusProduct(side[2], d, d)}, d
}

// joinSides takes the sides that start at a part of two summaries.
func (w windowUnit) joinSides(s, later state, part int) (sum, squares, shift, moved value) {
	a, b := s[part:], later[part:]
	if w.isDense { // they have one origin
		return w.add(b[1], a[1]), w.add(b[2], a[2]), shift, moved
	}
	shift = w.keep(w.compare(w.mul(s[0], later[0]), greater, w.number(f64, 0)), w.sub(a[0], b[0]))
	moved = w.plusProduct(a[1], shift, s[0])
	return w.add(moved, b[1]), w.plusProduct(w.add(b[2], a[2]), w.add(moved, a[1]), shift), shift, moved
}

func (w windowUnit) variation(sum, squares value) value {
	return w.pick(largest, w.number(f64, 0), w.sub(w.mul(w.count, squares), w.mul(sum, sum)))
}

func (w windowUnit) overDegrees(variation value) value {
	if w.isDense {
		return w.times(variation, windowPerDegree)
	}
	return w.div(variation, w.mul(w.count, w.sub(w.count, w.param(windowLost))))
}

func (w windowUnit) finiteOrNaN(x value) value { return w.plusProduct(x, x, w.number(f64, 0)) }

// rootOfProduct is that of package window.
func (w windowUnit) rootOfProduct(a, b value) value {
	product := w.mul(a, b)
	root := w.variable(w.sqrt(product))
	isAbnormal := w.either(w.compare(product, less, w.number(f64, 0x1p-1022)), w.compare(product, greater, w.number(f64, math.MaxFloat64)))
	w.testAny(isAbnormal)
	w.rarely("JNE", func() { w.assign(root, w.choose(isAbnormal, w.finiteOrNaN(w.mul(w.sqrt(a), w.sqrt(b))), root)) })
	return root
}

func windowSpread(name string, takesRoot bool) statistic {
	st := statistic{
		name: name, inputs: 1, empty: make([]float64, 3), origins: []int{0},
		with: func(w windowUnit, s state, x []value, present condition, _ bool) state {
			next, _ := w.sideWith(s[1:], s[0], x[0], present)
			return next
		},
		join: func(w windowUnit, s, later state) state {
			sum, squares, _, _ := w.joinSides(s, later, 1)
			return state{w.variation(sum, squares)}
		},
		stages: []stage{{parts: 1, apply: func(w windowUnit, s state) state { return state{w.blanked(w.overDegrees(s[0]))} }}},
	}
	if takesRoot {
		st.stages = append(st.stages, stage{parts: 1, isAfterBlanks: true, apply: func(w windowUnit, s state) state { return state{w.sqrt(s[0])} }})
	}
	return st
}

func windowPair(name string, isCorrelation bool) statistic {
	const x, y, products = 1, 4, 7
	st := statistic{
		name: name, inputs: 2, empty: make([]float64, 7), origins: []int{x - 1, y - 1},
		with: func(w windowUnit, s state, inputs []value, present condition, _ bool) state {
			nextX, dx := w.sideWith(s[x:], s[0], inputs[0], present)
			nextY, dy := w.sideWith(s[y:], s[0], inputs[1], present)
			return append(append(nextX, nextY...), w.plusProduct(s[products], dx, dy))
		},
		join: func(w windowUnit, s, later state) state {
			sumX, squaresX, shiftX, movedX := w.joinSides(s, later, x)
			sumY, squaresY, shiftY, _ := w.joinSides(s, later, y)
			sumOfProducts := w.add(later[products], s[products])
			if !w.isDense {
				sumOfProducts = w.plusProduct(w.plusProduct(sumOfProducts, shiftX, s[y+1]), shiftY, movedX)
			}
			covariation := w.sub(w.mul(w.count, sumOfProducts), w.mul(sumX, sumY))
			if zero := w.number(f64, 0); !isCorrelation {
				return state{w.blanked(w.add(w.overDegrees(covariation), w.add(w.mul(sumX, zero), w.mul(sumY, zero))))}
			}
			return state{covariation, w.variation(sumX, squaresX), w.variation(sumY, squaresY)}
		},
	}
	if isCorrelation {
		st.stages = []stage{
			{parts: 3, apply: func(w windowUnit, s state) state { return state{s[0], w.rootOfProduct(s[1], s[2])} }},
			{parts: 2, apply: func(w windowUnit, s state) state {
				return state{w.blanked(w.pick(smallest, w.number(f64, 1), w.pick(largest, w.number(f64, -1), w.finiteOrNaN(w.div(s[0], s[1])))))}
			}},
		}
	}
	return st
}
