// Gonum is the program whose size is set beside that of ../cumsum.
package main

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

func main() { fmt.Println(mat.NewDense(2, 2, []float64{1, 2, 3, 4}).At(1, 1)) }
