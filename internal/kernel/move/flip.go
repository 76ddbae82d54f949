package move

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// A reverseKernel fills dst, a whole number of vectors, from the end of src backward.
type reverseKernel func(dst, src []byte)

// reverseVector is the bytes in one of those.
const reverseVector = 32

// Flip copies packed rows of cols elements from src to dst, which do not overlap. It
// reverses the order of the rows, or of the columns, or both.
func Flip(k elem.Kind, dst, src []byte, cols int, flipsRows, flipsCols bool) {
	switch k.Size() {
	case 8:
		flip[uint64](8, dst, src, cols, flipsRows, flipsCols)
	case 4:
		flip[uint32](4, dst, src, cols, flipsRows, flipsCols)
	default:
		flip[uint16](2, dst, src, cols, flipsRows, flipsCols)
	}
}

func flip[T kernel.Raw](size int, dst, src []byte, cols int, flipsRows, flipsCols bool) {
	out, in := mem.Cast[T](dst), mem.Cast[T](src)
	if flipsRows == flipsCols || flipsRows && cols == 1 {
		cols, flipsCols = len(in), flipsRows
	}
	from, next := 0, cols
	if flipsRows {
		from, next = len(in)-cols, -cols
	}
	for to := 0; to < len(in); to, from = to+cols, from+next {
		if flipsCols {
			reverse(size, out[to:][:cols], in[from:][:cols])
		} else {
			copy(out[to:], in[from:][:cols])
		}
	}
}

func reverse[T kernel.Raw](size int, out, in []T) {
	done := 0
	if len(out)*size >= 2*reverseVector && isa.IsX86() {
		done = len(out) &^ (reverseVector/size - 1)
		vectorReverse[size](mem.Cast[byte](out[:done]), mem.Cast[byte](in))
	}
	for i := done; i < len(out); i++ {
		out[i] = in[len(in)-1-i]
	}
}
