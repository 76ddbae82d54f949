package main

import "math"

const (
	fractionBits = 52
	exponentBias = 1023
	ln2Rest      = 2.3190468138462996e-17 // ln 2 less its float64
)

// The polynomials are Chebyshev fits, highest power first.
var (
	// exp(x) for |x| <= ln(2)/2.
	expTerms = []float64{
		2.510038549551032e-08, 2.7620088445409746e-07, 2.7557268459997064e-06, 2.4801521295954376e-05,
		0.00019841269863053618, 0.0013888888917213717, 0.008333333333330062, 0.04166666666662413,
		0.16666666666666669, 0.5000000000000001, 1, 1,
	}
	// 2 atanh(s)/s in powers of s², for |s| <= (√2-1)/(√2+1).
	atanhTerms = []float64{
		0.14616585424888623, 0.15331710618210773, 0.18182889455674947, 0.22222211130259878,
		0.2857142862600327, 0.39999999999899444, 0.666666666666667, 2,
	}
)

// expOfNegative returns exp(x) for x <= 0 or NaN.
func (u unit) expOfNegative(x value) value {
	const (
		underflow = -1076 // the power of two at which the result is 0
		headroom  = 60    // keeps 2^n normal until the last multiplication
	)
	constant := func(v float64) value { return u.number(f64, v) }
	x = u.pick(largest, constant(underflow*math.Ln2), x)
	n := u.round(u.mul(x, constant(math.Log2E)), toEven)
	u.addProduct(x, n, constant(-math.Ln2))
	u.addProduct(x, n, constant(-ln2Rest))
	p := u.polynomial(x, expTerms...)
	// A zero scale spares the processor its slow underflow.
	n = u.keep(u.compare(n, greater, constant(underflow)), u.add(n, constant(integerShift+exponentBias+headroom)))
	return u.mul(u.mul(p, u.shiftLeft(n, fractionBits)), constant(math.Ldexp(1, -headroom)))
}

// log1p returns log(1+x) for finite x >= 0 or NaN.
func (u unit) log1p(x value) value {
	constant := func(v float64) value { return u.number(f64, v) }
	// 1+x is 2^n (1+f), with 1+f within a factor √2 of 1.
	n := u.shiftRight(u.sub(u.add(x, constant(1)).as(i64), constant(math.Sqrt2/2)), fractionBits)
	scale := u.sub(constant(1).as(i64), u.shiftLeft(n, fractionBits)).as(f64)
	f := u.sub(scale, constant(1))
	u.addProduct(f, x, scale)
	s := u.div(f, u.add(f, constant(2)))
	return u.fma(u.polynomial(u.mul(s, s), atanhTerms...), s, u.mul(u.smallToFloat(n), constant(math.Ln2)))
}
