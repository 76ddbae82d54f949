package scan_test

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/mask"
	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

func ExampleCumSum() {
	a := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	fmt.Println(xmat.Must(scan.CumSum(nil, a, 0)))
	fmt.Println(xmat.Must(scan.CumSum(nil, a, 1, scan.Reverse(), scan.Exclusive())))
	// Output:
	// [[1 2 3]
	//  [5 7 9]]
	// [[ 5  3  0]
	//  [11  6  0]]
}

func ExampleCumMaxIndex() {
	a := xmat.Vector([]float64{math.NaN(), 3, 1, math.NaN(), 3})
	peaks, where, err := scan.CumMaxIndex(nil, nil, a, 0, scan.SkipNaN())
	fmt.Println(peaks, where, err)
	// Output: [NaN   3   3   3   3] [-1  1  1  1  4] <nil>
}

func ExampleLogCumSumExp() {
	fmt.Printf("%.3f\n", xmat.Must(scan.LogCumSumExp(nil, xmat.Vector([]float64{1000, 1000, 0}), 0)))
	// Output: [1000.000 1000.693 1000.693]
}

// The length of each winning streak so far.
func ExampleRestart() {
	won := xmat.Must(mask.New([]bool{true, true, false, true, true, true}, 6))
	fmt.Println(xmat.Must(scan.CumCount(nil, won, 0, scan.Restart(xmat.Must(mask.Not(nil, won))))))
	// Output: [1 2 0 1 2 3]
}

// A balance that has an opening value.
func ExampleFrom() {
	opening := mat.NewDense(1, 2, []float64{100, 1000})
	fmt.Println(xmat.Must(scan.CumSum(nil, mat.NewDense(2, 2, []float64{1, 10, 2, 20}), 0, scan.From(opening))))
	// Output:
	// [[ 101 1010]
	//  [ 103 1030]]
}

// A series that arrives in pieces.
func ExampleResume() {
	var c scan.Carry
	for _, piece := range [][]float64{{3, 1}, {}, {4, 1, 5}} {
		fmt.Println(scan.CumMaxIndex(nil, nil, xmat.Vector(piece), 0, scan.Resume(&c)))
	}
	// Output:
	// [3 3] [0 0] <nil>
	// [] [] <nil>
	// [4 4 5] [2 2 4] <nil>
}
