package mat_test

import (
	"errors"
	"fmt"
	"math"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/mat"
)

func ExampleDense_Slice() {
	a := mat.Must(mat.Must(mat.Arange[int32](12)).Reshape(3, 4))
	middle := mat.Must(a.Slice(1, 1, 3))
	mat.Must(mat.Copy(middle, mat.Scalar[int32](-1))) // a view writes through
	fmt.Println(a)
	// Output:
	// [[ 0 -1 -1  3]
	//  [ 4 -1 -1  7]
	//  [ 8 -1 -1 11]]
}

// A reduction keeps its axis, so its result broadcasts back.
func ExampleMax() {
	a := mat.Must(mat.FromRows([][]float64{{1, 2, 4}, {10, 5, 1}}))
	fmt.Printf("%.2f\n", mat.Must(mat.DivElem(nil, a, mat.Must(mat.Max(nil, a, 1)))))
	// Output:
	// [[0.25 0.50 1.00]
	//  [1.00 0.50 0.10]]
}

func ExampleTakeAlong() {
	a := mat.Must(mat.FromRows([][]float64{{3, math.NaN(), 1}, {0, 7, 2}}))
	where := mat.Must(mat.NaNArgMin(nil, a, 1))
	fmt.Println(mat.Must(where.Squeeze()), mat.Must(mat.Must(mat.TakeAlong(nil, a, 1, where)).Squeeze()))
	// Output: [2 0] [1 0]
}

func ExampleStack() {
	rows := []*mat.Dense[int64]{mat.Vector([]int64{1, 2, 3}), mat.Vector([]int64{4, 5, 6})}
	fmt.Println(mat.Must(mat.Stack(nil, 1, mat.Matrices(rows)...)))
	// Output:
	// [[1 4]
	//  [2 5]
	//  [3 6]]
}

func ExampleOneHot() {
	fmt.Println(mat.Must(mat.OneHot[float32](nil, mat.Vector([]int32{2, 0}), 3)))
	// Output:
	// [[0 0 1]
	//  [1 0 0]]
}

func Example_errors() {
	_, err := mat.Add(nil, mat.Must(mat.Zeros[float32](3, 4)), mat.Must(mat.Zeros[float32](5)))
	fmt.Println(err, errors.Is(err, mat.ErrShape))
	// Output: mat.Add: shapes [3 4] and [5] do not broadcast true
}

// Standardise the columns of a gonum matrix that has gaps.
func ExampleNaNMean() {
	a := gonum.NewDense(3, 2, []float64{1, 10, 2, math.NaN(), 6, 30})
	centred := mat.Must(mat.Sub(nil, a, mat.Must(mat.NaNMean(nil, a, 0))))
	variance := mat.Must(mat.NaNMean(nil, mat.Must(mat.MulElem(nil, centred, centred)), 0))
	fmt.Printf("%.2f\n", mat.Must(mat.DivElem(centred, centred, mat.Must(mat.Sqrt(nil, variance)))))
	// Output:
	// [[-0.93 -1.00]
	//  [-0.46   NaN]
	//  [ 1.39  1.00]]
}
