//go:build !nogpu && !cuda && (amd64 || arm64)

package cuda

import "golang.org/x/sys/windows"

const libraryName = "nvcuda.dll"

func openLibrary() (uintptr, error) {
	library, err := windows.LoadLibraryEx(libraryName, 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

func goString(text *byte) string { return windows.BytePtrToString(text) }
