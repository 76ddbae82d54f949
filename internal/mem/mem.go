// Package mem reinterprets slices. The loop drivers see all storage as bytes,
// so that they need no type parameters and every offset is bounds-checked.
package mem

import "unsafe"

// Cast returns the memory of s as elements of type To. Neither type may hold
// pointers, and s must be aligned for To.
func Cast[To, From any](s []From) []To {
	var (
		from From
		to   To
	)
	n := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}

// Fours has the first element of each run of four neighbours in a slice.
type Fours[T any] struct{ firsts []T }

// FoursOf returns the runs in s.
func FoursOf[T any](s []T) Fours[T] { return Fours[T]{s[:max(0, len(s)-3)]} }

// At returns the run from element i on. It checks the bounds once, where slicing does twice.
func (f Fours[T]) At(i int) *[4]T { return (*[4]T)(unsafe.Pointer(&f.firsts[i])) }

// Address returns where s starts, for overlap and alignment tests.
func Address(s []byte) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(s)))
}
