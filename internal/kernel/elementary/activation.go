package elementary

import "math"

// The activations. GELU and GELUTanh are within 4 ulp of the larger of their
// result and 1.
var (
	Sigmoid  = Function{plain: sigmoid, vectors: &vectorSigmoid}
	SiLU     = Function{plain: func(x float64) float64 { return logistic(x, x) }, vectors: &vectorSiLU}
	GELU     = Function{plain: gelu, vectors: &vectorGELU}
	GELUTanh = Function{plain: geluTanh, vectors: &vectorGELUTanh}
)

// logistic returns x/(1+exp(-y)).
func logistic(y, x float64) float64 {
	switch {
	case y < -2*expRange:
		return math.Copysign(0, x)
	case y < -normalRange:
		// Scaling last keeps the digits of a subnormal result.
		r, n := reduceByLn2(y)
		return math.Ldexp(x*(1+expm1OfReduced(r)), n)
	}
	return x / (1 + ExpOf(-y))
}

func sigmoid(x float64) float64 {
	if x < -normalRange {
		return ExpOf(x)
	}
	return 1 / (1 + ExpOf(-x))
}

func gelu(x float64) float64 {
	if x > -0.5 { // Erf is the quicker, and 1 + Erf loses no digits here
		return x * ((1 + math.Erf(x/math.Sqrt2)) / 2)
	}
	return max(x, -math.MaxFloat64) * (math.Erfc(-x/math.Sqrt2) / 2)
}

func geluTanh(x float64) float64 { return logistic(math.Sqrt(8/math.Pi)*x*(1+0.044715*x*x), x) }
