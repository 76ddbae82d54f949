package main

import "math"

// The functions that are made from the exponential and the logarithm.

// withSignOf gives size, which has no sign, that of x.
func (r floating) withSignOf(x, size value) value { return r.or(size, r.and(x, r.sign())) }

// unlessTiny returns result, or x where it is so small that a function of slope 1 leaves it alone.
func (r floating) unlessTiny(x, result value) value {
	return r.choose(r.compare(r.abs(x), less, r.constant(0x1p-60)), x, result)
}

// logarithm writes a function of the logarithm of x, which it is given as in split.
func (r run) logarithm(in floating, x value, function func(n, f value) value) {
	normal := r.both(r.compare(x, greaterEqual, in.constant(math.Ldexp(1, 1-in.bias))), r.compare(x, less, in.constant(math.Inf(1))))
	r.testAny(normal.not())
	r.usually(func() { r.output(function(in.split(x))) }, "JNE", func() { r.output(in.logAtEdges(x, function(in.splitAny(x)))) })
}

// scaledLog returns base + factor·log(1+f), for 1+f within a factor √2 of 1. Its
// first term, factor·f, is exact but for the rounding of factor.
func (r floating) scaledLog(base, f value, factor float64) value {
	s := r.div(f, r.add(f, r.constant(2)))
	z := r.mul(s, s)
	loss := r.mul(s, r.fma(r.polynomial(z, r.atanh[:len(r.atanh)-1]...), z, r.neg(f)))
	return r.fma(r.add(f, loss), r.constant(factor), base)
}

func (r floating) log2Of(n, f value) value { return r.scaledLog(n, f, math.Log2E) }

// log10Of takes log10(2) in two parts, so that a power of ten gives a whole number.
func (r floating) log10Of(n, f value) value {
	const high = 0x1.34p-2
	return r.fma(n, r.constant(high), r.scaledLog(r.mul(n, r.constant(math.Ln2/math.Ln10-high)), f, math.Log10E))
}

// log1p returns log(1+x), given that sum as in split, and takes in what its rounding lost.
func (r floating) log1p(x, n, f value) value {
	const beyondRounding = 100
	one := r.constant(1)
	scale := r.withExponent(r.sub(r.constant(r.shift()+float64(r.bias)), r.bound(smallest, beyondRounding, n)).as(r.k.raw()))
	f = r.fma(r.sub(x, r.sub(r.add(x, one), one)), scale, f)
	return r.unlessTiny(x, r.scaledLog(r.mul(n, r.constant(math.Ln2)), f, 1))
}

// quarterExpm1 returns (exp(x)-1)/4, which is finite as far as sinh is. X is not far below 0.
func (r floating) quarterExpm1(x value) value {
	y := r.bound(smallest, (float64(r.bias)+2.4)*math.Ln2, x)
	scale := r.withExponent(r.reduce(y, r.bias-2))
	r.addProduct(y, r.polynomial(y, r.exp...), r.mul(y, y))
	return r.fma(y, scale, r.sub(scale, r.constant(0.25)))
}

func (r floating) expm1(x value) value {
	const saturated = -60
	return r.unlessTiny(x, r.mul(r.quarterExpm1(r.bound(largest, saturated, x)), r.constant(4)))
}

// sinh is (e + e/(e+1))/2 for e = exp|x| - 1, which cancels nothing.
func (r floating) sinh(x value) value {
	q := r.quarterExpm1(r.abs(x))
	fraction := r.div(q, r.add(q, r.constant(0.25)))
	return r.unlessTiny(x, r.withSignOf(x, r.fma(fraction, r.constant(0.5), r.add(q, q))))
}

func (r floating) cosh(x value) value {
	q := r.add(r.quarterExpm1(r.abs(x)), r.constant(0.25))
	return r.fma(q, r.constant(2), r.div(r.constant(0.125), q))
}

// The polynomials of erf are minimax fits, highest power first.
var (
	// erfTail is erf(x)/x - 1 in powers of x², for |x| <= 1.
	erfTail = map[*kind][]float64{
		f64: {
			-7.801189044784352e-10, 1.372297456553698e-08, -1.6209175036462416e-07, 1.644751748978055e-06,
			-1.4924744641022329e-05, 0.00012055295318893576, -0.0008548325989625486, 0.005223977607421526,
			-0.026866170643275913, 0.11283791670945251, -0.3761263890318355, 0.12837916709551256,
		},
		f32: {7.88911345e-05, -0.000802083907, 0.00518953504, -0.0268544444, 0.112836002, -0.376126271, 0.128379166},
	}
	// logErfc is log(1-erf(x)) in powers of x-1, from 1 to erfSaturated. It is fitted for the error in erf.
	logErfc = map[*kind][]float64{
		f64: {
			-3.657276018701452e-12, 9.45224101696242e-11, -1.0909096208063268e-09, 7.274373924572307e-09,
			-2.8905588015981843e-08, 4.672568569430561e-08, 2.2521415274567382e-07, -2.1588184708320026e-06,
			9.697282109724757e-06, -2.7217150361060588e-05, 2.6305491842275915e-05, 0.00023731318961373865,
			-0.0019779004369001635, 0.01003382505903929, -0.041561098014151795, -0.8431072563599213,
			-2.638967514234767, -1.8496055099332482,
		},
		f32: {0.000156270645, -0.00172253133, 0.00976219809, -0.0414322004, -0.843133518, -2.63896569, -1.84960553},
	}
	erfSaturated = map[*kind]float64{f64: 6, f32: 4}
)

func (r floating) erf(x value) value {
	size, one := r.bound(smallest, erfSaturated[r.k], r.abs(x)), r.constant(1)
	y := r.polynomial(r.sub(size, one), logErfc[r.k]...)
	scale := r.withExponent(r.reduce(y, r.bias))
	far := r.fma(r.expOfReduced(y), r.neg(scale), one)
	near := r.fma(r.polynomial(r.mul(size, size), erfTail[r.k]...), size, size)
	return r.withSignOf(x, r.choose(r.compare(size, less, one), near, far))
}
