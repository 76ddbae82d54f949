package move

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// Pick fills dst with rows of src whose columns lie at the given places.
func Pick(k elem.Kind, dst []byte, src kernel.Plane, rows int, places []int) {
	switch k.Size() {
	case 8:
		pick[uint64](dst, src, rows, places)
	case 4:
		pick[uint32](dst, src, rows, places)
	case 2:
		pick[uint16](dst, src, rows, places)
	default:
		pickBits(mem.Cast[uint64](dst), src, rows, places)
	}
}

func pick[T kernel.Raw](dst []byte, src kernel.Plane, rows int, places []int) {
	for i := range rows {
		out, in, row := mem.Cast[T](dst)[i*len(places):][:len(places)], mem.Cast[T](src.Data), src.At+i*src.Row
		for j, place := range places {
			out[j] = in[row+place]
		}
	}
}

func pickBits(out []uint64, src kernel.Plane, rows int, places []int) {
	in, k, word := mem.Cast[uint64](src.Data), 0, uint64(0)
	for i := range rows {
		for _, place := range places {
			word |= kernel.Bit(in, src.At+i*src.Row+place) << (k & 63)
			k++
			if k&63 == 0 {
				out[k>>6-1], word = word, 0
			}
		}
	}
	if k&63 != 0 {
		out[k>>6] = word
	}
}

// Put is Pick the other way round, for elements that are not bits.
func Put(k elem.Kind, dst kernel.Plane, src []byte, rows int, places []int) {
	switch k.Size() {
	case 8:
		put[uint64](dst, src, rows, places)
	case 4:
		put[uint32](dst, src, rows, places)
	default:
		put[uint16](dst, src, rows, places)
	}
}

func put[T kernel.Raw](dst kernel.Plane, src []byte, rows int, places []int) {
	for i := range rows {
		out, in := mem.Cast[T](dst.Data)[dst.At+i*dst.Row:], mem.Cast[T](src)[i*len(places):][:len(places)]
		for j, place := range places {
			out[place] = in[j]
		}
	}
}
