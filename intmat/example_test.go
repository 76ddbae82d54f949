package intmat_test

import (
	"fmt"

	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mat"
)

func ExampleFloorDiv() {
	minutes, hour := intmat.FromInts([]int{-70, 0, 135}), intmat.Scalar[int64](60)
	fmt.Println(mat.Must(intmat.FloorDiv(nil, minutes, hour)))
	fmt.Println(mat.Must(intmat.Remainder(nil, minutes, hour)))
	// Output:
	// [-2  0  2]
	// [50  0 15]
}

// The square of an adjacency matrix counts the paths of two steps.
func ExampleMatMul() {
	edges := mat.Must(intmat.FromRows([][]int32{{0, 1, 1}, {1, 0, 1}, {0, 1, 0}}))
	fmt.Println(mat.Must(intmat.MatMul(nil, edges, edges)))
	// Output:
	// [[1 1 1]
	//  [0 2 1]
	//  [1 0 1]]
}
