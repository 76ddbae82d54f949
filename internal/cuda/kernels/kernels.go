// Package kernels holds the CUDA kernels: a .cu file for each family, and
// beside it the PTX that is generated from it, compressed.
package kernels

import (
	"compress/gzip"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:embed *.ptx.gz
var files embed.FS

const extension = ".ptx.gz"

// A Kernel is one entry of a family's PTX.
type Kernel struct {
	Threads int // in a block

	// What scans and folds say of themselves, by TRAIT; 0 in other kernels.
	StateBytes int // of what they keep for a lane
	RunSteps   int // that a thread takes of a scan's tile

	name, common, entry string
}

// Entry returns the kernel's name.
func (k *Kernel) Entry() string { return k.name }

// PTX returns a module that has this kernel alone, so that the driver compiles no other.
func (k *Kernel) PTX() string { return k.common + k.entry }

// families reads a family when it is first asked for.
var families = sync.OnceValue(func() map[string]func() (map[string]*Kernel, error) {
	all := map[string]func() (map[string]*Kernel, error){}
	names, _ := fs.Glob(files, "*"+extension)
	for _, name := range names {
		all[strings.TrimSuffix(name, extension)] = sync.OnceValues(func() (map[string]*Kernel, error) { return read(name) })
	}
	return all
})

// Families returns the names of the families.
func Families() []string { return slices.Sorted(maps.Keys(families())) }

// Of returns the kernels of a family by their names. The caller does not change them.
func Of(family string) (map[string]*Kernel, error) {
	if kernels := families()[family]; kernels != nil {
		return kernels()
	}
	return nil, fmt.Errorf("there is no family of kernels called %s", family)
}

// Find returns a kernel of a family.
func Find(family, name string) (*Kernel, error) {
	kernels, err := Of(family)
	if err == nil && kernels[name] == nil {
		err = fmt.Errorf("the family %s has no kernel %s", family, name)
	}
	return kernels[name], err
}

func read(name string) (map[string]*Kernel, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(unpacked)
	return split(string(text)), err
}

// split relies on the order in which nvcc writes: declarations, entries, and then the functions that they call.
func split(text string) map[string]*Kernel {
	const opening = "\n.visible .entry "
	entries := strings.Split(text, opening)
	common, last := entries[0], &entries[len(entries)-1]
	if functions := strings.Index(*last, "\n.func "); functions >= 0 {
		common, *last = common+(*last)[functions:], (*last)[:functions]
	}
	common += opening

	kernels := map[string]*Kernel{}
	for _, entry := range entries[1:] {
		name, _, _ := strings.Cut(entry, "(")
		kernels[name] = &Kernel{
			Threads:    numberAfter(entry, "\n.maxntid "),
			StateBytes: numberAfter(entry, "// trait stateBytes "), RunSteps: numberAfter(entry, "// trait runSteps "),
			name: name, common: common, entry: entry,
		}
	}
	return kernels
}

// numberAfter returns 0 if the label is missing.
func numberAfter(text, label string) (n int) {
	if _, rest, found := strings.Cut(text, label); found {
		_, _ = fmt.Sscanf(rest, "%d", &n)
	}
	return n
}
