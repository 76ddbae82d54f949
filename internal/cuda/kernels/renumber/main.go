// Renumber copies PTX from its standard input to its standard output, with the same few register numbers for
// all short-lived values. Nvcc gives each value a number of its own, and those are half of the compressed text.
package main

import (
	"io"
	"log"
	"os"
)

func main() {
	ptx, err := io.ReadAll(os.Stdin)
	if err == nil {
		_, err = os.Stdout.WriteString(renumber(string(ptx)))
	}
	if err != nil {
		log.Fatal(err)
	}
}
