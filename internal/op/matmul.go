package op

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// MatMul is NumPy's matmul.
var MatMul = Multiplication{Info{"MatMul", elem.Numbers}}

// A Multiplication takes the last two axes for matrices, and broadcasts the others.
type Multiplication struct{ Info }

// A Product is the shapes of a matrix product, with rank 1 promoted to a row
// on the left and a column on the right.
type Product struct {
	A, B  layout.Layout
	Full  []int // the batch axes, rows and columns
	Shape []int // Full without the axes that promotion added
}

// Check returns the shapes of the product of a and b.
func (d *Multiplication) Check(c *layout.Check, k elem.Kind, a, b layout.Layout) Product {
	d.Info.Check(c, k)
	if len(a.Shape) == 0 || len(b.Shape) == 0 {
		c.Fail(errs.ErrShape, "shapes %v and %v do not multiply: rank 0 is not a matrix", a.Shape, b.Shape)
		return Product{}
	}
	p := Product{A: a, B: b}
	kept := make([]int, 0, 2)
	if len(a.Shape) == 1 {
		p.A = a.Along(1, 2)
	} else {
		kept = append(kept, a.Shape[len(a.Shape)-2])
	}
	if len(b.Shape) == 1 {
		p.B = b.Along(0, 2)
	} else {
		kept = append(kept, b.Shape[len(b.Shape)-1])
	}
	i, j := len(p.A.Shape)-2, len(p.B.Shape)-2
	if p.A.Shape[i+1] != p.B.Shape[j] {
		c.Fail(errs.ErrShape, "shapes %v and %v do not multiply: inner lengths are %d and %d", a.Shape, b.Shape, p.A.Shape[i+1], p.B.Shape[j])
	}
	batch, ok := layout.Stretch(p.A.Shape[:i], p.B.Shape[:j])
	if !ok {
		c.Fail(errs.ErrShape, "shapes %v and %v do not multiply: their batch axes do not broadcast", a.Shape, b.Shape)
	}
	p.Full = slices.Concat(batch, []int{p.A.Shape[i], p.B.Shape[j+1]})
	p.Shape = p.Full
	if len(kept) < 2 {
		p.Shape = slices.Concat(batch, kept)
	}
	return p
}
