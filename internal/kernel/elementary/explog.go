package elementary

import "math"

const (
	// ln2Rest is ln 2 less its float64.
	ln2Rest = math.Ln2 - 0x1.62e42fefa39efp-1
	// ln2High has so few digits that its product with an exponent is exact.
	ln2High = 0x1.62e42fp-1
	ln2Low  = math.Ln2 - ln2High
	// shift, added to a small number, leaves it rounded in the low bits.
	shift = 0x1.8p52
	// expRange is a size of argument beyond which exp is 0 or +Inf.
	expRange = 750
	// normalRange is one within which it is a normal number.
	normalRange = 700
)

// ExpOf returns e^x.
func ExpOf(x float64) float64 {
	if !(x < normalRange && x > -normalRange) {
		return exp(x, 0)
	}
	r, n := reduceByLn2(x)
	return (1 + expm1OfReduced(r)) * powerOfTwo(n)
}

// reduceByLn2 takes the nearest multiple n of ln 2 out of x.
func reduceByLn2(x float64) (rest float64, n int) {
	shifted := x*math.Log2E + shift
	whole := shifted - shift
	return x - whole*ln2High - whole*ln2Low, int(int32(math.Float64bits(shifted)))
}

// expm1OfReduced returns e^x - 1 for |x| <= ln(2)/2, by a Chebyshev fit.
func expm1OfReduced(x float64) float64 {
	z := x * x
	return x + z*(0.5000000000000001+x*0.16666666666666669+z*(0.04166666666662413+x*0.008333333333330062+
		z*(0.0013888888917213717+x*0.00019841269863053618+z*(2.4801521295954376e-05+x*2.7557268459997064e-06+
			z*(2.7620088445409746e-07+x*2.510038549551032e-08)))))
}

// powerOfTwo returns 2^n, which must be normal.
func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// exp returns e^(x+rest), where rest is a rounding error of x.
func exp(x, rest float64) float64 {
	if !(math.Abs(x) < expRange) {
		return math.Exp(x) // 0, +Inf or NaN
	}
	r, n := reduceByLn2(x)
	// Two factors reach both overflow and the subnormals.
	return (1 + expm1OfReduced(r+rest)) * powerOfTwo(n>>1) * powerOfTwo(n-n>>1)
}

// tanh is -e/(2+e) for e = exp(-2|x|) - 1, which cancels nothing.
func tanh(x float64) float64 {
	const saturated = 40
	size := math.Abs(x)
	if size > saturated {
		size = saturated
	}
	r, n := reduceByLn2(-2 * size)
	e := (powerOfTwo(n) - 1) + powerOfTwo(n)*expm1OfReduced(r)
	return math.Copysign(e/(2+e), x)
}

func isOrdinary(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

const smallestNormal = 0x1p-1022

// splitNormal returns the n and f for which a positive normal x is 2^n (1+f), with 1+f within a factor √2 of 1.
func splitNormal(x float64) (n, f float64) {
	const halfRootOfTwo = 0x3fe6a09e667f3bcd // as bits
	exponent := int64(math.Float64bits(x)-halfRootOfTwo) >> 52
	return float64(exponent), math.Float64frombits(math.Float64bits(x)-uint64(exponent<<52)) - 1
}

// split is splitNormal for any ordinary x.
func split(x float64) (n, f float64) {
	if x < smallestNormal {
		n, f = splitNormal(x * 0x1p52)
		return n - 52, f
	}
	return splitNormal(x)
}

// log1pOfReduced returns log(1+f), for 1+f within a factor √2 of 1. That is
// 2 atanh(s) for s = f/(2+f), in which 2s is f - fs.
func log1pOfReduced(f float64) float64 {
	s := f / (2 + f)
	z := s * s
	w := z * z
	return f - s*(f-z*(0.666666666666667+z*0.39999999999899444+w*(0.2857142862600327+z*0.22222211130259878+
		w*(0.18182889455674947+z*0.15331710618210773+w*0.14616585424888623))))
}

func log(x float64) float64 {
	var n, f float64
	switch {
	case x >= smallestNormal && x <= math.MaxFloat64:
		n, f = splitNormal(x)
	case isOrdinary(x):
		n, f = split(x)
	default:
		return math.Log(x)
	}
	return n*ln2High + (n*ln2Low + log1pOfReduced(f))
}

// Log1pOf returns log(1+x), for a finite x >= 0 or NaN.
func Log1pOf(x float64) float64 {
	sum := 1 + x
	return log(sum) + (x-(sum-1))/sum
}

func pow(x, y float64) float64 {
	if !isOrdinary(math.Abs(x)) || !isOrdinary(math.Abs(y)) {
		return math.Pow(x, y) // has C's special values
	}
	log, rest := preciseLog(split(math.Abs(x)))
	exponent, lost := exactProduct(log, y)
	switch size := exp(exponent, math.FMA(rest, y, lost)); {
	case x > 0 || math.Trunc(y/2)*2 == y:
		return size
	case math.Trunc(y) == y:
		return -size
	}
	return math.NaN()
}

// exactProduct returns a*b and what its rounding lost.
func exactProduct(a, b float64) (product, lost float64) {
	product = float64(a * b) // the conversion keeps it from being fused
	return product, math.FMA(a, b, -product)
}

// exactSum returns a+b and what its rounding lost, for |a| >= |b| or a = 0.
func exactSum(a, b float64) (sum, lost float64) {
	sum = a + b
	return sum, a - sum + b
}

// preciseLog returns the logarithm of 2^n (1+f) to about 64 bits, since an
// exponent of 700 magnifies its error by as much. It sums 2 atanh(f/(2+f)),
// with the rounding errors of the first two terms.
func preciseLog(n, f float64) (log, rest float64) {
	divisor, divisorRest := exactSum(2, f)
	s := f / divisor
	sRest := math.FMA(-s, divisorRest, math.FMA(-s, divisor, f)) / divisor

	z, zRest := exactProduct(s, s)
	cube, cubeRest := exactProduct(z, s)
	const twoThirds = 0x1.5555555555555p-1
	term, rest := exactProduct(cube, twoThirds)
	tail := 0.0
	for _, c := range [...]float64{2. / 27, 2. / 25, 2. / 23, 2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5} {
		tail = (tail + c) * z
	}
	rest += (cubeRest+zRest*s)*twoThirds + cube*(tail+(2./3-twoThirds)) + 2*sRest/(1-z)

	log, lost := exactSum(2*s, term)
	whole, wholeLost := exactProduct(n, math.Ln2)
	log, lastLost := exactSum(whole, log)
	return exactSum(log, rest+lost+wholeLost+n*ln2Rest+lastLost)
}
