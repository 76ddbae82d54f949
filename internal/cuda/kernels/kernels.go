// Package kernels holds the CUDA kernels: a .cu file for each family, and
// beside it the PTX that is generated from it.
package kernels

import "embed"

//go:embed *.ptx
var files embed.FS

// PTX returns the code of a family, or "" if there is no such family.
func PTX(family string) string {
	code, err := files.ReadFile(family + ".ptx")
	if err != nil {
		return ""
	}
	return string(code)
}
