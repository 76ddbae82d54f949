// Command gen writes the AVX2, AVX-512 and NEON kernels. Run it with "make
// generate", or with the names of some kernel packages as arguments.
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
	"strings"
)

// A kernelPackage is a package of kernels, and the architectures that it has assembly for.
type kernelPackage struct {
	name          string
	write         func(*file)
	architectures []architecture
}

func main() {
	both := []architecture{amd64, arm64}
	for _, p := range []kernelPackage{
		{"arith", arithKernels, both},
		{"cast", castKernels, both},
		{"chain", chainKernels, both},
		{"elementary", elementaryKernels, both},
		{"gemm", gemmKernels, both},
		{"lanes", laneKernels, both},
		{"logic", logicKernels, both},
		{"move", moveKernels, both[:1]},
		{"norm", normKernels, both},
		{"random", randomKernels, both},
		{"sorting", sortingKernels, both[:1]},
		{"bins", binKernels, both},
		{"window", windowKernels, both},
	} {
		if only := os.Args[1:]; len(only) > 0 && !slices.Contains(only, p.name) {
			continue
		}
		if err := p.save(filepath.Join("..", p.name)); err != nil {
			log.Fatalf("%s: %v", p.name, err)
		}
	}
}

// save writes the assembly and the tables for each architecture, and empty tables for all others.
func (p kernelPackage) save(dir string) error {
	var tables []table // the first architecture has them all
	var names []string
	for _, a := range p.architectures {
		f := newFile(p.name, a.levels)
		p.write(f)
		if tables == nil {
			tables = f.tables
		}
		if err := f.save(filepath.Join(dir, "vector_"+a.name), tables); err != nil {
			return err
		}
		names = append(names, "!"+a.name)
	}
	return saveGo(filepath.Join(dir, "vector_other.go"), p.name, strings.Join(names, " && ")+" || noasm", declarations(tables, nil))
}
