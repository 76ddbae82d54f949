package random

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Sampler makes a number of one distribution from each draw. Their count is a multiple of Run.
type Sampler struct {
	Out    elem.Kind
	sample func(dst []byte, draws []uint64)
}

// Sample fills the start of dst.
func (s Sampler) Sample(dst []byte, draws []uint64) { s.sample(dst[:s.Out.Bytes(len(draws))], draws) }

type vectorSamplers [elem.Kinds][isa.Levels]func(dst []byte, draws []uint64)

// or returns the Sampler for kind k, which is plain if there is no vector form.
func (v *vectorSamplers) or(k elem.Kind, plain func(dst []byte, draws []uint64)) Sampler {
	if vector := v[k][isa.Active]; vector != nil {
		return Sampler{k.Computed(), vector}
	}
	return Sampler{k.Computed(), plain}
}

// Uniform returns the Sampler of fractions with as many bits as the float kind k has.
func Uniform(k elem.Kind) Sampler {
	switch k {
	case elem.Float64:
		return vectorUniform.or(k, func(dst []byte, draws []uint64) { fractions[float64](dst, draws, 53) })
	case elem.Float32:
		return vectorUniform.or(k, func(dst []byte, draws []uint64) { fractions[float32](dst, draws, 24) })
	case elem.Float16:
		return vectorUniform.or(k, func(dst []byte, draws []uint64) { fractions[float32](dst, draws, 11) })
	}
	return vectorUniform.or(k, func(dst []byte, draws []uint64) { fractions[float32](dst, draws, 8) })
}

func fractions[T float64 | float32](dst []byte, draws []uint64, digits int) {
	out, unit := mem.Cast[T](dst)[:len(draws)], 1/T(int64(1)<<digits)
	for i, u := range draws {
		out[i] = T(int64(u>>((64-digits)&63))) * unit
	}
}

// Normal returns the Sampler of Box and Muller's pairs, for the float kind k.
func Normal(k elem.Kind) Sampler {
	if k == elem.Float64 {
		return vectorNormal.or(k, boxMuller[float64])
	}
	return vectorNormal.or(elem.Float32, boxMuller[float32])
}

func boxMuller[T float64 | float32](dst []byte, draws []uint64) {
	out := mem.Cast[T](dst)[:len(draws)]
	for i := 1; i < len(draws); i += 2 {
		radius := math.Sqrt(-2 * math.Log(1-float64(int64(draws[i-1]>>11))*0x1p-53))
		// Whole quarter turns come out exactly, so that only a small angle is rounded.
		quarters := (draws[i] + 1<<61) >> 62
		sin, cos := math.Sincos(float64(int64(draws[i]-quarters<<62)>>11) * (2 * math.Pi * 0x1p-53))
		turned := [4]float64{sin, cos, -sin, -cos}
		out[i-1], out[i] = T(radius*turned[(quarters+1)&3]), T(radius*turned[quarters&3])
	}
}

// Integers returns the Sampler of count numbers from lo on, for the integer kind k. It
// has no vector form: none of the instruction sets has the high word of a 64-bit product.
func Integers(k elem.Kind, lo int64, count uint64) Sampler {
	if k == elem.Int32 {
		return Sampler{k, func(dst []byte, draws []uint64) { scaled(mem.Cast[int32](dst), draws, int32(lo), count) }}
	}
	return Sampler{k, func(dst []byte, draws []uint64) { scaled(mem.Cast[int64](dst), draws, lo, count) }}
}

func scaled[T int32 | int64](dst []T, draws []uint64, lo T, count uint64) {
	dst = dst[:len(draws)]
	for i, u := range draws {
		high, _ := bits.Mul64(u, count)
		dst[i] = lo + T(high)
	}
}
