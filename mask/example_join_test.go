package mask_test

import (
	"fmt"

	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

func ExampleJoin() {
	fmt.Println(mat.Must(mask.Join(nil, 1, mat.Must(mask.Ones(2, 1)), mat.Must(mask.Zeros(2, 2)))).Bools())
	// Output: [true false false true false false]
}
