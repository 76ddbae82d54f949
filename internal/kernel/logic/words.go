package logic

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// The operations from masks to a mask. Each is given by its truth table: bit
// a+2b of the number is the result for a and b.
var (
	And    = wordwise(0b1000)
	Or     = wordwise(0b1110)
	Xor    = wordwise(0b0110)
	AndNot = wordwise(0b0010)
	Not    = wordwise(0b0101)
)

func wordwise(truth uint64) *kernel.Map {
	plain := func(dst, a, b, _ []byte, lo, hi int) {
		if b == nil {
			b = a
		}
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
	return &kernel.Map{Out: elem.Bit, In: [3]elem.Kind{elem.Bit, elem.Bit}, Plain: plain}
}
