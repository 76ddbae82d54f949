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
