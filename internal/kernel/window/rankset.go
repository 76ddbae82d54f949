package window

import "math/bits"

// A rankSet has a bit for each rank and, on each further level, one for each word below that is not zero.
type rankSet struct {
	levels [][]uint64
	words  []uint64 // of them all, the lowest first
}

func (s *rankSet) empty(ranks int) {
	s.levels, s.words = s.levels[:0], sized(s.words, ranks/32+32)
	clear(s.words)
	for n, rest := ranks, s.words; len(s.levels) == 0 || n > 1; rest = rest[n+1:] {
		n = n/64 + 1
		s.levels = append(s.levels, rest[:n+1]) // member reads past the last
	}
}

// toggle seldom empties or starts a word, if the members are many.
func (s *rankSet) toggle(i int) {
	word, bit := &s.words[i>>6], uint64(1)<<(i&63)
	*word ^= bit
	if *word&^bit == 0 {
		s.toggleAbove(i >> 6)
	}
}

func (s *rankSet) toggleAbove(i int) {
	for _, level := range s.levels[1:] {
		bit := uint64(1) << (i & 63)
		i >>= 6
		level[i] ^= bit
		if level[i]&^bit != 0 {
			return
		}
	}
}

// member returns the one that is so many members after the first from i on. There is one.
func (s *rankSet) member(i, distance int) int {
	for ; distance < 0; distance++ {
		i = s.atOrBefore(0, i-1)
	}
	for i = s.atOrAfter(0, i); distance > 0; distance-- {
		i = s.atOrAfter(0, i+1)
	}
	return i
}

// centre is the place of a rank in the word around it. No rank is less, so that each has such a word.
const centre = 32

func around(words []uint64, rank int) uint64 {
	first := uint(rank - centre)
	return words[first/64]>>(first%64) | words[first/64+1]<<1<<(63-first%64)
}

// stepWithin is member for the centre of a word and a distance of at most 1. Which way it goes cannot be foreseen, so it takes no branch.
func stepWithin(word uint64, distance int) (place int) {
	upper := uint32(word >> centre)
	up := centre + bits.TrailingZeros32(upper&(upper-uint32(distance+1)/2))
	return up + (bits.Len32(uint32(word))-1-up)&(distance>>1)
}

func placeAfter(word uint64, place int) int {
	return bits.TrailingZeros64(word & (^uint64(1) << (place & 63)))
}

// isWithin reports whether a search of a word has found a place or, of several joined by or, all have.
func isWithin(place int) bool { return uint(place) < 64 }

type followKernel func(words []uint64, found [][2]int, wanted []int, entering, leaving []int64, cursor, passed int, findsAbove bool) (done int)

// follow takes steps at which one member of a rankSet enters and one leaves. It finds those with the wanted numbers and, if asked, the next
// ones. So many members are below the cursor. It stops before a step that goes far, or that starts or empties a word.
func follow(words []uint64, found [][2]int, wanted []int, entering, leaving []int64, cursor, passed int, findsAbove bool) (done int) {
	wanted, entering, leaving = wanted[:len(found)], entering[:len(found)], leaving[:len(found)]
	for i := range found {
		in, out := int(entering[i]), int(leaving[i])
		started := words[in>>6]
		words[in>>6] = started ^ 1<<(in&63)
		emptied := words[out>>6] ^ 1<<(out&63)
		words[out>>6] = emptied
		word := around(words, cursor)
		place := stepWithin(word, wanted[i]-passed+(in-cursor)>>63-(out-cursor)>>63)
		cursor, passed = cursor-centre+place, wanted[i]
		found[i][0] = cursor
		if findsAbove {
			next := placeAfter(word, place)
			found[i][1], place = cursor+next-place, place|next
		}
		if !isWithin(place) || started == 0 || emptied == 0 {
			words[in>>6] ^= 1 << (in & 63)
			words[out>>6] ^= 1 << (out & 63)
			return i
		}
	}
	return len(found)
}

// atOrAfter returns the first member of a level from i on. There is one.
func (s *rankSet) atOrAfter(level, i int) int {
	if rest := s.levels[level][i>>6] >> (i & 63); rest != 0 {
		return i + bits.TrailingZeros64(rest)
	}
	word := s.atOrAfter(level+1, i>>6+1)
	return word<<6 + bits.TrailingZeros64(s.levels[level][word])
}

// atOrBefore is atOrAfter the other way.
func (s *rankSet) atOrBefore(level, i int) int {
	if rest := s.levels[level][i>>6] << (63 - i&63); rest != 0 {
		return i - bits.LeadingZeros64(rest)
	}
	word := s.atOrBefore(level+1, i>>6-1)
	return word<<6 + 63 - bits.LeadingZeros64(s.levels[level][word])
}
