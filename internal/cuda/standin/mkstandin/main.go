// Mkstandin builds the stand-in CUDA driver, and prints where it is.
package main

import (
	"fmt"
	"os"

	"github.com/cumulus/cumulus/internal/cuda/standin"
)

func main() {
	library, err := standin.Build()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mkstandin:", err)
		os.Exit(1)
	}
	fmt.Println(library)
}
