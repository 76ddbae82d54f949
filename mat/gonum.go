package mat

import (
	"fmt"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// T returns, for gonum, the transpose of the matrix that Dims describes. It is
// a live, read-only view with float64 elements; [Dense.Transpose] keeps the
// element type.
func (d *Dense[E]) T() gonum.Matrix {
	if floats, ok := any(d).(*Dense[float64]); ok {
		return transposed[E]{gonum.Transpose{Matrix: floats}, d}
	}
	return transposed[E]{gonum.Transpose{Matrix: widened[E]{d}}, d}
}

// transposed is gonum's Transpose of an array, which prints as arrays do.
type transposed[E Element] struct {
	gonum.Transpose
	original *Dense[E]
}

func (t transposed[E]) Format(f fmt.State, verb rune) {
	rows, cols := t.original.Dims()
	numbers := layout.RowMajor([]int{rows, cols}).Reversed()
	printElements(f, verb, &numbers, func(k int) E { return t.original.At(k/cols, k%cols) })
}

// widened shows an array to gonum.
type widened[E Element] struct{ *Dense[E] }

func (w widened[E]) At(i, j int) float64 {
	return elem.Load(elem.KindOf[E](), mem.Cast[byte](w.storage()), w.arrangement().At(i, j)).Float64()
}
