package kernel

import "math/bits"

// Bit returns element i of a mask, as 0 or 1.
func Bit(words []uint64, i int) uint64 { return words[i>>6] >> (i & 63) & 1 }

// BitOf returns 1 for true and 0 for false.
func BitOf(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// LowBits returns a word with its n lowest bits set, for n from 1 to 64.
func LowBits(n int) uint64 { return ^uint64(0) >> (-n & 63) }

// GetBits returns the n elements of a mask from at on, for n from 1 to 64.
func GetBits(words []uint64, at, n int) uint64 {
	word, shift := at>>6, at&63
	bits := words[word] >> shift
	if shift+n > 64 {
		bits |= words[word+1] << (-shift & 63)
	}
	return bits & LowBits(n)
}

// PutBits sets the n elements of a mask from at on, for n from 1 to 64. It
// touches only the words that hold them.
func PutBits(words []uint64, at, n int, bits uint64) {
	word, shift, field := at>>6, at&63, LowBits(n)
	words[word] ^= (words[word] ^ bits<<shift) & (field << shift)
	if rest := -shift & 63; shift+n > 64 {
		words[word+1] ^= (words[word+1] ^ bits>>rest) & (field >> rest)
	}
}

// FirstBit returns the first element of a mask from lo to hi that is bit, or hi.
func FirstBit(words []uint64, lo, hi int, bit uint64) int {
	for ; lo < hi; lo = (lo | 63) + 1 {
		if matches := (words[lo>>6] ^ (bit - 1)) >> (lo & 63); matches != 0 {
			return min(hi, lo+bits.TrailingZeros64(matches))
		}
	}
	return hi
}

// SetMarked gives one value to the elements that a mask marks. Its time grows with their number.
func SetMarked[T any](elements []T, words []uint64, value T) {
	for i, word := range words {
		for ; word != 0 && 64*i+bits.TrailingZeros64(word) < len(elements); word &= word - 1 {
			elements[64*i+bits.TrailingZeros64(word)] = value
		}
	}
}
