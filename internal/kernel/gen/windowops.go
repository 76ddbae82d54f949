package main

import "math"

func windowOps() []windowOp {
	ops := []windowOp{
		windowSum(), windowMean(), windowSpread("Var", false), windowSpread("Std", true), windowPair("Cov", false), windowPair("Corr", true),
		intWindow("IntSum", 0, unit.add),
		intWindow("IntMax", 1<<63, func(u unit, a, b value) value { return u.pick(largest, a, b) }),
		intWindow("IntMin", 1<<63-1, func(u unit, a, b value) value { return u.pick(smallest, a, b) }),
	}
	return append(ops, windowExtreme(largest, math.Inf(-1)), windowExtreme(smallest, math.Inf(1)))
}

func intWindow(name string, empty uint64, combine func(u unit, a, b value) value) windowOp {
	return windowOp{
		name, i64, 1, []uint64{empty},
		func(w windowUnit, s state, x []value, _ bool) state { return state{combine(w.unit, s[0], x[0])} },
		func(w windowUnit, s, later state) value { return combine(w.unit, s[0], later[0]) },
	}
}

// counted returns a statistic of floats whose first part counts the elements that are not NaN.
// Its with and value see all the parts, and give the others and the statistic of n elements.
func counted(name string, inputs int, empty []float64,
	with func(w windowUnit, s state, x []value, present condition, before bool) state, statistic func(w windowUnit, s, later state, n value) value,
) windowOp {
	op := windowOp{name: name, kind: f64, inputs: inputs, empty: []uint64{0}}
	for _, part := range empty {
		op.empty = append(op.empty, math.Float64bits(part))
	}
	op.with = func(w windowUnit, s state, x []value, before bool) state {
		present := w.isNumber(x[0])
		if len(x) > 1 {
			present = w.both(present, w.isNumber(x[1]))
		}
		others := with(w, s, x, present, before)
		return append(state{w.add(s[0], w.keep(present, w.number(f64, 1)))}, others...)
	}
	op.value = func(w windowUnit, s, later state) value {
		n := w.add(s[0], later[0])
		return w.choose(w.compare(n, less, w.param(windowMinCount)), w.number(f64, math.NaN()), statistic(w, s, later, n))
	}
	return op
}

func windowSum() windowOp {
	return counted("Sum", 1, []float64{0},
		func(w windowUnit, s state, x []value, present condition, _ bool) state {
			return state{w.add(s[1], w.keep(present, x[0]))}
		},
		func(w windowUnit, s, later state, _ value) value { return w.add(s[1], later[1]) })
}

func windowMean() windowOp {
	return counted("Mean", 1, []float64{0, math.Inf(1), math.Inf(-1)},
		func(w windowUnit, s state, x []value, present condition, _ bool) state {
			return state{w.add(s[1], w.keep(present, w.mul(x[0], w.param(windowDown)))), w.pick(smallest, x[0], s[2]), w.pick(largest, x[0], s[3])}
		},
		func(w windowUnit, s, later state, n value) value {
			mean := w.mul(w.div(w.add(s[1], later[1]), n), w.param(windowUp))
			return w.pick(smallest, w.pick(largest, s[3], later[3]), w.pick(largest, w.pick(smallest, s[2], later[2]), mean))
		})
}

func windowExtreme(o order, empty float64) windowOp {
	return counted(o.name, 1, []float64{empty},
		func(w windowUnit, s state, x []value, _ condition, before bool) state {
			if before {
				return state{w.pick(o, x[0], s[1])}
			}
			return state{w.choose(o.compare(w.unit, x[0], greaterEqual, s[1]), x[0], s[1])}
		},
		func(w windowUnit, s, later state, _ value) value { return w.pick(o, s[1], later[1]) })
}

// A side is three parts: an origin, and the sums of the deviations from it and of their squares.

func (w windowUnit) sideWith(side state, count, x value, present condition) (next state, deviation value) {
	origin := w.choose(w.compare(count, equal, w.number(f64, 0)), x, side[0])
	d := w.keep(present, w.sub(x, origin))
	return state{origin, w.add(side[1], d), w.add(side[2], w.mul(d, d))}, d
}

// joinSides takes the sides that start at a part of two summaries.
func (w windowUnit) joinSides(s, later state, part int) (sum, squares, shift value) {
	a, b := s[part:], later[part:]
	shift = w.keep(w.compare(w.mul(s[0], later[0]), greater, w.number(f64, 0)), w.sub(a[0], b[0]))
	moved := w.mul(s[0], shift)
	return w.add(w.add(a[1], b[1]), moved), w.add(w.add(a[2], b[2]), w.mul(shift, w.add(w.add(a[1], a[1]), moved))), shift
}

func (w windowUnit) scatter(n, sum, squares value) value {
	return w.pick(largest, w.number(f64, 0), w.sub(w.mul(n, squares), w.mul(sum, sum)))
}

func (w windowUnit) perDegree(scatter, n value) value {
	return w.div(scatter, w.mul(n, w.sub(n, w.param(windowLost))))
}

func windowSpread(name string, takesRoot bool) windowOp {
	return counted(name, 1, make([]float64, 3),
		func(w windowUnit, s state, x []value, present condition, _ bool) state {
			next, _ := w.sideWith(s[1:], s[0], x[0], present)
			return next
		},
		func(w windowUnit, s, later state, n value) value {
			sum, squares, _ := w.joinSides(s, later, 1)
			variance := w.perDegree(w.scatter(n, sum, squares), n)
			if takesRoot {
				return w.sqrt(variance)
			}
			return variance
		})
}

func windowPair(name string, isCorrelation bool) windowOp {
	const x, y, products = 1, 4, 7
	return counted(name, 2, make([]float64, 7),
		func(w windowUnit, s state, inputs []value, present condition, _ bool) state {
			nextX, dx := w.sideWith(s[x:], s[0], inputs[0], present)
			nextY, dy := w.sideWith(s[y:], s[0], inputs[1], present)
			return append(append(nextX, nextY...), w.add(s[products], w.mul(dx, dy)))
		},
		func(w windowUnit, s, later state, n value) value {
			sumX, squaresX, shiftX := w.joinSides(s, later, x)
			sumY, squaresY, shiftY := w.joinSides(s, later, y)
			moved := w.add(w.mul(shiftX, s[y+1]), w.mul(shiftY, w.add(s[x+1], w.mul(s[0], shiftX))))
			scatter := w.sub(w.mul(n, w.add(w.add(s[products], later[products]), moved)), w.mul(sumX, sumY))
			if zero := w.number(f64, 0); !isCorrelation {
				return w.add(w.perDegree(scatter, n), w.add(w.mul(sumX, zero), w.mul(sumY, zero)))
			}
			r := w.div(scatter, w.mul(w.sqrt(w.scatter(n, sumX, squaresX)), w.sqrt(w.scatter(n, sumY, squaresY))))
			return w.pick(smallest, w.number(f64, 1), w.pick(largest, w.number(f64, -1), r))
		})
}
