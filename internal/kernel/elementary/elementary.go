// Package elementary holds the kernels of the transcendental functions. All
// are within 4 ulp over their whole range, which Go's math is not.
//
// A vector form need not give the bits of the plain one.
package elementary

import "github.com/cumulus/cumulus/internal/kernel"

// The functions.
var (
	Exp  = unary(func(x float64) float64 { return exp(x, 0) })
	Log  = unary(log)
	Sin  = unary(sin)
	Cos  = unary(cos)
	Tan  = unary(tan)
	Tanh = unary(tanh)
	Pow  = approximate(kernel.Binary(powers[float64]), kernel.Binary(powers[float32]))
)

func unary(f func(float64) float64) *kernel.Table {
	return approximate(kernel.Unary(each[float64](f)), kernel.Unary(each[float32](f)))
}

func approximate(maps ...*kernel.Map) *kernel.Table {
	for _, m := range maps {
		m.Approximate, m.Cost = true, 4*m.Out.Size()
	}
	return kernel.NewTable(maps...)
}

func each[T float64 | float32](f func(float64) float64) func(dst, a []T) {
	return func(dst, a []T) {
		for i, x := range a {
			dst[i] = T(f(float64(x)))
		}
	}
}

func powers[T float64 | float32](dst, a, b []T) {
	for i, x := range a {
		dst[i] = T(pow(float64(x), float64(b[i])))
	}
}
