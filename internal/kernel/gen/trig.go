package main

import "math"

// angular writes a function of the angles x. Those too large for float32 are
// reduced in float64, and those too large for that are left to the plain kernel.
func (r run) angular(in floating, x value, function func(floating, value) value) {
	exceeds := func(x value, k *kind) condition {
		return r.compare(r.abs(x), greater, in.constant(precisions[k].largestAngle))
	}
	declineHuge := func() { r.giveUp(r.both(exceeds(x, f64), r.compare(r.abs(x), less, in.constant(math.Inf(1))))) }
	r.testAny(exceeds(x, in.k))
	if in.k == f64 {
		r.rarely("JNE", declineHuge)
		r.output(function(in, x))
		return
	}
	r.usually(func() { r.output(function(in, x)) }, "JNE", func() {
		declineHuge()
		var results []value
		for i := range x.parts {
			one := r.single()
			wide, angles := one.widened(x.copy(i))
			large := one.narrowed(function(wide.in(f64), angles), in.k)
			results = append(results, one.choose(exceeds(x.copy(i), in.k), large, function(one.in(in.k), x.copy(i))))
		}
		r.output(join(results...))
	})
}

// quarters takes the nearest number of quarter turns out of |x|. It returns
// the sine and cosine of the rest, and that number in the low bits of count.
func (r floating) quarters(x value) (sin, cos, count value) {
	rest := r.abs(x)
	count = r.fma(rest, r.constant(2/r.pi[0]), r.constant(r.shift()))
	n := r.sub(count, r.constant(r.shift()))
	for _, part := range r.pi {
		r.addProduct(rest, n, r.constant(-part/2))
	}
	sin, cos = r.sinAndCosOfReduced(rest)
	return sin, cos, count.as(r.k.raw())
}

// sinAndCosOfReduced is for a variable x within π/4 of 0, which it uses up.
func (r floating) sinAndCosOfReduced(x value) (sin, cos value) {
	z := r.mul(x, x)
	r.addProduct(x, r.polynomial(z, r.sin...), r.mul(x, z))
	return x, r.polynomial(z, r.cos...)
}

// bitAsSign returns a bit of count where a float has its sign.
func (r floating) bitAsSign(count value, bit int) value {
	return r.and(r.shiftLeft(count, 8*r.k.size-1-bit).as(r.k), r.sign())
}

func (r floating) isOdd(count value) condition {
	sign := r.shiftLeft(count, 8*r.k.size-1)
	if r.level != avx2 {
		return r.isSet(sign)
	}
	return condition{value: sign} // a blend reads only the sign
}

func (r floating) sine(x value) value {
	sin, cos, count := r.quarters(x)
	return r.xor(r.xor(r.choose(r.isOdd(count), cos, sin), r.bitAsSign(count, 1)), r.and(x, r.sign()))
}

func (r floating) cosine(x value) value {
	sin, cos, count := r.quarters(x)
	return r.xor(r.choose(r.isOdd(count), sin, cos), r.bitAsSign(r.add(count, r.bits(count.kind, 1)), 1))
}

func (r floating) tangent(x value) value {
	sin, cos, count := r.quarters(x)
	odd := r.isOdd(count)
	return r.xor(r.xor(r.div(r.choose(odd, cos, sin), r.choose(odd, sin, cos)), r.bitAsSign(count, 0)), r.and(x, r.sign()))
}
