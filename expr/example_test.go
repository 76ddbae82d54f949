package expr_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/mat"
	gonum "gonum.org/v1/gonum/mat"
)

func Example() {
	drawdown := func(prices expr.Array[float64]) expr.Array[float64] {
		return prices.DivElem(prices.CumMax(0)).AddScalar(-1).Min(0)
	}
	prices := gonum.NewDense(4, 2, []float64{100, 50, 80, 60, 120, 30, 90, 45})

	worst, err := drawdown(expr.Of(prices)).Eval(context.Background())
	fmt.Println(worst, err)
	// Output: [[-0.25  -0.5]] <nil>
}

func ExampleCPU_Eval() {
	ctx, prices := context.Background(), expr.Of(mat.Vector([]float64{10, 12, 11, 9, 13}))

	peaks := prices.CumMax(0)
	below := prices.Less(peaks)
	var days *mat.Dense[int64]
	var loss *mat.Dense[float64]
	err := expr.CPU{}.Eval(ctx,
		below.CumCount(0, expr.Restart(below.Not())).To(&days),
		peaks.Sub(prices).Max().To(&loss),
	)
	fmt.Println(days, loss, err)
	// Output: [0 0 1 2 0] [3] <nil>
}

func ExampleStream() {
	ctx := context.Background()

	live := expr.NewStream(expr.CPU{})
	for _, today := range [][]float64{{10, 12}, {11}, {9, 13}} {
		prices := expr.Rows(mat.Vector(today))
		var means, highest *mat.Dense[float64]
		err := live.Eval(ctx, prices.RollingMean(0, 2).To(&means), prices.Max(0).To(&highest))
		fmt.Println(means, highest, err)
	}
	// Output:
	// [NaN  11] [12] <nil>
	// [11.5] [12] <nil>
	// [10 11] [13] <nil>
}

func ExampleExplain() {
	x := expr.Of(mat.Must(mat.Zeros[float64](1000, 50)))

	var norms *mat.Dense[float64]
	centred := x.Sub(x.Mean(0))
	fmt.Print(expr.Explain(centred.MulElem(centred).Sum(1).Sqrt().To(&norms)))
	// Output:
	// pass 1, in blocks of its 1000 rows: Mean
	//   keeps Mean float64[1 50]
	// pass 2, in blocks of its 1000 rows: Sub, MulElem, Sum, Sqrt
}

func ExampleArray_Err() {
	prices, weights := expr.Of(mat.Must(mat.Zeros[float64](3, 4))), expr.Of(mat.Vector([]float64{1, 2}))

	value := prices.MulElem(weights).Sum(1).CumMax(0)
	_, message, _ := strings.Cut(value.Err().Error(), ": ") // after the file and line
	fmt.Println(errors.Is(value.Err(), mat.ErrShape), message)
	// Output: true expr.MulElem: shapes [3 4] and [2] do not broadcast
}
