// Cumsum is ../gonum with one call of the library.
package main

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/scan"
)

func main() { fmt.Println(scan.CumSum(nil, mat.NewDense(2, 2, []float64{1, 2, 3, 4}), 0)) }
