// Command gen writes the AVX2 and AVX-512 kernels. Run it with "make generate",
// or with the names of some kernel packages as arguments.
//
// A kernel is a loop (maps.go, across.go, prefixscan.go and others) around a
// body. A body is written in the vector operations of unit, and serves every
// element type and instruction set; a few branch on those to use an instruction
// that only one has.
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
		"norm":       normKernels,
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
