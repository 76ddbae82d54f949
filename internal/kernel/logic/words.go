package logic

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// The operations from masks to a mask.
var (
	And    = Wordwise{0b1000, &vectorAnd}
	Or     = Wordwise{0b1110, &vectorOr}
	Xor    = Wordwise{0b0110, &vectorXor}
	AndNot = Wordwise{0b0010, &vectorAndNot}
	Not    = Wordwise{0b0101, &vectorNot}
)

// Wordwise is the kernel.Table of an operation on masks.
type Wordwise struct {
	truth   truthTable
	vectors *kernel.Vectors
}

// For implements kernel.Table.
func (w *Wordwise) For(elem.Kind) kernel.Map {
	return kernel.Map{Signature: kernel.SignatureOf(elem.Bit, elem.Bit, elem.Bit), Plain: w.truth, Vector: w.vectors.For(elem.Bit)}
}

// Bit a+2b of a truthTable is the result for a and b.
type truthTable uint8

func (t truthTable) Run(dst, a, b, _ []byte, lo, hi int) {
	if b == nil {
		b = a
	}
	truth := uint64(t)
	neither, onlyA, onlyB, both := -(truth & 1), -(truth >> 1 & 1), -(truth >> 2 & 1), -(truth >> 3)
	out, xs, ys := mem.Cast[uint64](dst), mem.Cast[uint64](a), mem.Cast[uint64](b)
	for at := lo; at < hi; at += 64 {
		x, y := xs[at>>6], ys[at>>6]
		word := (neither&^x|onlyA&x)&^y | (onlyB&^x|both&x)&y
		if hi-at < 64 {
			word ^= (word ^ out[at>>6]) &^ kernel.LowBits(hi-at)
		}
		out[at>>6] = word
	}
}
