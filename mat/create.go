package mat

import (
	"slices"

	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
)

// New returns the array of the given shape whose row-major storage is data,
// which it shares. No shape means rank 0, which has one element.
func New[T Element](data []T, shape ...int) (*Dense[T], error) {
	return apply.New[Dense[T]]("mat.New", data, shape)
}

// Vector returns the array of rank 1 that shares data.
func Vector[T Element](data []T) *Dense[T] {
	return strided.Make[Dense[T]](slices.Clip(data), layout.RowMajor([]int{len(data)}))
}

// Scalar returns the array of rank 0 that holds v.
func Scalar[T Element](v T) *Dense[T] { return strided.Make[Dense[T]]([]T{v}, layout.RowMajor(nil)) }

// FromRows returns a matrix with a copy of rows, which must all have one length.
func FromRows[T Element](rows [][]T) (*Dense[T], error) {
	return apply.FromRows[Dense[T]]("mat.FromRows", rows)
}

// Zeros returns an array of zeros.
func Zeros[T Element](shape ...int) (*Dense[T], error) {
	return apply.Zeros[Dense[T]]("mat.Zeros", shape)
}

// Full returns an array whose every element is v.
func Full[T Element, S Number](v S, shape ...int) (*Dense[T], error) {
	return apply.Full[Dense[T]]("mat.Full", elem.NumberOf(v), shape)
}

// Arange returns 0, 1, …, n-1, with rank 1. Floats are rounded; an integer
// type must hold n-1.
func Arange[T Element](n int) (*Dense[T], error) { return apply.Arange[Dense[T]]("mat.Arange", n) }
