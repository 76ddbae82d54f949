package main

import "github.com/mmcloughlin/avo/reg"

// This file has Philox4x32-10 for a unit of 64-bit counters. The words of two copies
// share a vector, so that the registers hold enough blocks to hide a round's latency.

// philox returns the blocks of the counters from start on, as two 64-bit numbers
// each, in order. The last word of every counter is stream.
func (u unit) philox(keys reg.Register, start value, stream uint64) value {
	// Interleaving takes the even lanes first, so they get the first counters.
	offsets := u.pattern(i64, func(i int) uint64 { return uint64(i/u.lanes*u.lanes + i%2*u.lanes/2 + i%u.lanes/2) })
	a, b := u.splitWords(u.add(start, offsets))
	c, d := u.word(0), u.word(stream)
	for round := range 10 {
		// Every other round's products take two rounds' keys; see random.Philox.
		half := func(words, mixed value, factor uint64, key int) (low, high value) {
			if round%2 == 1 {
				return u.halfRound(mixed, func(i int) value { return u.wordProducts(words.copy(i), factor) })
			}
			both := u.single().broadcast(i64, at(keys, 8*(round+key)))
			return u.halfRound(mixed, func(i int) value {
				if round == 0 && key == 0 { // c is 0
					return join(both, both)
				}
				return u.xor(u.wordProducts(words.copy(i), factor), both)
			})
		}
		lowC, highC := half(c, b, 0xCD9E8D57, 0)
		lowA, highA := half(a, d, 0xD2511F53, 1)
		a, b, c, d = highC, lowC, highA, lowA
	}
	return alternating(u.interleave(u.joinWords(a, b), u.joinWords(u.unswapped(c), u.unswapped(d))))
}

// halfRound returns the words of the products, the high ones mixed. It
// takes a pair of copies at a time, so that few products need registers.
func (u unit) halfRound(mixed value, products func(pair int) value) (low, high value) {
	var lows, highs []value
	for i := range u.copies / 2 {
		low, high := u.splitWords(products(i))
		lows, highs = append(lows, low), append(highs, u.xor(high, mixed.copy(i)))
	}
	return join(lows...), join(highs...)
}

// word returns a constant.
func (u unit) word(w uint64) value { return u.bits(i64, w<<32|w) }

// wordProducts returns the 64-bit product of each word and a factor. On x86 the even words
// go to one copy and the odd to the next, so the middle two of each four come back swapped.
// The first two words of a block are made from its last two, and those from the first. So the
// last two are always swapped, and the first never.
func (u unit) wordProducts(words value, factor uint64) value {
	if u.isNEON() {
		return alternating(u.each("umull.2d.2s", i64, u.word(factor), words), u.each("umull2.2d.4s", i64, u.word(factor), words))
	}
	return u.binary("VPMULUDQ", alternating(words, u.shiftRight(words, 32)), u.word(factor))
}

// unswapped puts the words that wordProducts has swapped in order.
func (u unit) unswapped(words value) value {
	if u.isNEON() {
		return words
	}
	return u.each("VPSHUFD", words.kind, immediate(0b11_01_10_00), words)
}

// splitWords returns the words of 64-bit numbers.
func (u unit) splitWords(v value) (low, high value) {
	even, odd := dealt(v)
	if u.isNEON() {
		return u.neon("uzp1", even.as(i32), odd), u.neon("uzp2", even.as(i32), odd)
	}
	return u.each("VSHUFPS", i64, immediate(0b10_00_10_00), odd, even), u.each("VSHUFPS", i64, immediate(0b11_01_11_01), odd, even)
}

// joinWords undoes splitWords.
func (u unit) joinWords(low, high value) value {
	return alternating(u.unitFor(u.level, i32, 1).interleave(low.as(i32), high)).as(i64)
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
