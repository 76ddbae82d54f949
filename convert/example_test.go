package convert_test

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/mask"
	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// Scan a gonum matrix in place.
func ExampleView() {
	a := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	xmat.Must(scan.CumSum(xmat.Must(convert.View(a)), a, 1))
	fmt.Println(mat.Formatted(a))
	// Output:
	// ⎡ 1   3   6⎤
	// ⎣ 4   9  15⎦
}

func ExampleCast() {
	fmt.Printf("%d\n", xmat.Must(convert.Cast[int32](nil, xmat.Vector([]float64{-1.9, math.NaN(), 1e10}))))
	// Output: [        -1          0 2147483647]
}

func ExampleMaskToGonum() {
	large := xmat.Must(mask.GreaterScalar(nil, mat.NewDense(1, 3, []float64{1, 5, 9}), 4))
	fmt.Println(mat.Formatted(xmat.Must(convert.MaskToGonum(large))))
	// Output: [0  1  1]
}
