package main

import (
	"slices"

	"github.com/mmcloughlin/avo/reg"
)

// This file has Philox4x32-10 for a unit of 64-bit counters. On x86 a word lives
// in the low half of a 64-bit lane, since the multiplication ignores what is above
// it. NEON's widens, so there the words of two copies share a vector.

// philox returns the blocks of the counters from start on, as two 64-bit numbers
// each, in order. The last word of every counter is stream.
func (u unit) philox(keys reg.Register, start value, stream uint64) value {
	// Interleaving takes the even lanes first, so they get the first counters.
	offsets := u.pattern(i64, func(i int) uint64 { return uint64(i/u.lanes*u.lanes + i%2*u.lanes/2 + i%u.lanes/2) })
	a, b := u.splitWords(u.add(start, offsets))
	c, d := u.word(0), u.word(stream)
	for round := range 10 {
		// Every other round's products take two rounds' keys; see random.Philox.
		multiply := func(words value, factor uint64, key int) (low, high value) {
			products := u.wordProducts(words, factor)
			if round%2 == 0 {
				products = u.xor(products, u.single().broadcast(i64, at(keys, 8*(round+key))))
			}
			return u.splitWords(products)
		}
		lowC, highC := multiply(c, 0xCD9E8D57, 0)
		highC = u.xor(highC, b)
		lowA, highA := multiply(a, 0xD2511F53, 1)
		a, b, c, d = highC, lowC, u.xor(highA, d), lowA
	}
	return alternating(u.interleave(u.joinWords(a, b), u.joinWords(c, d)))
}

// word returns a constant.
func (u unit) word(w uint64) value {
	v := u.bits(i64, w<<32|w)
	if u.isNEON() { // dealt needs every copy
		return join(slices.Repeat([]value{v}, u.copies/2)...)
	}
	return v
}

// wordProducts returns the 64-bit product of each word and a factor.
func (u unit) wordProducts(words value, factor uint64) value {
	if u.isNEON() {
		return alternating(u.each("umull.2d.2s", i64, u.word(factor), words), u.each("umull2.2d.4s", i64, u.word(factor), words))
	}
	return u.binary("VPMULUDQ", words, u.word(factor))
}

// splitWords returns the words of 64-bit numbers.
func (u unit) splitWords(v value) (low, high value) {
	if u.isNEON() {
		even, odd := dealt(v.as(i32))
		return u.neon("uzp1", even, odd), u.neon("uzp2", even, odd)
	}
	return v, u.shiftRight(v, 32)
}

// joinWords undoes splitWords.
func (u unit) joinWords(low, high value) value {
	switch {
	case u.isNEON():
		return alternating(u.interleave(low.as(i32), high)).as(i64)
	case u.hasMasks():
		return u.or(u.and(low, u.bits(i64, 1<<32-1)), u.shiftLeft(high, 32))
	}
	return u.each("VPBLENDD", i64, immediate(0b10101010), u.shiftLeft(high, 32), low)
}

// interleave returns the elements of a and b in turn: those from the low half of each
// 16 bytes, then those from the high. For 64-bit elements it is its own inverse.
func (u unit) interleave(a, b value) (low, high value) {
	if u.isNEON() {
		return u.neon("zip1", a, b), u.neon("zip2", a, b)
	}
	both := u.transpose128([]value{a, b})
	return both[0], both[1]
}

// alternating returns the copies of even and odd in turn.
func alternating(even, odd value) value {
	v := value{kind: even.kind}
	for i := range even.parts {
		v.parts = append(v.parts, even.part(i), odd.part(i))
	}
	return v
}

// dealt undoes alternating.
func dealt(v value) (even, odd value) {
	even.kind, odd.kind = v.kind, v.kind
	for i := 0; i < len(v.parts); i += 2 {
		even.parts, odd.parts = append(even.parts, v.part(i)), append(odd.parts, v.part(i+1))
	}
	return even, odd
}
