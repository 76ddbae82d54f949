package elementary

import (
	"math"
	"math/bits"
)

func sin(x float64) float64 {
	s, _ := sinAndCos(x)
	return s
}

func cos(x float64) float64 {
	_, c := sinAndCos(x)
	return c
}

func tan(x float64) float64 {
	s, c := sinAndCos(x)
	return s / c
}

// sinAndCos sums both Taylor series, since the quadrant is too random to branch on.
func sinAndCos(x float64) (sin, cos float64) {
	const halfPiHigh, nearAngle, safeRest = 0x1.921fb544p0, 0x1p20, 0x1p-10
	size := math.Abs(x)
	shifted := size*(2/math.Pi) + shift
	quarters, rest := math.Float64bits(shifted), size-(shifted-shift)*halfPiHigh-(shifted-shift)*(math.Pi/2-halfPiHigh)
	// Two parts of π/2 are enough for a moderate angle, unless they cancel most of it.
	if !(size < nearAngle && math.Abs(rest) > safeRest) {
		quarters, rest = reduce(size)
	}
	z := rest * rest
	z2 := z * z
	odd := (-1./6 + z*(1./120)) + z2*((-1./5040+z*(1./362880))+z2*((-1./39916800+z*(1./6227020800))+z2*(-1./1307674368000+z*(1./355687428096000))))
	even := (1./24 - z*(1./720)) + z2*((1./40320-z*(1./3628800))+z2*((1./479001600-z*(1./87178291200))+z2*(1./20922789888000)))
	s, c := rest+rest*z*odd, 1-(z/2-z2*even)
	turned := [4]float64{s, c, -s, -c}
	return math.Copysign(1, x) * turned[quarters&3], turned[(quarters+1)&3]
}

// twoOverPi has the bits of 2/π, after a word of zeros.
var twoOverPi = [...]uint64{
	0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
	0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
	0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
	0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
}

// reduce returns x >= 0 as quarter turns, modulo 4, and a rest within π/4. As
// in Payne and Hanek's method, it multiplies by only those bits of 2/π that
// reach the product's last two whole bits and its fraction.
func reduce(x float64) (quarters uint64, rest float64) {
	switch {
	case x <= math.Pi/4:
		return 0, x
	case !isOrdinary(x):
		return 0, math.NaN()
	}
	digits, exponent := math.Float64bits(x)&(1<<52-1)|1<<52, int(math.Float64bits(x)>>52)-1022
	first := uint(exponent - 53 - 2 + 64)
	word := func(i uint) uint64 { return twoOverPi[first/64+i]<<(first%64) | twoOverPi[first/64+i+1]>>(64-first%64) }
	lowest, _ := bits.Mul64(digits, word(2))
	high, low := bits.Mul64(digits, word(1))
	low, carry := bits.Add64(low, lowest, 0)
	high += digits*word(0) + carry

	// The fraction is a signed number of 128 bits, and its size is normalised to 64.
	quarters, high, low = (high+1<<61)>>62, high<<2|low>>62, low<<2
	sign := int64(high) >> 63
	high, low = high^uint64(sign), low^uint64(sign)
	zeros := bits.LeadingZeros64(high)
	const halfPi = 0xc90fdaa22168c235 // times 2^63
	size, _ := bits.Mul64(high<<zeros|low>>(64-zeros), halfPi)
	return quarters, float64(sign|1) * float64(size) * math.Float64frombits(uint64(1023-63-zeros)<<52)
}
