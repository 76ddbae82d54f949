package gemm

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// Thin adds the product of a and b, where they lie, to the packed matrix c. It
// is for matrices too small or thin to fill a Kernel's block.
var Thin = [elem.Kinds]func(c []byte, a, b kernel.Plane, rows, cols, depth int){
	elem.Float64: thin[float64], elem.Float32: thin[float32], elem.Int32: thin[int32], elem.Int64: thin[int64],
}

// dots store the dot product of some of the n elements, and return how many.
var dots [elem.Kinds][isa.Levels]func(sum, a, b []byte, n int) int

// A vector dot product pays from shortestDot on. LongestDot bounds an assembly call.
const shortestDot, longestDot = 16, 1 << 16

func thin[T elem.Native](c []byte, a, b kernel.Plane, rows, cols, depth int) {
	out := kernel.Plane{Row: cols, Col: 1}
	if rows > cols {
		out, a, b, rows, cols = out.T(), b.T(), a.T(), cols, rows
	}
	sums, left, right := mem.Cast[T](c), mem.Cast[T](a.Data), mem.Cast[T](b.Data)
	dot := dots[elem.KindOf[T]()][isa.Active]
	for i := range rows {
		row, to := a.At+i*a.Row, i*out.Row
		if dot != nil && a.Col == 1 && b.Row == 1 && depth >= shortestDot {
			for j := range cols {
				addDot(dot, sums[to+j*out.Col:][:1], left[row:][:depth], right[b.At+j*b.Col:][:depth])
			}
			continue
		}
		for k := range depth {
			addScaled(sums[to:], out.Col, right[b.At+k*b.Row:], b.Col, left[row+k*a.Col], cols)
		}
	}
}

func addDot[T elem.Native](dot func(sum, a, b []byte, n int) int, sum, a, b []T) {
	total := sum[0]
	for len(a) >= shortestDot {
		done := dot(mem.Cast[byte](sum), mem.Cast[byte](a), mem.Cast[byte](b), min(len(a), longestDot))
		total, a, b = total+sum[0], a[done:], b[done:]
	}
	for k, x := range a {
		total += x * b[k]
	}
	sum[0] = total
}

func addScaled[T elem.Native](sums []T, sumStep int, row []T, rowStep int, scale T, n int) {
	if sumStep == 1 && rowStep == 1 {
		for j, x := range row[:n] {
			sums[j] += scale * x
		}
		return
	}
	for j := range n {
		sums[j*sumStep] += scale * row[j*rowStep]
	}
}
