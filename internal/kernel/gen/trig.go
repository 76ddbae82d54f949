package main

// quarters takes the nearest number of quarter turns out of |x|. It returns
// the sine and cosine of the rest, and that number in the low bits of count.
func (r floating) quarters(x value) (sin, cos, count value) {
	rest := r.abs(x)
	count = r.fma(rest, r.constant(2/r.pi[0]), r.constant(r.shift()))
	n := r.sub(count, r.constant(r.shift()))
	for _, part := range r.pi {
		r.addProduct(rest, n, r.constant(-part/2))
	}
	z := r.mul(rest, rest)
	r.addProduct(rest, r.polynomial(z, r.sin...), r.mul(rest, z))
	return rest, r.polynomial(z, r.cos...), count.as(r.k.raw())
}

// bitAsSign returns a bit of count where a float has its sign.
func (r floating) bitAsSign(count value, bit int) value {
	return r.and(r.shiftLeft(count, 8*r.k.size-1-bit).as(r.k), r.sign())
}

func (r floating) isOdd(count value) condition {
	sign := r.shiftLeft(count, 8*r.k.size-1)
	if r.hasMasks() {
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
