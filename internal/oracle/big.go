package oracle

import (
	"math"
	"math/big"
	"sync"
)

// The oracles work in 128 bits, and reduce angles in enough for any float64.
const oracleBits, angleBits = 128, 1400

func exact(x float64) *big.Float { return big.NewFloat(x).SetPrec(oracleBits) }

func fresh() *big.Float { return new(big.Float).SetPrec(oracleBits) }

// series sums first and the terms after it, each the last times ratio over divisor(n).
func series(first, ratio *big.Float, divisor func(n float64) float64) *big.Float {
	total, term := fresh().Set(first), fresh().Set(first)
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > total.MantExp(nil)-oracleBits; n++ {
		total.Add(total, term.Quo(term.Mul(term, ratio), big.NewFloat(divisor(n))))
	}
	return total
}

// bigExpm1 doubles its way up from a small argument.
func bigExpm1(x *big.Float) *big.Float {
	const halvings = 16
	small := fresh().SetMantExp(x, -halvings)
	e := series(small, small, func(n float64) float64 { return n + 1 })
	for range halvings {
		e.Mul(e, fresh().Add(e, exact(2)))
	}
	return e
}

func bigExp(x *big.Float) *big.Float {
	e := fresh().Add(bigExpm1(fresh().Abs(x)), exact(1))
	if x.Sign() < 0 {
		return e.Quo(exact(1), e)
	}
	return e
}

// bigLog corrects a guess by Newton's method.
func bigLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	y := exact(math.Log(fraction) + float64(exponent)*math.Ln2)
	for range 2 {
		e := bigExp(y)
		y.Add(y, fresh().Quo(fresh().Sub(exact(x), e), e))
	}
	return y
}

func bigTanh(x float64) *big.Float {
	e := bigExpm1(exact(2 * x))
	return e.Quo(e, fresh().Add(e, exact(2)))
}

// halfPi is from Machin's formula, in scaled integers.
var halfPi = sync.OnceValue(func() *big.Float {
	atanOfInverse := func(k, times int64) *big.Int {
		total, power := new(big.Int), new(big.Int).Lsh(big.NewInt(times), angleBits)
		power.Quo(power, big.NewInt(k))
		for n := int64(1); power.Sign() != 0; n += 2 {
			total.Add(total, new(big.Int).Quo(power, big.NewInt(n)))
			power.Quo(power, big.NewInt(-k*k))
		}
		return total
	}
	scaled := new(big.Float).SetInt(new(big.Int).Sub(atanOfInverse(5, 8), atanOfInverse(239, 2)))
	return scaled.SetMantExp(scaled, -angleBits)
})

// bigSin returns the sine of x and some quarter turns.
func bigSin(x float64, quarters int64) *big.Float {
	wide := func() *big.Float { return new(big.Float).SetPrec(angleBits) }
	turns := wide().Quo(big.NewFloat(x), halfPi())
	whole, _ := turns.Add(turns, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	rest := fresh().Sub(big.NewFloat(x), wide().Mul(wide().SetInt(whole), halfPi()))
	return sinOfReduced(rest, quarters+whole.And(whole, big.NewInt(3)).Int64())
}

// sinOfReduced is bigSin for a small angle.
func sinOfReduced(rest *big.Float, quarters int64) *big.Float {
	first, offset := rest, 1.0
	if quarters%2 == 1 {
		first, offset = exact(1), -1
	}
	sum := series(first, fresh().Mul(rest, rest), func(n float64) float64 { return -2 * n * (2*n + offset) })
	return sum.Mul(sum, exact(float64(1-quarters&2)))
}

// bigLogistic returns x/(1+exp(-y)).
func bigLogistic(y *big.Float, x float64) *big.Float {
	divisor := bigExp(fresh().Neg(y))
	return divisor.Quo(exact(x), divisor.Add(divisor, exact(1)))
}

// rootOfTwoOverPi is twice the normal density at 0.
func rootOfTwoOverPi() *big.Float { return fresh().Sqrt(fresh().Quo(exact(1), halfPi())) }

// Beyond saturation, both GELUs differ from max(x, 0) by less than 2^-100.
const saturation = 12

func bigGELU(x float64) *big.Float {
	if math.Abs(x) > saturation {
		return exact(max(x, 0))
	}
	square := fresh().Mul(exact(x), exact(x))
	erf := series(exact(x), square, func(n float64) float64 { return 2*n + 1 })
	erf.Mul(erf.Mul(erf, rootOfTwoOverPi()), bigExp(square.Quo(square, exact(-2))))
	return erf.Mul(erf.Add(erf, exact(1)), exact(x/2))
}

func bigGELUTanh(x float64) *big.Float {
	if math.Abs(x) > saturation {
		return exact(max(x, 0))
	}
	y := fresh().Mul(fresh().Mul(exact(x), exact(x)), fresh().Quo(exact(44715), exact(1e6)))
	y.Mul(y.Mul(y.Add(y, exact(1)), exact(2*x)), rootOfTwoOverPi())
	return bigLogistic(y, x)
}
