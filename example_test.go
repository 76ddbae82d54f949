package cumulus_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

func Example() {
	prices := mat.NewDense(4, 2, []float64{10, 5, 12, 4, 9, 3, 13, 6})

	peak, err := scan.CumMax(nil, prices, 0) // down the columns; prices is not copied
	if err != nil {
		log.Fatal(err)
	}
	below := xmat.Must(mask.Less(nil, prices, peak))
	days := xmat.Must(scan.CumCount(nil, below, 0))

	fmt.Println(mat.Formatted(peak)) // a float64 array is a gonum Matrix
	fmt.Println(days)
	// Output:
	// ⎡10   5⎤
	// ⎢12   5⎥
	// ⎢12   5⎥
	// ⎣13   6⎦
	// [[0 0]
	//  [0 1]
	//  [1 2]
	//  [1 2]]
}

// An integral image holds the sum of all pixels above and to the left. Any box
// then costs four look-ups, and slices do that for every box at once.
func Example_integralImage() {
	image := xmat.Must(intmat.FromRows([][]int32{
		{1, 2, 3, 4},
		{5, 6, 7, 8},
		{9, 8, 7, 6},
	}))
	const rows, cols, side = 3, 4, 2
	window := func(a *intmat.Dense[int32], i, j, height, width int) *intmat.Dense[int32] {
		return xmat.Must(xmat.Must(a.Slice(0, i, i+height)).Slice(1, j, j+width))
	}

	table := xmat.Must(intmat.Zeros[int32](rows+1, cols+1)) // with a border of zeros
	inner := window(table, 1, 1, rows, cols)
	xmat.Must(scan.CumSum(inner, image, 0))
	xmat.Must(scan.CumSum(inner, inner, 1))

	corner := func(i, j int) *intmat.Dense[int32] { return window(table, i, j, rows-side+1, cols-side+1) }
	boxes := xmat.Must(intmat.Add(nil, corner(side, side), corner(0, 0)))
	xmat.Must(intmat.Sub(boxes, boxes, corner(0, side)))
	xmat.Must(intmat.Sub(boxes, boxes, corner(side, 0)))
	fmt.Println(boxes)
	// Output:
	// [[14 18 22]
	//  [28 28 28]]
}

// Counts that gonum holds as float64 stay exact past 2^53 as int64, and
// CastExact tells when they no longer fit on the way back.
func Example_roundTrip() {
	counts := xmat.Must(convert.CastExact[int64](nil, mat.NewDense(1, 3, []float64{1 << 53, 1, 1})))
	totals := xmat.Must(scan.CumSum(nil, counts, 1))
	fmt.Println(totals)

	_, err := convert.CastExact[float64](nil, totals)
	fmt.Println(err)

	back := xmat.Must(convert.ToGonum(xmat.Must(intmat.Remainder(nil, totals, intmat.Scalar[int64](1000)))))
	fmt.Println(mat.Formatted(back))
	// Output:
	// [[9007199254740992 9007199254740993 9007199254740994]]
	// convert.CastExact: float64 cannot hold 9007199254740993, the element at [0 1]
	// [992  993  994]
}
