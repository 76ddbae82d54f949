package mask_test

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/mask"
	xmat "github.com/cumulus/cumulus/mat"
)

func ExampleFill() {
	a := mat.NewDense(2, 3, []float64{1, -2, 3, -4, 5, -6})
	negative := xmat.Must(mask.LessScalar(nil, a, 0))
	fmt.Printf("%d\n", negative)
	fmt.Println(xmat.Must(mask.Fill(nil, a, negative, 0)))
	fmt.Println(xmat.Must(mask.Select(a, negative)))
	// Output:
	// [[0 1 0]
	//  [1 0 1]]
	// [[1 0 3]
	//  [0 5 0]]
	// [-2 -4 -6]
}

// Keep the rows that have no gap.
func ExampleCompress() {
	a := mat.NewDense(3, 2, []float64{1, 2, 3, math.NaN(), 5, 6})
	complete := xmat.Must(mask.All(nil, xmat.Must(mask.IsFinite(nil, a)), 1))
	fmt.Println(xmat.Must(mask.Compress(a, complete, 0)))
	// Output:
	// [[1 2]
	//  [5 6]]
}

func ExampleNonzero() {
	m := xmat.Must(mask.New([]bool{false, true, false, true, false, true}, 2, 3))
	fmt.Println(xmat.Must(mask.Nonzero(m)))
	// Output:
	// [[0 1]
	//  [1 0]
	//  [1 2]]
}
