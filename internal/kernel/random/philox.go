// Package random holds the counter-based generator behind dropout:
// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
package random

import (
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
)

const rounds = 10

// A Philox is the generator of one seed, as its round keys. Word k is word k%4 of the block for counter k/4.
//
// A product's high word meets a key in its own round, and its low word in the next.
// So the keys of two rounds lie in one number, which a single xor applies.
type Philox [rounds / 2][2]uint64

// NewPhilox returns the generator whose key is seed, low word first.
func NewPhilox(seed uint64) *Philox {
	var s Philox
	for pair := range uint32(len(s)) {
		keys := func(first, step uint32) uint64 { return uint64(first+2*pair*step)<<32 | uint64(first+(2*pair+1)*step) }
		s[pair] = [2]uint64{keys(uint32(seed), 0x9E3779B9), keys(uint32(seed>>32), 0xBB67AE85)}
	}
	return &s
}

func (s *Philox) block(counter [4]uint32) [4]uint32 {
	const byA, byC = 0xD2511F53, 0xCD9E8D57
	a, b, c, d := counter[0], counter[1], counter[2], counter[3]
	for i := range s {
		p, q := uint64(c)*byC^s[i][0], uint64(a)*byA^s[i][1]
		a, b, c, d = uint32(p>>32)^b, uint32(p), uint32(q>>32)^d, uint32(q)
		p, q = uint64(c)*byC, uint64(a)*byA
		a, b, c, d = uint32(p>>32)^b, uint32(p), uint32(q>>32)^d, uint32(q)
	}
	return [4]uint32{a, b, c, d}
}

type (
	aboveKernel func(marks []uint64, keys *[5][2]uint64, counter, limit uint64)
	drawKernel  func(draws []uint64, keys *[5][2]uint64, counter uint64, next []byte)
)

// Above marks which words are above limit, from word first on, a multiple of 4.
func (s *Philox) Above(marks []uint64, first int, limit uint32) {
	counter := uint64(first / 4)
	if vector := vectorAbove[isa.Active]; vector != nil {
		vector(marks, (*[rounds / 2][2]uint64)(s), counter, uint64(limit))
		return
	}
	for i := range marks {
		marks[i] = 0
		for bit := 0; bit < 64; bit, counter = bit+4, counter+1 {
			for j, word := range s.block([4]uint32{uint32(counter), uint32(counter >> 32)}) {
				marks[i] |= kernel.BitOf(word > limit) << (bit + j)
			}
		}
	}
}

// Run returns the number of which every length given to Draw or to a Sampler is a multiple.
func Run() int {
	if isa.Active == isa.Go {
		return 2
	}
	return vectorRun
}

// Draw sets each pair of draws to a block, from the given one on. The last word
// of its counter is 1, which keeps these blocks apart from those of Above.
// Memory is idle meanwhile, so it asks the cache for the bytes that are to be written next.
func (s *Philox) Draw(draws []uint64, counter uint64, next []byte) {
	if vector := vectorDraw[isa.Active]; vector != nil {
		vector(draws, (*[rounds / 2][2]uint64)(s), counter, next)
		return
	}
	for ; len(draws) >= 2; draws, counter = draws[2:], counter+1 {
		w := s.block([4]uint32{uint32(counter), uint32(counter >> 32), 0, 1})
		draws[0], draws[1] = uint64(w[0])|uint64(w[1])<<32, uint64(w[2])|uint64(w[3])<<32
	}
}
