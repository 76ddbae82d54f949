package logic

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// Where returns the kernel that takes its second input where the first is set, and else its third.
func Where(k elem.Kind) kernel.Map {
	m := kernel.Map{Signature: kernel.SignatureOf(k, elem.Bit, k), Plain: plainWhere[k.Size()], Vector: vectorWhere.For(movedAs[k.Size()])}
	m.Link = kernel.Where
	return m
}

// By element size.
var (
	movedAs       = [9]elem.Kind{2: elem.Float16, 4: elem.Int32, 8: elem.Int64}
	plainWhere    = [9]kernel.PlainFunc{2: where[uint16], 4: where[uint32], 8: where[uint64]}
	plainCompress = [9]func(dst, src []byte, marks []uint64, lo, hi int) int{
		2: keepMarked[uint16], 4: keepMarked[uint32], 8: keepMarked[uint64],
	}
)

func where[T kernel.Raw](dst, m, a, b []byte, lo, hi int) {
	out, words, yes, no := mem.Cast[T](dst), mem.Cast[uint64](m), mem.Cast[T](a), mem.Cast[T](b)
	for at := lo; at < hi; at += 64 {
		n := min(64, hi-at)
		whereByWord(out[at:][:n], yes[at:][:n], no[at:][:n], kernel.GetBits(words, at, n))
	}
}

// fewMarks in a word are put in more quickly after a copy.
const fewMarks = 16

func whereByWord[T kernel.Raw](out, yes, no []T, word uint64) {
	yes, no = yes[:len(out)], no[:len(out)]
	if bits.OnesCount64(word) <= fewMarks && &out[0] != &yes[0] {
		copy(out, no)
		for ; word != 0; word &= word - 1 {
			i := bits.TrailingZeros64(word)
			out[i] = yes[i]
		}
		return
	}
	for i := range out {
		out[i], word = no[i]^(no[i]^yes[i])&-T(word&1), word>>1
	}
}

// A compressKernel stops while dst has room for a word's worth of elements.
type compressKernel func(dst, src []byte, marks []uint64, n int) (read, written int)

// Compress copies the marked ones of n elements of src to the front of dst,
// and returns the rest of dst, in which it may have left junk.
func Compress(k elem.Kind, dst, src []byte, marks []uint64, n int) []byte {
	size, read, written := k.Size(), 0, 0
	if vector := vectorCompress[size][isa.Active]; vector != nil {
		read, written = vector(dst, src, marks, n)
	}
	dst = dst[written*size:]
	return dst[plainCompress[size](dst, src, marks, read, n)*size:]
}

func keepMarked[T kernel.Raw](dst, src []byte, marks []uint64, lo, hi int) (written int) {
	out, in := mem.Cast[T](dst), mem.Cast[T](src)
	for at := lo; at < hi; at += 64 {
		for word := kernel.GetBits(marks, at, min(64, hi-at)); word != 0; word &= word - 1 {
			out[written] = in[at+bits.TrailingZeros64(word)]
			written++
		}
	}
	return written
}
