// Package gemm holds the innermost kernels of the matrix product.
package gemm

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Kernel adds a product to a Rows×Cols block c, whose rows are stride
// elements apart. It reads depth columns of a and as many rows of b, packed.
type Kernel struct {
	Rows, Cols int
	Run        func(c, a, b []byte, depth, stride int)
}

// Kernels has the kernel for each kind and instruction set.
var Kernels = [elem.Kinds][isa.Levels]Kernel{
	elem.Float64: {isa.Go: {2, 4, product[float64]}},
	elem.Float32: {isa.Go: {2, 4, product[float32]}},
	elem.Int32:   {isa.Go: {2, 4, product[int32]}},
	elem.Int64:   {isa.Go: {2, 4, product[int64]}},
}

func product[T elem.Native](c, a, b []byte, depth, stride int) {
	columns, rows := mem.Cast[[2]T](a)[:depth], mem.Cast[[4]T](b)[:depth]
	for i := range 2 {
		var s0, s1, s2, s3 T
		for k := range columns {
			x, row := columns[k][i], &rows[k]
			s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
		}
		out := (*[4]T)(mem.Cast[T](c)[i*stride:])
		*out = [4]T{out[0] + s0, out[1] + s1, out[2] + s2, out[3] + s3}
	}
}
