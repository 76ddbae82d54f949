// Package gemm holds the innermost kernels of the matrix product.
package gemm

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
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

// Thin adds the product of a and b, where they lie, to the packed matrix c. It
// is for matrices too small or thin to fill a Kernel's block.
var Thin = [elem.Kinds]func(c []byte, a, b kernel.Plane, rows, cols, depth int){
	elem.Float64: thin[float64], elem.Float32: thin[float32], elem.Int32: thin[int32], elem.Int64: thin[int64],
}

func thin[T elem.Native](c []byte, a, b kernel.Plane, rows, cols, depth int) {
	out, left, right := kernel.Plane{Row: cols, Col: 1}, mem.Cast[T](a.Data), mem.Cast[T](b.Data)
	if rows > cols {
		out, a, b, left, right, rows, cols = out.T(), b.T(), a.T(), right, left, cols, rows
	}
	sums := mem.Cast[T](c)
	for i := range rows {
		// The inner loop follows the storage of the larger operand.
		if b.Col < b.Row {
			for k := range depth {
				x, to, from := left[a.From(i, k).At], i*out.Row, b.From(k, 0).At
				for range cols {
					sums[to] += x * right[from]
					to, from = to+out.Col, from+b.Col
				}
			}
			continue
		}
		for j := range cols {
			var sum T
			for k, x, y := 0, a.From(i, 0).At, b.From(0, j).At; k < depth; k, x, y = k+1, x+a.Col, y+b.Row {
				sum += left[x] * right[y]
			}
			sums[out.From(i, j).At] += sum
		}
	}
}
