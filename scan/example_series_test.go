package scan_test

import (
	"fmt"
	"math"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

func ExampleRollingMean() {
	prices := mat.Vector([]float64{10, 12, math.NaN(), 14, 18})
	fmt.Println(mat.Must(scan.RollingMean(nil, prices, 0, 2)))
	fmt.Println(mat.Must(scan.RollingMean(nil, prices, 0, 2, scan.SkipNaN(), scan.MinCount(1))))
	// Output:
	// [NaN  11 NaN NaN  16]
	// [10 11 12 14 16]
}

// A spike leaves no trace once it is out of the window.
func ExampleRollingSum() {
	sums := mat.Must(scan.RollingSum(nil, mat.Vector([]float64{1e34, 1e17, 1, 2, 3, 4}), 0, 2))
	fmt.Println(sums.Data()[3:])
	// Output: [3 5 7]
}

// The sales of the last minute, at each sale.
func ExampleTimes() {
	seconds, sales := mat.Vector([]int64{0, 10, 65, 70, 200}), mat.Vector([]int32{1, 2, 4, 8, 16})
	fmt.Println(mat.Must(scan.RollingSum(nil, sales, 0, 60, scan.Times(seconds))))
	// Output: [ 1  3  6 12 16]
}

func ExampleEWMean() {
	fmt.Println(mat.Must(scan.EWMean(nil, mat.Vector([]float64{8, 0, 0, 4}), 0, scan.Span(3), scan.Recursive())))
	// Output: [8 4 2 3]
}

// The discounted return of each step.
func ExampleRecur() {
	rewards := mat.Vector([]float64{1, 0, 8})
	fmt.Println(mat.Must(scan.Recur(nil, mat.Scalar(0.5), rewards, 0, scan.Reverse())))
	// Output: [3 4 8]
}

func ExampleFillForward() {
	prices := mat.Vector([]float64{4, math.NaN(), math.NaN(), 10})
	fmt.Println(mat.Must(scan.FillForward(nil, prices, 0, scan.Limit(1))))
	fmt.Println(mat.Must(scan.Interpolate(nil, prices, 0)))
	// Output:
	// [  4   4 NaN  10]
	// [ 4  6  8 10]
}

func ExamplePctChange() {
	fmt.Println(mat.Must(scan.PctChange(nil, mat.Vector([]float64{8, 10, 5}), 0, 1)))
	// Output: [ NaN 0.25 -0.5]
}
