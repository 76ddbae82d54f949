package mat

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/layout"
)

// New returns the array of the given shape whose row-major storage is data,
// which it shares. No shape means rank 0, which has one element.
func New[T Element](data []T, shape ...int) (*Dense[T], error) {
	return host.New[Dense[T]]("mat", "New", data, shape)
}

// Vector returns the array of rank 1 that shares data.
func Vector[T Element](data []T) *Dense[T] {
	return array.Make[Dense[T]](slices.Clip(data), layout.RowMajor([]int{len(data)}))
}

// Scalar returns the array of rank 0 that holds v.
func Scalar[T Element](v T) *Dense[T] { return array.Make[Dense[T]]([]T{v}, layout.RowMajor(nil)) }

// FromRows returns a matrix with a copy of rows, which must all have one length.
func FromRows[T Element](rows [][]T) (*Dense[T], error) {
	return host.FromRows[Dense[T]]("mat", rows)
}

// Zeros returns an array of zeros.
func Zeros[T Element](shape ...int) (*Dense[T], error) {
	return host.Zeros[Dense[T]]("mat", "Zeros", shape)
}

// Full returns an array whose every element is v.
func Full[T Element, S Number](v S, shape ...int) (*Dense[T], error) {
	return host.Full[Dense[T]]("mat", elem.NumberOf(v), shape)
}

// Arange returns 0, 1, …, n-1, with rank 1. Floats are rounded; an integer
// type must hold n-1.
func Arange[T Element](n int) (*Dense[T], error) { return host.Arange[Dense[T]]("mat", n) }

// Linspace returns n evenly spaced numbers from start to stop, both included,
// with rank 1. They are computed in float64 and then rounded. One number is
// start.
func Linspace[T Float](start, stop float64, n int) (*Dense[T], error) {
	return host.Linspace[Dense[T]]("mat", start, stop, n)
}

// Eye returns the n×n identity matrix.
func Eye[T Element](n int) (*Dense[T], error) { return host.Eye[Dense[T]]("mat", n) }
