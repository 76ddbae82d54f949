package move

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// Gather fills dst, row-major with cols columns, from src. Each element is
// taken its index times stride further on.
func Gather(k elem.Kind, dst []byte, src kernel.Plane, indices []int64, stride, cols int) {
	switch k.Size() {
	case 8:
		gather(mem.Cast[uint64](dst), src, indices, stride, cols)
	case 4:
		gather(mem.Cast[uint32](dst), src, indices, stride, cols)
	default:
		gather(mem.Cast[uint16](dst), src, indices, stride, cols)
	}
}

func gather[T kernel.Raw](out []T, src kernel.Plane, indices []int64, stride, cols int) {
	in := mem.Cast[T](src.Data)
	if cols < shortRow {
		for j := range cols {
			for k, from := j, src.At+j*src.Col; k < len(out); k, from = k+cols, from+src.Row {
				out[k] = in[from+int(indices[k])*stride]
			}
		}
		return
	}
	for row := src.At; len(out) > 0; row += src.Row {
		gatherRow(out[:cols], in, indices, row, src.Col, stride)
		out, indices = out[cols:], indices[cols:]
	}
}

// gatherRow has the registers to itself.
//
//go:noinline
func gatherRow[T kernel.Raw](out, in []T, indices []int64, from, next, stride int) {
	indices = indices[:len(out)]
	if next == 0 && stride == 1 {
		in = in[from:]
		for j, index := range indices {
			out[j] = in[index]
		}
		return
	}
	for j, index := range indices {
		out[j], from = in[from+int(index)*stride], from+next
	}
}

// Scatter is Gather the other way round, from a single value.
func Scatter(k elem.Kind, dst kernel.Plane, value []byte, indices []int64, stride, cols int) {
	switch k.Size() {
	case 8:
		scatter(dst, mem.Cast[uint64](value)[0], indices, stride, cols)
	case 4:
		scatter(dst, mem.Cast[uint32](value)[0], indices, stride, cols)
	default:
		scatter(dst, mem.Cast[uint16](value)[0], indices, stride, cols)
	}
}

func scatter[T kernel.Raw](dst kernel.Plane, value T, indices []int64, stride, cols int) {
	out := mem.Cast[T](dst.Data)
	for row := dst.At; len(indices) > 0; row, indices = row+dst.Row, indices[cols:] {
		for j, index := range indices[:cols] {
			out[row+j*dst.Col+int(index)*stride] = value
		}
	}
}

// Deal is Gather the other way round. It goes through src in order, so of equal places the last wins.
func Deal(k elem.Kind, dst kernel.Plane, src []byte, indices []int64, stride, cols int) {
	switch k.Size() {
	case 8:
		deal(dst, mem.Cast[uint64](src), indices, stride, cols)
	case 4:
		deal(dst, mem.Cast[uint32](src), indices, stride, cols)
	default:
		deal(dst, mem.Cast[uint16](src), indices, stride, cols)
	}
}

func deal[T kernel.Raw](dst kernel.Plane, in []T, indices []int64, stride, cols int) {
	out := mem.Cast[T](dst.Data)
	for row := dst.At; len(indices) > 0; row, in, indices = row+dst.Row, in[cols:], indices[cols:] {
		values, to := in[:cols], row
		for j, index := range indices[:cols] {
			out[to+int(index)*stride], to = values[j], to+dst.Col
		}
	}
}
