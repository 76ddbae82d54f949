//go:build !nogpu && !cuda && (amd64 || arm64)

package cuda

import (
	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

const libraryName = "libcuda.so.1"

func openLibrary() (uintptr, error) {
	return purego.Dlopen(libraryName, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func goString(text *byte) string { return unix.BytePtrToString(text) }
