//go:build !linux

package testkit

// Guarded returns n zeros. Only on Linux do they lie against a guard page.
func Guarded[T any](_ Case, n int) []T { return make([]T, n) }
