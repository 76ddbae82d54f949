package logic

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/kernel"
)

// These kernels reduce rows of a mask that have n elements each, at most a
// word's worth, and lie end to end from element at on.

// CountRows adds each row's marks to a count. The counts are stride apart.
func CountRows(counts []int64, stride int, words []uint64, at, rows, n int) {
	together, field := 64/n, kernel.LowBits(n)
	for i := 0; i < rows; {
		some := min(together, rows-i)
		marks := kernel.GetBits(words, at+i*n, some*n)
		for end := i + some; i < end; i, marks = i+1, marks>>(n&63) {
			counts[i*stride] += int64(bits.OnesCount64(marks & field))
		}
	}
}

// SeekRows sets the elements of found, from element to on, whose row has a bit that differs from flip's.
func SeekRows(found []uint64, to int, words []uint64, at, rows, n int, flip uint64) {
	together, field := 64/n, kernel.LowBits(n)
	for i := 0; i < rows; i += together {
		some := min(together, rows-i)
		marks, answers := kernel.GetBits(words, at+i*n, some*n)^flip, uint64(0)
		for j := range some {
			answers |= kernel.BitOf(marks&field != 0) << (j & 63)
			marks >>= n & 63
		}
		kernel.PutBits(found, to+i, some, answers|kernel.GetBits(found, to+i, some))
	}
}

// Sets are small matrices of bits that lie end to end from element At on. Each
// has Rows rows of N elements, and is reduced to one row.
type Sets struct{ At, Count, Rows, N int }

// rowsInAWord returns how many rows a word takes, and the bits of their first column.
func (s Sets) rowsInAWord() (rows int, column uint64) {
	rows = min(64/s.N, s.Rows)
	for i := range rows {
		column |= 1 << (i * s.N)
	}
	return rows, column
}

// CountColumns adds the marks in each column to counts. Those of a set are stride apart, and the sets next.
func (s Sets) CountColumns(counts []int64, next, stride int, words []uint64) {
	together, column := s.rowsInAWord()
	for first := 0; first < s.Rows; first += together {
		size, at, to := min(together, s.Rows-first)*s.N, s.At+first*s.N, 0
		for range s.Count {
			marks := kernel.GetBits(words, at, size)
			for k, left := to, s.N; left > 0; k, left, marks = k+stride, left-1, marks>>1 {
				counts[k] += int64(bits.OnesCount64(marks & column))
			}
			at, to = at+s.Rows*s.N, to+next
		}
	}
}

// CountLongColumns is CountColumns for many rows of any length. It counts 64 columns at once, in the bytes of eight words.
func (s Sets) CountLongColumns(counts []int64, next, stride int, words []uint64) {
	const fullByte, ones = 255, 0x0101010101010101
	for set := range s.Count {
		for row := 0; row < s.Rows; row += fullByte {
			for first := 0; first < s.N; first += 64 {
				var a, b, c, d, e, f, g, h uint64
				n, at := min(64, s.N-first), s.At+(set*s.Rows+row)*s.N+first
				for range min(fullByte, s.Rows-row) {
					marks := kernel.GetBits(words, at, n)
					a, b, c, d = a+marks&ones, b+marks>>1&ones, c+marks>>2&ones, d+marks>>3&ones
					e, f, g, h = e+marks>>4&ones, f+marks>>5&ones, g+marks>>6&ones, h+marks>>7&ones
					at += s.N
				}
				tallies, own := [...]uint64{a, b, c, d, e, f, g, h}, counts[set*next+first*stride:]
				for column := range n {
					own[column*stride] += int64(tallies[column&7] >> (column & 56) & fullByte)
				}
			}
		}
	}
}

// CountTallColumns is CountColumns for very many rows of up to 16 elements. It takes 64 of them as one long row.
func (s Sets) CountTallColumns(counts []int64, next, stride int, words []uint64) {
	const together = 64
	for set := range s.Count {
		var wide [together * 16]int64
		at, own, rest := s.At+set*s.Rows*s.N, counts[set*next:], s.Rows%together
		Sets{at, 1, s.Rows / together, together * s.N}.CountLongColumns(wide[:], 0, 1, words)
		for i, count := range wide[:together*s.N] {
			own[i%s.N*stride] += count
		}
		Sets{at + (s.Rows-rest)*s.N, 1, rest, s.N}.CountColumns(own, 0, stride, words)
	}
}

// SeekColumns sets the elements of found, from element to on, whose column has a
// bit that differs from flip's. The sets are next apart there.
func (s Sets) SeekColumns(found []uint64, to, next int, words []uint64, flip uint64) {
	together, _ := s.rowsInAWord()
	size, at := together*s.N, s.At
	for range s.Count {
		marks, end := uint64(0), at+s.Rows*s.N
		for ; at+size < end; at += size {
			marks |= kernel.GetBits(words, at, size) ^ flip
		}
		marks = marks&kernel.LowBits(size) | (kernel.GetBits(words, at, end-at)^flip)&kernel.LowBits(end-at)
		for span := s.N; span < size; span *= 2 {
			marks |= marks >> (span & 63)
		}
		marks &= kernel.LowBits(s.N)
		found[to>>6] |= marks << (to & 63)
		if to&63+s.N > 64 {
			found[to>>6+1] |= marks >> (-to & 63)
		}
		at, to = end, to+next
	}
}
