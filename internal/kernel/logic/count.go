package logic

import (
	"math/bits"
	"sync"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

var (
	count        [isa.Levels]func(words []uint64) (ones, done int)
	runningCount [isa.Levels]func(dst []int64, marks []byte, steps *[256][16]int8, start int64, stream bool) int64
)

// countRun is the most words for one assembly call, which cannot be preempted.
const countRun = 1 << 15

// Count returns how many of the n elements from at on are set.
func Count(words []uint64, at, n int) int {
	ones := 0
	if head := min(n, -at&63); head > 0 {
		ones = bits.OnesCount64(kernel.GetBits(words, at, head))
		at, n = at+head, n-head
	}
	if tail := n & 63; tail > 0 {
		ones += bits.OnesCount64(kernel.GetBits(words, at+n-tail, tail))
	}
	words = words[at>>6:][:n>>6]
	for vector := count[isa.Active]; vector != nil && len(words) >= 16; {
		more, done := vector(words[:min(len(words), countRun)])
		ones, words = ones+more, words[done:]
	}
	for _, word := range words {
		ones += bits.OnesCount64(word)
	}
	return ones
}

// Has reports whether any of the n elements from at on equals value.
func Has(words []uint64, at, n int, value bool) bool {
	// Growing stretches find an early answer early and count the rest quickly.
	for stretch := 64; n > 0; stretch = min(8*stretch, 64*countRun) {
		stretch = min(stretch, n)
		if ones := Count(words, at, stretch); value && ones > 0 || !value && ones < stretch {
			return true
		}
		at, n = at+stretch, n-stretch
	}
	return false
}

// A Tally is a way to count along a mask.
type Tally struct {
	Down   bool // a mark takes one away
	Late   bool // a mark shows from the next element on
	Stream bool // write past the cache
}

// Run writes to dst the count, from start, over the elements from at on, and
// returns the count after the last.
func (t Tally) Run(dst []int64, words []uint64, at int, start int64) int64 {
	vector, head := runningCount[isa.Active], -at&7
	if body := (len(dst) - head) &^ 7; vector != nil && body > 0 {
		start = t.plain(dst[:head], words, at, start)
		at += head
		steps := &tallySteps()[kernel.BitOf(t.Down)][kernel.BitOf(t.Late)]
		start = vector(dst[head:][:body], mem.Cast[byte](words)[at/8:][:body/8], steps, start, t.Stream)
		dst, at = dst[head+body:], at+body
	}
	return t.plain(dst, words, at, start)
}

func (t Tally) sign() int64 { return 1 - 2*int64(kernel.BitOf(t.Down)) }

func (t Tally) plain(dst []int64, words []uint64, at int, count int64) int64 {
	late := int64(kernel.BitOf(t.Late))
	for i := range dst {
		step := int64(kernel.Bit(words, at+i)) * t.sign()
		count += step
		dst[i] = count - step*late
	}
	return count
}

// tallySteps has, for each Tally and byte of marks, the eight counts from 0
// and then the count after them as a little-endian int64.
var tallySteps = sync.OnceValue(func() *[2][2][256][16]int8 {
	var steps [2][2][256][16]int8
	for _, t := range []Tally{{}, {Late: true}, {Down: true}, {Down: true, Late: true}} {
		for marks := range 256 {
			var counts [8]int64
			after := t.plain(counts[:], []uint64{uint64(marks)}, 0, 0)
			entry := &steps[kernel.BitOf(t.Down)][kernel.BitOf(t.Late)][marks]
			for i, count := range counts {
				entry[i], entry[8+i] = int8(count), int8(after>>(8*i))
			}
		}
	}
	return &steps
})
