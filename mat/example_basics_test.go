package mat_test

import (
	"fmt"
	"math"

	"github.com/cumulus/cumulus/mat"
)

// A large offset costs no digits.
func ExampleVar() {
	a := mat.Vector([]float64{1e12 + 4, 1e12 + 7, 1e12 + 13, 1e12 + 16})
	fmt.Println(mat.Must(mat.Var(nil, a)).Data(), mat.Must(mat.PopVar(nil, a)).Data())
	// Output: [30] [22.5]
}

// Each column in units of its own deviation, with 0 for what is missing.
func ExampleNaNStd() {
	a := mat.Must(mat.FromRows([][]float64{{1, 10}, {2, math.NaN()}, {3, 30}, {math.NaN(), 20}}))
	z := mat.Must(mat.Sub(nil, a, mat.Must(mat.NaNMean(nil, a, 0))))
	mat.Must(mat.DivElem(z, z, mat.Must(mat.NaNStd(nil, a, 0))))
	fmt.Println(mat.Must(mat.FillNaN(z, z, 0)).Data())
	// Output: [-1 -1 0 0 1 1 0 0]
}

func ExampleLog1p() {
	fmt.Printf("%.6g\n", mat.Must(mat.Log1p(nil, mat.Vector([]float64{1e-20, 0.05, -1}))).Data())
	// Output: [1e-20 0.0487902 -Inf]
}

func ExampleMap() {
	prices := mat.Vector([]float64{1.99, 0.5})
	fmt.Println(mat.Must(mat.Map(nil, prices, func(x float64) int64 { return int64(math.Round(100 * x)) })).Data())
	// Output: [199 50]
}

func ExamplePad() {
	a := mat.Vector([]int32{1, 2, 3})
	for _, mode := range []mat.PadMode{mat.PadEdge, mat.PadReflect, mat.PadWrap} {
		fmt.Println(mat.Must(mat.Pad(nil, a, 0, 2, 4, mode)).Data())
	}
	fmt.Println(mat.Must(mat.PadScalar(nil, a, 0, 2, 4, 0)).Data())
	// Output:
	// [1 1 1 2 3 3 3 3 3]
	// [3 2 1 2 3 2 1 2 3]
	// [2 3 1 2 3 1 2 3 1]
	// [0 0 1 2 3 0 0 0 0]
}

func ExampleFlip() {
	a := mat.Must(mat.Linspace[float64](0, 1, 5))
	fmt.Println(mat.Must(mat.Flip(nil, a)).Data(), mat.Must(mat.Roll(nil, a, 0, 2)).Data())
	// Output: [1 0.75 0.5 0.25 0] [0.75 1 0 0.25 0.5]
}

func ExampleTriu() {
	a := mat.Must(mat.FromRows([][]int64{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}))
	fmt.Println(mat.Must(mat.Triu(nil, a, 1)).Data())
	// Output: [0 2 3 0 0 6 0 0 0]
}

// A row of a table for each token of two sentences.
func ExampleTake() {
	table := mat.Must(mat.Eye[float32](3))
	rows := mat.Must(mat.Take(nil, table, 0, mat.Must(mat.FromRows([][]int32{{2, 0}, {1, 1}}))))
	fmt.Println(rows.Shape(), rows.Data())
	// Output: [2 2 3] [0 0 1 1 0 0 0 1 0 0 1 0]
}

// Each row without its largest element.
func ExamplePutAlong() {
	a := mat.Must(mat.FromRows([][]float64{{1, 9, 3}, {8, 5, 6}}))
	fmt.Println(mat.Must(mat.PutAlong(a, a, 1, mat.Must(mat.ArgMax(nil, a, 1)), mat.Scalar(0.0))).Data())
	// Output: [1 0 3 0 5 6]
}

// A view shares its storage, so this adds to the matrix's diagonal.
func ExampleDense_Diagonal() {
	a := mat.Must(mat.FromRows([][]float64{{1, 2}, {3, 4}}))
	diagonal := mat.Must(a.Diagonal())
	mat.Must(mat.AddScalar(diagonal, diagonal, 10))
	fmt.Println(a.Data())
	// Output: [11 2 3 14]
}

// Every other element of the last row.
func ExampleDense_Step() {
	a := mat.Must(mat.Must(mat.Arange[int32](10)).Reshape(2, 5))
	fmt.Println(mat.Must(mat.Must(a.Pick(0, 1)).Step(0, 2)).Data())
	// Output: [5 7 9]
}
