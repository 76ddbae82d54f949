// Package elementary holds the kernels of the transcendental functions. All
// are within 4 ulp over their whole range, which Go's math is not.
//
// A vector form need not give the bits of the plain one.
package elementary

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// The functions.
var (
	Exp  = Function{plain: ExpOf, vectors: &vectorExp}
	Log  = Function{plain: log, vectors: &vectorLog}
	Sin  = Function{plain: sin, vectors: &vectorSin, takesAngle: true}
	Cos  = Function{plain: cos, vectors: &vectorCos, takesAngle: true}
	Tan  = Function{plain: tan, vectors: &vectorTan, takesAngle: true}
	Tanh = Function{plain: tanh, vectors: &vectorTanh}
	Pow  = Approximate{kernel.Binary{Float64: powers[float64], Float32: powers[float32], Vectors: &vectorPow}}
)

// A Function is the kernel.Table of a function that plain Go computes in float64.
type Function struct {
	plain      func(float64) float64
	vectors    *kernel.Vectors
	takesAngle bool // the vector forms leave the largest to plain
}

// For implements kernel.Table.
func (f *Function) For(k elem.Kind) kernel.Map {
	k = k.Computed()
	m := kernel.Map{Signature: kernel.SignatureOf(k, k, k), Vector: f.vectors.For(k)}
	m.Approximate = true
	switch {
	case f.takesAngle && k == elem.Float64:
		m.Plain = angular[float64]{f.plain}
	case f.takesAngle:
		m.Plain = angular[float32]{f.plain}
	case k == elem.Float64:
		m.Plain = each[float64](f.plain)
	default:
		m.Plain = each[float32](f.plain)
	}
	return m
}

type angular[T float64 | float32] struct{ each[T] }

func (angular[T]) Limit() float64 { return largestAngle }

type each[T float64 | float32] func(float64) float64

func (f each[T]) Run(dst, a, _, _ []byte, lo, hi int) {
	out := mem.Cast[T](dst)[lo:hi]
	for i, x := range mem.Cast[T](a)[lo:hi] {
		out[i] = T(f(float64(x)))
	}
}

// Approximate is the kernel.Table of a function of two arguments.
type Approximate struct{ table kernel.Binary }

// For implements kernel.Table.
func (a *Approximate) For(k elem.Kind) kernel.Map {
	m := a.table.For(k)
	m.Approximate = true
	return m
}

func powers[T float64 | float32](dst, a, b []T) {
	for i, x := range a {
		dst[i] = T(pow(float64(x), float64(b[i])))
	}
}

// PlusLog1p adds log(1+r) to each base. It overwrites rest.
func PlusLog1p(base, rest []float64) {
	logs := mem.Cast[byte](rest)
	Log1p.For(elem.Float64).Run(logs, logs, nil, nil, len(rest))
	for i, log := range rest {
		base[i] += log
	}
}
