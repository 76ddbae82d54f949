// Command gen writes the AVX2 and AVX-512 kernels. Run it with "make generate",
// or with the names of some kernel packages as arguments.
//
// A kernel is a loop shape (maps.go, across.go, journey.go and others) around a body, and
// a body is written once, in the vector operations of unit, for every element
// type and instruction set.
package main

import (
	"log"
	"os"
	"path/filepath"
	"slices"
)

func main() {
	for pkg, write := range map[string]func(*file){
		"arith":      arithKernels,
		"cast":       castKernels,
		"elementary": elementaryKernels,
		"gemm":       gemmKernels,
		"lanes":      laneKernels,
		"logic":      logicKernels,
		"move":       moveKernels,
		"normal":     normalKernels,
		"random":     randomKernels,
	} {
		if only := os.Args[1:]; len(only) > 0 && !slices.Contains(only, pkg) {
			continue
		}
		f := newFile(pkg)
		write(f)
		if err := f.save(filepath.Join("..", pkg)); err != nil {
			log.Fatalf("%s: %v", pkg, err)
		}
	}
}
