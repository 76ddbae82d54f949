// Package move holds the kernels that copy elements between layouts.
package move

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// The vector kernels. Their tables are indexed by element size.
type (
	// A spacedKernel copies n elements. Its steps count elements.
	spacedKernel func(dst, src []byte, dstStep, srcStep, n int)
	// A shortRowsKernel copies rows of 8 bytes or more. Its distances count bytes.
	shortRowsKernel func(dst, src []byte, dstRow, srcRow, rows, bytes int)
)

// longRow is the length in bytes from which a call of copy for each row is as quick.
const longRow = 512

// Rect copies rows×cols elements from src to dst, which do not overlap. The
// columns of a dst of bits are neighbours.
func Rect(k elem.Kind, dst, src kernel.Plane, rows, cols int) {
	if k == elem.Bit {
		bitRect(dst, src, rows, cols)
	} else {
		rect(k.Size(), dst, src, rows, cols)
	}
}

// shortRow is the length below which a call for each row costs more than a loop.
const shortRow = 8

// rect is not generic, so that a program has it once.
func rect(size int, dst, src kernel.Plane, rows, cols int) {
	if cols == 1 || rows > 1 && dst.Row < dst.Col {
		dst, src, rows, cols = dst.T(), src.T(), cols, rows
	}
	if dst.Row == cols*dst.Col && src.Row == cols*src.Col {
		rows, cols = 1, rows*cols
	}
	switch bytes := cols * size; {
	case dst.Col == 1 && src.Col == 1 && rows > 1 && bytes >= 8 && bytes < longRow && isa.IsX86():
		to, from := dst.Data[dst.At*size:dst.From(rows-1, cols).At*size], src.Data[src.At*size:src.From(rows-1, cols).At*size]
		vectorShortRows(to, from, dst.Row*size, src.Row*size, rows, bytes)
	case dst.Col == 1 && src.Col == 1 && cols >= 2*shortRow:
		for i := range rows {
			copy(dst.Data[(dst.At+i*dst.Row)*size:][:bytes], src.Data[(src.At+i*src.Row)*size:][:bytes])
		}
	case dst.Col == 1 && src.Row == 1 && src.Col > 1 && isa.IsX86():
		transpose(size, &dst, &src, rows, cols)
	default:
		byElements(size, dst, src, rows, cols)
	}
}

func byElements(size int, dst, src kernel.Plane, rows, cols int) {
	switch size {
	case 8:
		strided[uint64](size, dst, src, rows, cols)
	case 4:
		strided[uint32](size, dst, src, rows, cols)
	default:
		strided[uint16](size, dst, src, rows, cols)
	}
}

func strided[T kernel.Raw](size int, dst, src kernel.Plane, rows, cols int) {
	if dst.Col == 1 && src.Col == 0 && cols >= 4*shortRow {
		broadcastColumn[T](dst, src, rows, cols)
		return
	}
	if cols < 2*shortRow && rows > cols {
		dst, src, rows, cols = dst.T(), src.T(), cols, rows
	}
	out, in := mem.Cast[T](dst.Data), mem.Cast[T](src.Data)
	for i := range rows {
		to, from := dst.At+i*dst.Row, src.At+i*src.Row
		if isa.IsX86() && cols >= shortRow {
			vectorSpaced[size](dst.Data[to*size:(to+(cols-1)*dst.Col+1)*size], src.Data[from*size:(from+(cols-1)*src.Col+1)*size], dst.Col, src.Col, cols)
			continue
		}
		spaced(out, in, to, from, dst.Col, src.Col, cols)
	}
}

func broadcastColumn[T kernel.Raw](dst, src kernel.Plane, rows, cols int) {
	for i := range rows {
		Fill(mem.Cast[T](dst.Data)[dst.At+i*dst.Row:][:cols], mem.Cast[T](src.Data)[src.At+i*src.Row])
	}
}

func spaced[T kernel.Raw](out, in []T, to, from, outStep, inStep, n int) {
	if outStep == 1 {
		out = out[to:][:n]
		for i := range out {
			out[i], from = in[from], from+inStep
		}
		return
	}
	for ; n > 0; to, from, n = to+outStep, from+inStep, n-1 {
		out[to] = in[from]
	}
}

// Fill sets every element of out to v.
func Fill[T any](out []T, v T) {
	const seed = 16 // elements worth setting one by one before copy doubles them
	for i := range out[:min(seed, len(out))] {
		out[i] = v
	}
	for done := seed; done < len(out); done *= 2 {
		copy(out[done:], out[:done])
	}
}

// FillWords fills words with copies of an element.
func FillWords(words []uint64, element []byte) {
	switch len(element) {
	case 8:
		Fill(words, mem.Cast[uint64](element)[0])
	case 4:
		Fill(words, uint64(mem.Cast[uint32](element)[0])*0x1_00000001)
	default:
		Fill(words, uint64(mem.Cast[uint16](element)[0])*0x1_0001_0001_0001)
	}
}
