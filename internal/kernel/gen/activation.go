package main

import "math"

// logistic returns 1/(1+exp(-y)), times x unless that is the zero value. Only
// exp(-|y|) is formed, which cannot overflow.
func (r floating) logistic(y, x value) value {
	raised := r.raisedExp(r.or(y, r.sign()))
	divisor := r.fma(raised, r.lowering(), r.constant(1))
	if x.parts == nil {
		x = r.constant(1)
	} else {
		// Bounded, so that -Inf times 0 is the limit and not NaN.
		raised = r.mul(raised, r.bound(largest, 2*r.underflow(), x))
	}
	return r.div(r.choose(r.isNegative(y), r.mul(raised, r.lowering()), x), divisor)
}

// geluTanh uses that (1+tanh(u))/2 is the logistic function of 2u.
func (r floating) geluTanh(x value) value {
	slope := math.Sqrt(8 / math.Pi)
	return r.logistic(r.mul(x, r.polynomial(r.mul(x, x), 0.044715*slope, slope)), x)
}

// gelu is max(x, 0) - |x| Φ(-|x|), which cancels nothing in the left tail.
func (r floating) gelu(x value) value {
	a := r.bound(smallest, math.Sqrt(-2*math.Ln2*r.vanishing()), r.abs(x))
	s := r.div(a, r.add(a, r.constant(4)))
	density := r.raisedExpOfBounded(r.mul(r.mul(a, r.constant(-0.5)), a))
	tail := r.mul(r.polynomial(r.sub(s, r.constant(0.5)), r.normalTail...), r.mul(s, density))
	return r.fma(tail, r.constant(-math.Ldexp(1, -r.headroom())), r.pick(largest, r.sign(), x))
}
