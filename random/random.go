package random

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/random"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// A Source is a place in the stream of one seed. It serves one goroutine at a time,
// on the host or in package gpu. A copy repeats the draws. The zero Source is New(0).
type Source op.Source

// New returns the Source at the start of a seed's stream.
func New(seed uint64) *Source { return (*Source)(op.NewSource(seed)) }

// Uniform returns numbers from 0 to below 1. Each is the top 53, 24, 11 or 8 bits
// of a draw, as many as T has, read as a fraction.
func Uniform[T mat.Float](dst *mat.Dense[T], src *Source, shape ...int) (*mat.Dense[T], error) {
	return host.Sample("random", &op.Uniform, random.Uniform, dst, (*op.Source)(src), shape)
}

// Normal returns numbers with mean 0 and variance 1, by Box and Muller's method.
// With a block's two draws as 53-bit fractions, r is sqrt(-2 log(1 - first)) and θ is
// 2π·second; its elements are r cos θ and r sin θ. They are within 8 ulp of the larger
// of r and 1, and their last bits may differ between instruction sets.
func Normal[T mat.Float](dst *mat.Dense[T], src *Source, shape ...int) (*mat.Dense[T], error) {
	return host.Sample("random", &op.Normal, random.Normal, dst, (*op.Source)(src), shape)
}

// Integers returns numbers from lo to below hi. Each is lo plus the high word of a
// draw times hi-lo, so that their chances differ by at most 2^-64. A hi that is not
// above lo is [mat.ErrArgument].
func Integers[T mat.Int](dst *mat.Dense[T], src *Source, lo, hi T, shape ...int) (*mat.Dense[T], error) {
	return host.SampleIntegers("random", &op.Integers, dst, (*op.Source)(src), int64(lo), int64(hi), shape)
}
