package logic

import (
	"math/bits"
	"sync"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// The vector kernels, which take whole vectors of words and whole bytes of marks.
type (
	countKernel        func(words []uint64) (ones, done int)
	runningCountKernel func(dst []int64, marks []byte, steps *[256][16]int8, start int64, nonTemporal bool) int64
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
	for vector := vectorCount[isa.Active]; vector != nil && len(words) >= 16; {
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
	// Growing runs find an early answer early and count the rest quickly.
	for run := 64; n > 0; run = min(8*run, 64*countRun) {
		run = min(run, n)
		if ones := Count(words, at, run); value && ones > 0 || !value && ones < run {
			return true
		}
		at, n = at+run, n-run
	}
	return false
}

// Tally returns the kernel that adds one to the counts, its second input, where the first is set.
// It goes up memory, so the counts may be its own output of at least 64 elements earlier.
func Tally() kernel.Map {
	return kernel.Map{Signature: kernel.SignatureOf(elem.Int64, elem.Bit, elem.Int64), Plain: kernel.PlainFunc(tally), Vector: vectorTally.For(elem.Int64)}
}

func tally(dst, m, counts, _ []byte, lo, hi int) {
	out, words, in := mem.Cast[uint64](dst)[:hi], mem.Cast[uint64](m), mem.Cast[uint64](counts)[:hi]
	for ; lo+64 <= hi; lo += 64 {
		tallyWord((*[64]uint64)(out[lo:]), (*[64]uint64)(in[lo:]), kernel.GetBits(words, lo, 64))
	}
	for ; lo < hi; lo++ {
		out[lo] = in[lo] + kernel.Bit(words, lo)
	}
}

func tallyWord(out, in *[64]uint64, word uint64) {
	for i := 0; i <= 60; i, word = i+4, word>>4 {
		out[i], out[i+1], out[i+2], out[i+3] = in[i]+word&1, in[i+1]+word>>1&1, in[i+2]+word>>2&1, in[i+3]+word>>3&1
	}
}

// A Counter is a way to count along a mask.
type Counter struct {
	Down        bool // a mark takes one away
	Late        bool // a mark shows from the next element on
	NonTemporal bool // write around the cache
}

// Run writes to dst the count, from start, over the elements from at on, and
// returns the count after the last.
func (c Counter) Run(dst []int64, words []uint64, at int, start int64) int64 {
	vector, head := vectorRunningCount[isa.Active], -at&7
	if body := (len(dst) - head) &^ 7; body > 0 {
		start = c.plain(dst[:head], words, at, start)
		at += head
		steps := &counterSteps()[kernel.BitOf(c.Down)][kernel.BitOf(c.Late)]
		if vector != nil {
			start = vector(dst[head:][:body], mem.Cast[byte](words)[at/8:][:body/8], steps, start, c.NonTemporal)
		} else {
			start = countByBytes(dst[head:][:body], words, uint(at), steps, start)
		}
		dst, at = dst[head+body:], at+body
	}
	return c.plain(dst, words, at, start)
}

// countByBytes is the plain form of a runningCountKernel.
func countByBytes(dst []int64, words []uint64, at uint, steps *[256][16]int8, count int64) int64 {
	for ; len(dst) >= 8; dst, at = dst[8:], at+8 {
		s := &steps[byte(words[at/64]>>(at%64))]
		dst[0], dst[1], dst[2], dst[3] = count+int64(s[0]), count+int64(s[1]), count+int64(s[2]), count+int64(s[3])
		dst[4], dst[5], dst[6], dst[7] = count+int64(s[4]), count+int64(s[5]), count+int64(s[6]), count+int64(s[7])
		count += int64(s[8])
	}
	return count
}

func (c Counter) sign() int64 { return 1 - 2*int64(kernel.BitOf(c.Down)) }

func (c Counter) plain(dst []int64, words []uint64, at int, count int64) int64 {
	late := int64(kernel.BitOf(c.Late))
	for i := range dst {
		step := int64(kernel.Bit(words, at+i)) * c.sign()
		count += step
		dst[i] = count - step*late
	}
	return count
}

// counterSteps has, for each Counter and byte of marks, the eight counts from 0
// and then the count after them as a little-endian int64.
var counterSteps = sync.OnceValue(func() *[2][2][256][16]int8 {
	var steps [2][2][256][16]int8
	for _, c := range [...]Counter{{}, {Late: true}, {Down: true}, {Down: true, Late: true}} {
		for marks := range 256 {
			var counts [8]int64
			after := c.plain(counts[:], []uint64{uint64(marks)}, 0, 0)
			entry := &steps[kernel.BitOf(c.Down)][kernel.BitOf(c.Late)][marks]
			for i, count := range counts {
				entry[i], entry[8+i] = int8(count), int8(after>>(8*i))
			}
		}
	}
	return &steps
})
