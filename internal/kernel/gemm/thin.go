package gemm

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// ShortestDot is the length from which a vector dot product pays.
const ShortestDot = 16

// Dots stores in each element (i, j) of c, or adds to it, the dot product of
// row i of a and row j of b. The columns of those two are neighbours.
var Dots = [elem.Kinds]func(c, a, b kernel.Plane, rows, cols, depth int, adds bool){
	elem.Float64: dotProducts[float64], elem.Float32: dotProducts[float32], elem.Int32: dotProducts[int32], elem.Int64: dotProducts[int64],
}

// A dotKernel stores the dot product of some of the n elements, and returns how many.
type dotKernel func(sum, a, b []byte, n int) int

func dotProducts[T elem.Native](c, a, b kernel.Plane, rows, cols, depth int, adds bool) {
	sums, left, right := mem.Cast[T](c.Data), mem.Cast[T](a.Data), mem.Cast[T](b.Data)
	for j := range cols {
		for i := range rows {
			sum := sums[c.From(i, j).At:]
			if !adds {
				sum[0] = 0
			}
			addDot(sum, left[a.At+i*a.Row:][:depth], right[b.At+j*b.Row:][:depth])
		}
	}
}

// addDot adds the dot product of xs and ys to sum[0].
func addDot[T elem.Native](sum, xs, ys []T) {
	var a, b, c, d T
	if vector := vectorDot[elem.KindOf[T]()][isa.Active]; vector != nil {
		a = sum[0]
		done := vector(mem.Cast[byte](sum[:1]), mem.Cast[byte](xs), mem.Cast[byte](ys), len(xs))
		xs, ys = xs[done:], ys[done:]
	}
	for ; len(xs) > 4 && len(ys) > 4; xs, ys = xs[4:], ys[4:] {
		a, b, c, d = a+xs[0]*ys[0], b+xs[1]*ys[1], c+xs[2]*ys[2], d+xs[3]*ys[3]
	}
	for k, x := range xs {
		a += x * ys[k]
	}
	sum[0] += (a + b) + (c + d)
}

// A Batch is some products of one size. Next has the distance from each C, A
// and B to the next.
type Batch struct {
	C, A, B                  kernel.Plane
	Next                     [3]int
	Count, Rows, Cols, Depth int
}

// Small sets each C to the product of its A and B. It is for matrices that are
// multiplied in less time than they are packed.
var Small = [elem.Kinds]func(Batch){
	elem.Float64: small[float64], elem.Float32: small[float32], elem.Int32: small[int32], elem.Int64: small[int64],
}

func small[T elem.Native](p Batch) {
	c, a, b := mem.Cast[T](p.C.Data), mem.Cast[T](p.A.Data), mem.Cast[T](p.B.Data)
	for i := range p.Rows {
		for j := range p.Cols {
			to, row, col := p.C.From(i, j).At, p.A.From(i, 0).At, p.B.From(0, j).At
			for n := range p.Count {
				c[to+n*p.Next[0]] = spacedDot(a, b, row+n*p.Next[1], col+n*p.Next[2], p.A.Col, p.B.Row, p.Depth)
			}
		}
	}
}

func spacedDot[T elem.Native](a, b []T, i, j, aStep, bStep, n int) (sum T) {
	for ; n > 0; n, i, j = n-1, i+aStep, j+bStep {
		sum += a[i] * b[j]
	}
	return sum
}
