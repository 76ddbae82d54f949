package main

import "math"

// A precision holds what the elementary functions know of a float kind. The
// polynomials are Chebyshev fits, highest power first.
type precision struct {
	fractionBits, bias int
	ln2Rest            float64    // ln 2 less its nearest float
	pi                 [3]float64 // π as a sum
	largestAngle       float64    // up to which those three parts are enough

	exp   []float64 // (exp(x)-1-x)/x², for |x| <= ln(2)/2
	atanh []float64 // 2 atanh(s)/s in powers of s², for |s| <= (√2-1)/(√2+1)
	sin   []float64 // (sin(x)-x)/x³ in powers of x², for |x| <= π/4
	cos   []float64 // cos(x) in powers of x², for |x| <= π/4

	normalTail []float64 // (x+4) exp(x²/2) Φ(-x) in powers of x/(x+4) - 1/2, for x >= 0 until Φ vanishes
}

var precisions = map[*kind]precision{
	f64: {
		fractionBits: 52, bias: 1023, ln2Rest: 2.3190468138462996e-17,
		pi: [3]float64{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109}, largestAngle: 0x1p40,
		exp: []float64{
			2.510038549551032e-08, 2.7620088445409746e-07, 2.7557268459997064e-06, 2.4801521295954376e-05,
			0.00019841269863053618, 0.0013888888917213717, 0.008333333333330062, 0.04166666666662413,
			0.16666666666666669, 0.5000000000000001,
		},
		atanh: []float64{
			0.14616585424888623, 0.15331710618210773, 0.18182889455674947, 0.22222211130259878,
			0.2857142862600327, 0.39999999999899444, 0.666666666666667, 2,
		},
		sin: []float64{
			1.591251760707448e-10, -2.5051052396924242e-08, 2.755731571367839e-06,
			-0.0001984126983599369, 0.008333333333330433, -0.16666666666666663,
		},
		cos: []float64{
			-1.1365952683006258e-11, 2.087585168277852e-09, -2.755731534295768e-07, 2.48015872930439e-05,
			-0.0013888888888879932, 0.04166666666666663, -0.5, 1,
		},
		normalTail: []float64{
			0.004634409869533837, 0.012382997464405802, 0.003807050263708016, -0.019811401944089434,
			-0.01881170346662888, 0.017402857206903946, 0.033127460368700415, -0.010286127713253677,
			-0.04845098711266259, 0.002935373015834333, 0.0719723529114902, -0.0019542262717434987,
			-0.11832039898951642, 0.03413615726337949, 0.20874475602877038, -0.22270031196566434,
			-0.24128604682169194, 0.9663451982620237, -1.4921748636781675, 1.548549602968818,
			-1.215793283943782, 0.7552851304157515,
		},
	},
	f32: {
		fractionBits: 23, bias: 127, ln2Rest: -1.904654299957768e-09,
		pi: [3]float64{0x1.921fb6p+1, -0x1.777a5cp-24, -0x1.ee59dap-49}, largestAngle: 0x1p17,
		exp:   []float64{0.0013926183587713494, 0.008363179052722578, 0.041666554617204574, 0.16666576989698775, 0.5},
		atanh: []float64{0.2958005304318844, 0.39988778282162807, 0.6666668504515603, 2},
		sin:   []float64{-0.00019577822092279237, 0.008332700734366587, -0.1666666441280103},
		cos:   []float64{2.445707651818448e-05, -0.001388753687374041, 0.041666649666961424, -0.49999999966579994, 1},
		normalTail: []float64{
			0.11320466089104879, 0.20735385020131497, -0.23528460518391803, -0.24288727892097323,
			0.9669870146318231, -1.492081198866038, 1.5485383928000982, -1.2157944106971925,
			0.7552851652645266,
		},
	},
}

// A floating is a unit that computes in one float kind.
type floating struct {
	unit
	precision
	k *kind
}

func (u unit) in(k *kind) floating { return floating{u, precisions[k], k} }

func (r floating) constant(v float64) value { return r.number(r.k, v) }
func (r floating) sign() value              { return r.bits(r.k, r.k.signBit()) }

// shift, added to a small number, leaves it rounded in the low bits.
func (r floating) shift() float64 { return math.Ldexp(1.5, r.fractionBits) }

// reduce takes the nearest multiple n of ln 2 out of x, a variable. It returns
// an integer whose low bits are n+more.
func (r floating) reduce(x value, more int) value {
	shift := r.constant(r.shift() + float64(more))
	shifted := r.fma(x, r.constant(math.Log2E), shift)
	n := r.sub(shifted, shift)
	r.addProduct(x, n, r.constant(-math.Ln2))
	r.addProduct(x, n, r.constant(-r.ln2Rest))
	return shifted.as(r.k.raw())
}

func (r floating) expOfReduced(x value) value { return r.polynomial(x, append(r.exp, 1, 1)...) }

// withExponent returns the power of two whose biased exponent is the low bits of e.
func (r floating) withExponent(e value) value { return r.shiftLeft(e, r.fractionBits).as(r.k) }

// underflow is the power of two that rounds to 0 whatever it scales.
func (r floating) underflow() float64 { return -float64(r.bias + r.fractionBits + 1) }

// vanishing is the power of two that rounds to 0 even when multiplied by its logarithm.
func (r floating) vanishing() float64 { return r.underflow() - 11 }

// headroom is the power of two by which raisedExp keeps its result normal. It
// gives 2^vanishing the exponent of 0, which spares the processor its slow underflow.
func (r floating) headroom() int { return -int(r.vanishing()) - r.bias }

// raisedExpOfBounded is raisedExp for an x whose exp is not below 2^vanishing.
func (r floating) raisedExpOfBounded(x value) value {
	exponent := r.reduce(x, r.bias+r.headroom())
	return r.mul(r.expOfReduced(x), r.withExponent(exponent))
}

// raisedExp returns exp(x) 2^headroom for x <= 0 or NaN.
func (r floating) raisedExp(x value) value {
	return r.raisedExpOfBounded(r.bound(largest, r.vanishing()*math.Ln2, x))
}

func (r floating) lowering() value { return r.constant(math.Ldexp(1, -r.headroom())) }

// expOfNegative returns exp(x) for x <= 0 or NaN.
func (r floating) expOfNegative(x value) value { return r.mul(r.raisedExp(x), r.lowering()) }

// exponential returns exp(x + rest), where rest, if there is one, is a rounding error of x.
func (r floating) exponential(x value, rest ...value) value {
	limit := -r.underflow() * math.Ln2
	x = r.bound(smallest, limit, r.bound(largest, -limit, x))
	exponents := r.reduce(x, 2*r.bias)
	for _, more := range rest {
		x = r.add(x, more)
	}
	p := r.expOfReduced(x)
	// Two factors reach both overflow and the subnormals.
	half := r.shiftRight(exponents, 1)
	return r.mul(r.mul(p, r.withExponent(half)), r.withExponent(r.sub(exponents, half)))
}

// tanh is -e/(2+e) for e = exp(-2|x|) - 1, which cancels nothing.
func (r floating) tanh(x value) value {
	const saturated = -80
	y := r.bound(largest, saturated, r.mul(r.abs(x), r.constant(-2)))
	scale := r.withExponent(r.reduce(y, r.bias))
	r.addProduct(y, r.polynomial(y, r.exp...), r.mul(y, y))
	e := r.sub(scale, r.constant(1))
	r.addProduct(e, y, scale)
	return r.or(r.abs(r.div(e, r.add(e, r.constant(2)))), r.and(x, r.sign()))
}

// split returns the whole n and the f for which a positive normal x is
// 2^n (1+f), with 1+f within a factor √2 of 1.
func (r floating) split(x value) (n, f value) {
	raw, low := r.k.raw(), r.k.encode(math.Sqrt2/2)
	moved := r.add(x.as(raw), r.bits(raw, r.k.encode(1)-low))
	f = r.sub(r.add(r.and(moved, r.bits(raw, 1<<r.fractionBits-1)), r.bits(raw, low)).as(r.k), r.constant(1))
	biased := r.or(r.shiftRight(moved, r.fractionBits), r.constant(r.shift())).as(r.k)
	return r.sub(biased, r.constant(r.shift()+float64(r.bias))), f
}

// splitAny is split for any positive finite x.
func (r floating) splitAny(x value) (n, f value) {
	tiny := r.compare(x, less, r.constant(math.Ldexp(1, 1-r.bias)))
	n, f = r.split(r.mul(x, r.choose(tiny, r.constant(math.Ldexp(1, r.fractionBits)), r.constant(1))))
	return r.sub(n, r.keep(tiny, r.constant(float64(r.fractionBits)))), f
}

// logOf returns the logarithm of 2^n (1+f).
func (r floating) logOf(n, f value) value {
	return r.plusLogOfReduced(r.mul(n, r.constant(math.Ln2)), f)
}

// plusLogOfReduced returns base + log(1+f), for 1+f within a factor √2 of 1.
func (r floating) plusLogOfReduced(base, f value) value {
	s := r.div(f, r.add(f, r.constant(2)))
	return r.fma(r.polynomial(r.mul(s, s), r.atanh...), s, base)
}

// logAtEdges returns log where x is positive and finite, and else what log(x) is.
func (r floating) logAtEdges(x, log value) value {
	log = r.choose(r.compare(x, less, r.constant(math.Inf(1))), log, x)
	log = r.choose(r.compare(x, equal, r.constant(0)), r.constant(math.Inf(-1)), log)
	return r.choose(r.isNegative(x), r.constant(math.NaN()), log)
}

// plusLog1p returns base + log(1+x), for finite float64 x >= 0 or NaN.
func (r floating) plusLog1p(base, x value) value {
	one := r.constant(1)
	n := r.shiftRight(r.sub(r.add(x, one).as(i64), r.constant(math.Sqrt2/2)), r.fractionBits)
	scale := r.sub(one.as(i64), r.shiftLeft(n, r.fractionBits)).as(f64)
	f := r.sub(scale, one)
	r.addProduct(f, x, scale)
	return r.plusLogOfReduced(r.fma(r.smallToFloat(n), r.constant(math.Ln2), base), f)
}
