package random_test

import (
	"fmt"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

func ExampleUniform() {
	fmt.Println(mat.Must(random.Uniform[float64](nil, random.New(42), 2)).Data())
	// Output: [0.593870170909453 0.7850700722375236]
}

// Two random walks of four steps.
func ExampleNormal() {
	steps := mat.Must(random.Normal[float32](nil, random.New(42), 2, 4))
	fmt.Printf("%.2f\n", mat.Must(scan.CumSum(nil, steps, 1)).Data())
	// Output: [0.29 -1.02 -1.85 -2.27 1.31 1.61 1.08 -0.31]
}

// A copy of a Source repeats its draws.
func ExampleIntegers() {
	src := random.New(7)
	saved := *src
	dice := mat.Must(random.Integers[int32](nil, src, 1, 7, 6))
	fmt.Println(dice.Data())
	fmt.Println(mat.Must(random.Integers(dice, src, 1, 7)).Data())
	fmt.Println(mat.Must(random.Integers(dice, &saved, 1, 7)).Data())
	// Output:
	// [3 2 4 5 1 5]
	// [4 5 4 6 6 3]
	// [3 2 4 5 1 5]
}
