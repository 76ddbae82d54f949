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
	i := 0
	if rows >= manyRows && together >= 4 {
		for f := fieldsOf(n); i+together <= rows; i += together {
			answers := f.whichAreSet(kernel.GetBits(words, at+i*n, together*n) ^ flip)
			kernel.PutBits(found, to+i, together, answers|kernel.GetBits(found, to+i, together))
		}
	}
	for ; i < rows; i += together {
		some := min(together, rows-i)
		marks, answers := kernel.GetBits(words, at+i*n, some*n)^flip, uint64(0)
		for j := range some {
			answers |= kernel.BitOf(marks&field != 0) << (j & 63)
			marks >>= n & 63
		}
		kernel.PutBits(found, to+i, some, answers|kernel.GetBits(found, to+i, some))
	}
}

// manyRows repay making fields.
const manyRows = 256

// fields divide a word into as many of n bits as fit.
type fields struct {
	n           int
	tops, lows  uint64    // each field's highest bit, and its others
	gatherMasks [6]uint64 // where the answers are after each step of gathering them
}

func fieldsOf(n int) (f fields) {
	f.n = n
	for field := range 64 / n {
		f.lows, f.tops = f.lows|kernel.LowBits(n-1)<<(field*n), f.tops|1<<(field*n+n-1)
		for step := range f.gatherMasks {
			inGroup := field % (2 << step)
			f.gatherMasks[step] |= 1 << ((field-inGroup)*n + inGroup)
		}
	}
	return f
}

// whichAreSet returns a bit for each field, which says that it is not zero. Each step joins neighbouring groups of those.
func (f *fields) whichAreSet(word uint64) uint64 {
	answers := (word&f.lows + f.lows | word) & f.tops >> ((f.n - 1) & 63)
	for step := 0; f.n<<step < 64; step++ {
		answers = (answers | answers>>((f.n-1)<<step&63)) & f.gatherMasks[step]
	}
	return answers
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
	const fullNibble, fullByte, nibbles = 15, 255, 0x0f0f0f0f0f0f0f0f
	for set := range s.Count {
		for row := 0; row < s.Rows; row += fullByte {
			for first := 0; first < s.N; first += 64 {
				var a, b, c, d, e, f, g, h uint64
				n, at := min(64, s.N-first), s.At+(set*s.Rows+row)*s.N+first
				for left := min(fullByte, s.Rows-row); left > 0; left -= fullNibble {
					w, x, y, z := countInNibbles(words, at, n, s.N, min(left, fullNibble))
					a, b, c, d = a+w&nibbles, b+x&nibbles, c+y&nibbles, d+z&nibbles
					e, f, g, h = e+w>>4&nibbles, f+x>>4&nibbles, g+y>>4&nibbles, h+z>>4&nibbles
					at += fullNibble * s.N
				}
				tallies, own := [...]uint64{a, b, c, d, e, f, g, h}, counts[set*next+first*stride:]
				for column := range n {
					own[column*stride] += int64(tallies[column&7] >> (column & 56) & fullByte)
				}
			}
		}
	}
}

// countInNibbles counts n columns of up to 15 rows. Column j is in nibble j/4 of result j%4.
func countInNibbles(words []uint64, at, n, stride, rows int) (w, x, y, z uint64) {
	const ones = 0x1111111111111111
	for range rows {
		marks := kernel.GetBits(words, at, n)
		w, x, y, z = w+marks&ones, x+marks>>1&ones, y+marks>>2&ones, z+marks>>3&ones
		at += stride
	}
	return w, x, y, z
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
