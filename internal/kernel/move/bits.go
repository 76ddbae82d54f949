package move

import (
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// bitSquareCost is how many single bits can be gathered in the time that one
// 64×64 transpose takes.
const bitSquareCost = 400

func bitRect(dst, src kernel.Plane, rows, cols int) {
	if cols == 1 && dst.Row == 1 {
		dst, src, rows, cols = dst.T(), src.T(), 1, rows
	}
	if dst.Row == cols && src.Row == cols*src.Col {
		rows, cols = 1, rows*cols
	}
	out, in := mem.Cast[uint64](dst.Data), mem.Cast[uint64](src.Data)
	if src.Row == 1 && src.Col > 1 && min(rows, 64)*min(cols, 64) > bitSquareCost {
		for i := 0; i < rows; i += 64 {
			for j := 0; j < cols; j += 64 {
				transposeBits(out, in, dst.From(i, j), src.From(i, j), min(64, rows-i), min(64, cols-j))
			}
		}
		return
	}
	if dst.Row == cols && cols < 64 {
		joinRows(out, dst.At, in, src, rows, cols)
		return
	}
	for i := range rows {
		bitRow(out, dst.At+i*dst.Row, in, src.At+i*src.Row, src.Col, cols)
	}
}

// joinRows packs short rows, a word's worth at a time.
func joinRows(out []uint64, to int, in []uint64, src kernel.Plane, rows, cols int) {
	from, together, field := src.At, 64/cols, kernel.LowBits(cols)
	for ; rows > 0; rows -= together {
		var bits uint64
		n := min(rows, together) * cols
		switch src.Col {
		case 1:
			for shift, at := 0, from; shift < n; shift, at = shift+cols, at+src.Row {
				bits |= kernel.GetBits(in, at, cols) << (shift & 63)
			}
		case 0:
			bits = spreadBits(in, from, src.Row, cols, n) * field
		default:
			for j := range cols {
				bits |= spreadBits(in, from+j*src.Col, src.Row, cols, n) << (j & 63)
			}
		}
		from += together * src.Row
		kernel.PutBits(out, to, n, bits)
		to += n
	}
}

// spreadBits returns n bits, of which every gap-th is the next of the elements that are stride apart.
func spreadBits(in []uint64, from, stride, gap, n int) (bits uint64) {
	for shift := 0; shift < n; shift, from = shift+gap, from+stride {
		bits |= kernel.Bit(in, from) << (shift & 63)
	}
	return bits
}

func bitRow(out []uint64, to int, in []uint64, from, stride, n int) {
	for n > 0 {
		if whole := n >> 6; stride == 1 && to&63 == 0 && whole > 0 {
			shiftWords(out[to>>6:][:whole], in[from>>6:], from&63)
			to, from, n = to+whole<<6, from+whole<<6, n&63
			continue
		}
		take := n
		if n > 64 {
			take = 64 - to&63
		}
		var bits uint64
		switch stride {
		case 0:
			bits = -kernel.Bit(in, from)
		case 1:
			bits = kernel.GetBits(in, from, take)
		default:
			bits = spreadBits(in, from, stride, 1, take)
		}
		kernel.PutBits(out, to, take, bits)
		to, from, n = to+take, from+take*stride, n-take
	}
}

func shiftWords(out, in []uint64, shift int) {
	if shift == 0 {
		copy(out, in)
		return
	}
	low := in[0]
	for i, high := range in[1:][:len(out)] {
		out[i], low = low>>(shift&63)|high<<(-shift&63), high
	}
}

// transposeBits swaps ever smaller off-diagonal squares.
func transposeBits(out, in []uint64, dst, src kernel.Plane, rows, cols int) {
	var square [64]uint64
	for j := range cols {
		square[j] = kernel.GetBits(in, src.At+j*src.Col, rows)
	}
	for side, low := 32, uint64(1<<32-1); side > 0; side, low = side/2, low^low<<(side/2) {
		for i := 0; i < 64; i = (i + side + 1) &^ side {
			a, b := &square[i&63], &square[(i+side)&63]
			differ := (*a>>(side&63) ^ *b) & low
			*a, *b = *a^differ<<(side&63), *b^differ
		}
	}
	for i, bits := range square[:rows] {
		kernel.PutBits(out, dst.At+i*dst.Row, cols, bits)
	}
}
