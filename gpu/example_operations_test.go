package gpu_test

import (
	"errors"
	"fmt"
	"math"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

func ExampleCumSum() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // reading the result has reported any fault

	a := mat.Must(gpu.Upload(d, mat.Must(mat.FromRows([][]float64{{1, 2, 3}, {4, math.NaN(), 6}}))))
	sums := mat.Must(gpu.CumSum(nil, a, 1, scan.SkipNaN(), scan.FromScalar(100)))
	fmt.Println(mat.Must(sums.Download(nil)).Data())
	// Output: [101 103 106 104 104 110]
}

// The deepest fall from a peak, and the days on which it began and ended.
func ExampleCumMaxIndex() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // reading the result has reported any fault

	prices := mat.Must(gpu.Upload(d, mat.Vector([]float64{80, 100, 90, 75, 120, 110})))
	peaks, peakDays, err := gpu.CumMaxIndex(nil, nil, prices, 0)
	if err != nil {
		panic(err)
	}
	kept := mat.Must(gpu.DivElem(nil, prices, peaks))
	end := mat.Must(gpu.ArgMin(nil, kept, 0))
	start := mat.Must(gpu.TakeAlong(nil, peakDays, 0, end))
	fmt.Println(mat.Must(mat.Must(gpu.Min(nil, kept)).Item()), mat.Must(start.Item()), mat.Must(end.Item()))
	// Output: 0.75 1 3
}

// How many days in a row it has been freezing.
func ExampleRestart() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // reading the result has reported any fault

	celsius := mat.Must(gpu.Upload(d, mat.Vector([]float32{-1, -4, 2, -3, -2, -6, 1})))
	frost := mat.Must(gpu.LessScalar(nil, celsius, 0))
	thaw := mat.Must(gpu.Not(nil, frost))
	streak := mat.Must(gpu.CumCount(nil, frost, 0, gpu.Restart(thaw)))
	fmt.Println(mat.Must(streak.Download(nil)).Data())
	// Output: [1 2 0 1 2 3 0]
}

// A series that arrives in pieces gives the values of one scan.
func ExampleFrom() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // reading the result has reported any fault

	total := mat.Must(gpu.Zeros[int64](d, 1))
	for _, piece := range [][]int64{{1, 2, 3}, {4, 5}} {
		sums := mat.Must(gpu.CumSum(nil, mat.Must(gpu.Upload(d, mat.Vector(piece))), 0, gpu.From(total)))
		total = mat.Must(sums.Slice(0, len(piece)-1, len(piece)))
		fmt.Println(mat.Must(sums.Download(nil)).Data())
	}
	// Output:
	// [1 3 6]
	// [10 15]
}

func ExampleSelect() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // reading the result has reported any fault

	a := mat.Must(gpu.Upload(d, mat.Vector([]float64{3, math.NaN(), 5, math.Inf(1)})))
	finite := mat.Must(gpu.IsFinite(nil, a))
	fmt.Println(mat.Must(mat.Must(gpu.Select(a, finite)).Download(nil)).Data())
	// Output: [3 5]
}

func ExampleFloorDiv() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // reading the result has reported any fault

	a := mat.Must(gpu.Upload(d, mat.Vector([]int32{7, -7, 0})))
	halved := mat.Must(gpu.FloorDiv(nil, a, mat.Must(gpu.Full[int32](d, 2))))
	fmt.Println(mat.Must(halved.Download(nil)).Data())

	_, err := gpu.FloorDiv(nil, halved, a)
	fmt.Println(errors.Is(err, mat.ErrDivideByZero), err)
	// Output:
	// [3 -4 0]
	// true gpu.FloorDiv: the divisor at [2] is 0
}

func ExampleCast() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // reading the result has reported any fault

	a := mat.Must(gpu.Upload(d, mat.Vector([]float64{2, -2.7, 1e12, math.NaN()})))
	fmt.Println(mat.Must(mat.Must(gpu.Cast[int32](nil, a)).Download(nil)).Data())

	_, err := gpu.CastExact[int32](nil, a)
	fmt.Println(err)
	// Output:
	// [2 -2 2147483647 0]
	// gpu.CastExact: int32 cannot hold -2.7, the element at [1]
}

// Sums by group, as the product of the values and their groups' indicators.
func ExampleMatMul() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // reading the result has reported any fault

	values := mat.Must(gpu.Upload(d, mat.Vector([]float32{1, 20, 3, 400})))
	groups := mat.Must(gpu.Upload(d, mat.Vector([]int32{0, 1, 0, 2})))
	sums := mat.Must(gpu.MatMul(nil, values, mat.Must(gpu.OneHot[float32](nil, groups, 3))))
	fmt.Println(mat.Must(sums.Download(nil)).Data())
	// Output: [4 20 400]
}
