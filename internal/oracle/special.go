package oracle

import (
	"math"
	"math/big"
)

func half(x *big.Float) *big.Float { return x.SetMantExp(x, -1) }

// signedExpm1 is bigExpm1 for either sign.
func signedExpm1(x float64) *big.Float {
	e := bigExpm1(exact(math.Abs(x)))
	if x < 0 {
		e.Quo(e, fresh().Sub(exact(-1), e))
	}
	return e
}

// bigLog1p corrects a guess by Newton's method.
func bigLog1p(x float64) *big.Float {
	guess := math.Log1p(x)
	e := signedExpm1(guess)
	step := fresh().Quo(fresh().Sub(exact(x), e), bigExp(exact(guess)))
	return step.Add(step, exact(guess))
}

// bigErf sums a series whose terms all have one sign.
func bigErf(x float64) *big.Float {
	square := fresh().Mul(exact(x), exact(x))
	sum := series(exact(x), square, func(n float64) float64 { return n + 0.5 })
	return sum.Mul(sum.Quo(sum, bigExp(square)), fresh().Sqrt(fresh().Quo(exact(2), halfPi())))
}

// otherSide returns √(1-x²).
func otherSide(x float64) *big.Float {
	return fresh().Sqrt(fresh().Sub(exact(1), fresh().Mul(exact(x), exact(x))))
}

// bigAtan2 turns the point back by a guess. What is left of its angle is then as small as its tangent.
func bigAtan2(y, x *big.Float) *big.Float {
	roughY, _ := y.Float64()
	roughX, _ := x.Float64()
	guess := math.Copysign(math.Atan2(roughY, roughX), roughY)
	sin, cos := bigSin(guess, 0), bigSin(guess, 1)
	rest := fresh().Sub(fresh().Mul(y, cos), fresh().Mul(x, sin))
	rest.Quo(rest, fresh().Add(fresh().Mul(x, cos), fresh().Mul(y, sin)))
	return rest.Add(rest, exact(guess))
}
