package oracle

import (
	"math"
	"math/big"
	"math/rand/v2"
)

type function struct {
	exact func(x, y float64) *big.Float
	draw  func(r *rand.Rand, f format) (x, y float64)

	fromOne bool // errors are in units of the last place of 1 where the result is smaller
}

func single(exact func(float64) *big.Float, draw func(*rand.Rand, format) float64) function {
	return function{
		exact: func(x, _ float64) *big.Float { return exact(x) },
		draw:  func(r *rand.Rand, f format) (x, y float64) { return draw(r, f), 0 },
	}
}

func fromOne(fn function) function {
	fn.fromOne = true
	return fn
}

var functions = map[string]function{
	"Exp":  single(func(x float64) *big.Float { return bigExp(exact(x)) }, logOfResult),
	"Log":  single(bigLog, positive),
	"Sin":  single(func(x float64) *big.Float { return bigSin(x, 0) }, angle),
	"Cos":  single(func(x float64) *big.Float { return bigSin(x, 1) }, angle),
	"Tan":  single(func(x float64) *big.Float { return fresh().Quo(bigSin(x, 0), bigSin(x, 1)) }, angle),
	"Tanh": single(bigTanh, slope),
	"Pow":  {exact: func(x, y float64) *big.Float { return bigExp(fresh().Mul(bigLog(x), exact(y))) }, draw: baseAndExponent},

	"Log1p": single(bigLog1p, aboveMinusOne),
	"Log2":  single(func(x float64) *big.Float { return fresh().Quo(bigLog(x), bigLog(2)) }, positive),
	"Log10": single(func(x float64) *big.Float { return fresh().Quo(bigLog(x), bigLog(10)) }, positive),
	"Expm1": single(signedExpm1, exponent),
	"Sinh":  single(func(x float64) *big.Float { return half(fresh().Sub(signedExpm1(x), signedExpm1(-x))) }, exponent),
	"Cosh":  single(func(x float64) *big.Float { return half(fresh().Add(bigExp(exact(x)), bigExp(exact(-x)))) }, exponent),
	"Erf": single(bigErf, func(r *rand.Rand, f format) float64 {
		return oneOf(r, 6*r.Float64(), -2*r.Float64(), min(7, f.anySize(r)))
	}),
	"Asin": single(func(x float64) *big.Float { return bigAtan2(exact(x), otherSide(x)) }, withinOne),
	"Acos": single(func(x float64) *big.Float { return bigAtan2(otherSide(x), exact(x)) }, withinOne),
	"Atan": single(func(x float64) *big.Float { return bigAtan2(exact(x), exact(1)) }, coordinate),
	"Atan2": {
		exact: func(y, x float64) *big.Float { return bigAtan2(exact(y), exact(x)) },
		draw:  func(r *rand.Rand, f format) (y, x float64) { return coordinate(r, f), coordinate(r, f) },
	},

	"Sigmoid":  single(func(x float64) *big.Float { return bigLogistic(exact(x), 1) }, activation),
	"SiLU":     single(func(x float64) *big.Float { return bigLogistic(exact(x), x) }, activation),
	"GELU":     fromOne(single(bigGELU, activation)),
	"GELUTanh": fromOne(single(bigGELUTanh, activation)),
}

func oneOf(r *rand.Rand, choices ...float64) float64 { return choices[r.IntN(len(choices))] }

func logOfResult(r *rand.Rand, f format) float64 {
	return oneOf(r, r.NormFloat64(), (float64(f.tiniest-2)+r.Float64()*float64(f.overflow+4-f.tiniest))*math.Ln2)
}

func positive(r *rand.Rand, f format) float64 {
	return oneOf(r, f.anySize(r), 0.6+r.Float64(), 1+math.Ldexp(r.Float64()-0.5, -r.IntN(f.bits)))
}

func angle(r *rand.Rand, f format) float64 {
	nearAZero := float64(r.Int64N(2<<r.IntN(45))) * math.Pi / 2
	return oneOf(r, 1, -1) * oneOf(r, f.anySize(r), 8*r.Float64(), math.Ldexp(r.Float64(), r.IntN(45)), nearAZero)
}

func slope(r *rand.Rand, f format) float64 {
	return oneOf(r, r.NormFloat64()/2, 10*r.NormFloat64(), min(50, f.anySize(r)))
}

func baseAndExponent(r *rand.Rand, f format) (x, y float64) {
	x = positive(r, f)
	if f == formatOf[float32]() {
		x = float64(float32(x))
	}
	if x == 1 {
		x = 2
	}
	log, _ := bigLog(x).Float64()
	return x, logOfResult(r, f) / log
}

func activation(r *rand.Rand, f format) float64 {
	return oneOf(r, 1, -1) * oneOf(r, 2*r.Float64(), 10*r.Float64(), r.Float64()*float64(20-f.tiniest)*math.Ln2, min(1000, f.anySize(r)))
}

func aboveMinusOne(r *rand.Rand, f format) float64 {
	return oneOf(r, f.anySize(r), -min(0.5, f.anySize(r)), 3*r.Float64()-0.9, math.Ldexp(1+r.Float64(), -1-r.IntN(f.bits-1))*0.99-1)
}

// exponent reaches past where the hyperbolic functions overflow.
func exponent(r *rand.Rand, f format) float64 {
	limit := float64(f.overflow+2) * math.Ln2
	return oneOf(r, 1, -1) * oneOf(r, 2*r.Float64(), 45*r.Float64(), limit*r.Float64(), limit-3*r.Float64(), min(1, f.anySize(r)))
}

func withinOne(r *rand.Rand, f format) float64 {
	return oneOf(r, 1, -1) * oneOf(r, r.Float64(), 0.45+r.Float64()/10, min(1, f.anySize(r)), 1-math.Ldexp(r.Float64(), -r.IntN(f.bits)))
}

func coordinate(r *rand.Rand, f format) float64 {
	return oneOf(r, 1, -1) * oneOf(r, 0.01+2*r.Float64(), 0.9+r.Float64()/5, f.anySize(r))
}
