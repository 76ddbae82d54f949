package main

import "math"

// atanhTail is (2 atanh(s) - 2s - 2s³/3)/s⁵ in powers of s².
var atanhTail = []float64{
	0.11723178623876518, 0.11706236339491206, 0.1333480469384731, 0.1538459496251843,
	0.18181818335392802, 0.22222222221655885, 0.28571428571429364, 0.4,
}

// power is C's pow in float64. Unless it must be precise, it keeps only the
// bits that a float32 needs.
func (r floating) power(x, y value, precise bool) value {
	size, infinity := r.abs(x), r.constant(math.Inf(1))
	var result value
	if precise {
		log, rest := r.preciseLog(r.splitAny(size))
		exponent, lost := r.exactProduct(r.logAtEdges(size, log), y)
		r.addProduct(lost, rest, y)
		result = r.exponential(exponent, r.keep(r.compare(r.abs(exponent), less, r.constant(1000)), lost))
	} else {
		result = r.exponential(r.mul(r.logAtEdges(size, r.logOf(r.split(size))), y))
	}

	isWhole := func(v value) condition { return r.compare(r.round(v, down), equal, v) }
	whole := isWhole(y)
	result = r.or(result, r.keep(r.both(whole, isWhole(r.mul(y, r.constant(0.5))).not()), r.and(x, r.sign())))
	noRoot := r.both(whole.not(), r.both(r.isNegative(x), r.compare(size, less, infinity)))
	result = r.choose(noRoot, r.constant(math.NaN()), result)
	// These are 1 even where y log x is NaN.
	base := r.choose(r.compare(r.abs(y), equal, infinity), size, x)
	return r.choose(r.either(r.compare(y, equal, r.constant(0)), r.compare(base, equal, r.constant(1))), r.constant(1), result)
}

// exactProduct returns a*b and what its rounding lost.
func (r floating) exactProduct(a, b value) (product, lost value) {
	product = r.mul(a, b)
	return product, r.fma(a, b, r.neg(product))
}

// exactSum returns a+b and what its rounding lost, for |a| >= |b| or a = 0.
func (r floating) exactSum(a, b value) (sum, lost value) {
	sum = r.add(a, b)
	return sum, r.add(r.sub(a, sum), b)
}

// preciseLog is the function of that name in package elementary.
func (r floating) preciseLog(n, f value) (log, rest value) {
	divisor, divisorRest := r.exactSum(r.constant(2), f)
	s := r.div(f, divisor)
	minus := r.neg(s)
	sRest := r.div(r.fma(minus, divisorRest, r.fma(minus, divisor, f)), divisor)

	z, zRest := r.exactProduct(s, s)
	cube, cubeRest := r.exactProduct(z, s)
	r.addProduct(cubeRest, zRest, s)
	term, rest := r.exactProduct(cube, r.constant(2.0/3))
	r.addProduct(rest, cubeRest, r.constant(2.0/3))
	r.addProduct(rest, cube, r.fma(r.polynomial(z, atanhTail...), z, r.constant(3.700743415417188e-17)))
	r.addProduct(rest, r.add(sRest, sRest), r.fma(z, r.add(z, r.constant(1)), r.constant(1)))

	log, lost := r.exactSum(r.add(s, s), term)
	rest = r.add(rest, lost)
	whole, lost := r.exactProduct(n, r.constant(math.Ln2))
	rest = r.add(rest, r.fma(n, r.constant(r.ln2Rest), lost))
	log, lost = r.exactSum(whole, log)
	return r.exactSum(log, r.add(rest, lost))
}
