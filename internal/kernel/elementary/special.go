package elementary

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel"
)

// The other logarithms and exponentials, erf, and the inverse trigonometric functions.
// Package math serves where it is within 4 ulp.
var (
	Log1p = Function{plain: math.Log1p, vectors: &vectorLog1p}
	Log2  = Function{plain: log2, vectors: &vectorLog2}
	Log10 = Function{plain: log10, vectors: &vectorLog10}
	Expm1 = Function{plain: expm1, vectors: &vectorExpm1}
	Sinh  = Function{plain: sinh, vectors: &vectorSinh}
	Cosh  = Function{plain: cosh, vectors: &vectorCosh}
	Erf   = Function{plain: math.Erf, vectors: &vectorErf}
	Asin  = Function{plain: asin, vectors: &vectorAsin}
	Acos  = Function{plain: acos, vectors: &vectorAcos}
	Atan  = Function{plain: math.Atan, vectors: &vectorAtan}
	Atan2 = Approximate{kernel.Binary{Float64: angles[float64], Float32: angles[float32], Vectors: &vectorAtan2}}
)

func log2(x float64) float64 {
	if !isOrdinary(x) {
		return math.Log(x)
	}
	n, f := split(x)
	return n + log1pOfReduced(f)*math.Log2E
}

// log10 takes log10(2) in two parts, so that a power of ten gives a whole number.
func log10(x float64) float64 {
	const high = 0x1.34413p-2
	if !isOrdinary(x) {
		return math.Log(x)
	}
	n, f := split(x)
	return n*high + (n*(math.Ln2/math.Ln10-high) + log1pOfReduced(f)*math.Log10E)
}

// Beyond dwarfing, 1 and exp(-x) are nothing beside exp(x).
const dwarfing = 40

func expm1(x float64) float64 {
	if x == 0 {
		return x
	}
	if !(math.Abs(x) < dwarfing) {
		return ExpOf(x) - 1
	}
	r, n := reduceByLn2(x)
	return (powerOfTwo(n) - 1) + powerOfTwo(n)*expm1OfReduced(r)
}

// halfExp returns exp(x)/2 for a large x, which is finite a little further than exp is.
func halfExp(x float64) float64 {
	if x > expRange {
		return math.Inf(1)
	}
	r, n := reduceByLn2(x)
	return (1 + expm1OfReduced(r)) * powerOfTwo(n>>1) * powerOfTwo(n-n>>1-1)
}

// sinh is (e + e/(e+1))/2 for e = exp|x| - 1, which cancels nothing.
func sinh(x float64) float64 {
	if math.Abs(x) > dwarfing {
		return math.Copysign(halfExp(math.Abs(x)), x)
	}
	e := expm1(math.Abs(x))
	return math.Copysign((e+e/(e+1))/2, x)
}

func cosh(x float64) float64 {
	if math.Abs(x) > dwarfing {
		return halfExp(math.Abs(x))
	}
	e := ExpOf(math.Abs(x))
	return (e + 1/e) / 2
}

// otherSide returns √(1-x²), without the cancellation that math.Asin has near 1.
func otherSide(x float64) float64 { return math.Sqrt((1 - x) * (1 + x)) }

func asin(x float64) float64 { return math.Atan(x / otherSide(x)) }
func acos(x float64) float64 { return 2 * math.Atan(math.Sqrt((1-x)/(1+x))) }

// angles sets the sign itself, which math.Atan2 loses where y/x underflows.
func angles[T float64 | float32](dst, a, b []T) {
	for i, y := range a {
		dst[i] = T(math.Copysign(math.Atan2(math.Abs(float64(y)), float64(b[i])), float64(y)))
	}
}
