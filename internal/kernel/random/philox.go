// Package random holds the counter-based generator behind dropout:
// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
package random

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
)

const rounds = 10

// A Philox is the generator of one seed, as its round keys. Word k is word k%4 of the block for counter k/4.
type Philox [rounds][2]uint32

// NewPhilox returns the generator whose key is seed, low word first.
func NewPhilox(seed uint64) *Philox {
	var s Philox
	for round := range uint32(rounds) {
		s[round] = [2]uint32{uint32(seed) + round*0x9E3779B9, uint32(seed>>32) + round*0xBB67AE85}
	}
	return &s
}

func (s *Philox) block(counter [4]uint32) [4]uint32 {
	a, b, c, d := counter[0], counter[1], counter[2], counter[3]
	for i := range s {
		highA, lowA := bits.Mul32(a, 0xD2511F53)
		highC, lowC := bits.Mul32(c, 0xCD9E8D57)
		a, b, c, d = highC^b^s[i][0], lowC, highA^d^s[i][1], lowA
	}
	return [4]uint32{a, b, c, d}
}

type aboveKernel func(marks []uint64, keys *[10][2]uint32, counter, limit uint64)

// Above marks which words are above limit, from word first on, a multiple of 4.
func (s *Philox) Above(marks []uint64, first int, limit uint32) {
	counter := uint64(first / 4)
	if vector := vectorAbove[isa.Active]; vector != nil {
		vector(marks, (*[rounds][2]uint32)(s), counter, uint64(limit))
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
