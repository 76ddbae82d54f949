// Package gemm holds the innermost kernels of the matrix product.
package gemm

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/mem"
)

// MaxDepth keeps a panel of b within the size of the first-level cache.
const MaxDepth = 256

// A Kernel multiplies rows×depth elements of a by depth×cols of b, and stores
// the product in c or adds it. It is fastest on a multiple of Rows, and takes
// only multiples of Cols. The panel of b that starts at column j starts at
// element j*bCol. Rows are cRow, aRow and bRow elements apart.
type Kernel struct {
	Rows, Cols int
	Run        func(c, a, b []byte, rows, cols, depth, cRow, aRow, bRow, bCol int, adds bool)
}

// ManyRows returns the fastest kernel for kind k on an instruction set.
func ManyRows(k elem.Kind, level isa.Level) Kernel {
	if vectorManyRows[k][level].Run == nil {
		return Kernel{2, plainCols, plain[k]}
	}
	return vectorManyRows[k][level]
}

// OneRow is ManyRows for a kernel that takes one row at a time.
func OneRow(k elem.Kind, level isa.Level) Kernel {
	if vectorOneRow[k][level].Run == nil {
		return Kernel{1, plainCols, plain[k]}
	}
	return vectorOneRow[k][level]
}

var plain = [elem.Kinds]func(c, a, b []byte, rows, cols, depth, cRow, aRow, bRow, bCol int, adds bool){
	elem.Float64: product[float64], elem.Float32: product[float32], elem.Int32: product[int32], elem.Int64: product[int64],
}

func product[T elem.Native](c, a, b []byte, rows, cols, depth, cRow, aRow, bRow, bCol int, adds bool) {
	sums, left, right := mem.Cast[T](c), mem.Cast[T](a), mem.Cast[T](b)
	for j := 0; j < cols; j += plainCols {
		for i := range rows {
			rowTimesPanel((*[plainCols]T)(sums[i*cRow+j:]), left[i*aRow:][:depth], right[j*bCol:], bRow, adds)
		}
	}
}

const plainCols = 4

func rowTimesPanel[T elem.Native](out *[plainCols]T, xs, panel []T, panelRow int, adds bool) {
	var s0, s1, s2, s3 T
	rows, at := mem.FoursOf(panel), 0
	for _, x := range xs {
		row := rows.At(at)
		at += panelRow
		s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
	}
	if adds {
		s0, s1, s2, s3 = out[0]+s0, out[1]+s1, out[2]+s2, out[3]+s3
	}
	*out = [plainCols]T{s0, s1, s2, s3}
}
