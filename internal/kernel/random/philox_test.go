package random

import (
	"testing"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
)

// The vectors are those that Random123 publishes in tests/kat_vectors.
func TestBlocksAreThePublishedOnes(t *testing.T) {
	const ones = 1<<32 - 1
	for _, c := range []struct {
		seed          uint64
		counter, want [4]uint32
	}{
		{0, [4]uint32{}, [4]uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
		{1<<64 - 1, [4]uint32{ones, ones, ones, ones}, [4]uint32{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
		{0x299f31d0_a4093822, [4]uint32{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, [4]uint32{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
	} {
		if got := NewPhilox(c.seed).block(c.counter); got != c.want {
			t.Errorf("seed %x and counter %x give %x, want %x", c.seed, c.counter, got, c.want)
		}
	}
}

func TestMarksFollowTheBlocksAcrossTheCountersLowWord(t *testing.T) {
	defer func() { isa.Active = isa.Best }()
	const first = min(4<<32-100, int64(^uint(0)>>3)&^3)
	s, marks := NewPhilox(12345<<32|678), make([]uint64, 5)
	word := func(k int64) uint32 { return s.block([4]uint32{uint32(k / 4), uint32(k / 4 >> 32)})[k%4] }
	for isa.Active = range isa.Best + 1 {
		for _, limit := range []uint32{0, word(first + 7), word(first+7) - 1, 1 << 31, 1<<32 - 1} {
			s.Above(marks, int(first), limit)
			for k := range 64 * len(marks) {
				if got := kernel.Bit(marks, k); got != kernel.BitOf(word(first+int64(k)) > limit) {
					t.Fatalf("%v: mark %d is %d for the limit %d", isa.Active, k, got, limit)
				}
			}
		}
	}
}

func TestDrawsFollowTheBlocksAcrossTheCountersWords(t *testing.T) {
	defer func() { isa.Active = isa.Best }()
	s := NewPhilox(12345<<32 | 678)
	for isa.Active = range isa.Best + 1 {
		for _, first := range []uint64{1<<32 - 13, 1<<64 - 13} {
			draws := make([]uint64, 20*Run())
			s.Draw(draws, first, nil)
			for k, got := range draws {
				b := first + uint64(k/2)
				w := s.block([4]uint32{uint32(b), uint32(b >> 32), 0, 1})
				if want := uint64(w[k%2*2]) | uint64(w[k%2*2+1])<<32; got != want {
					t.Fatalf("%v: draw %d from block %x is %x, want %x", isa.Active, k, first, got, want)
				}
			}
		}
	}
}
