package intmat

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/mat"
)

// Dense is [mat.Dense] with integer elements.
type Dense[T mat.Int] = mat.Dense[T]

// New returns the array of the given shape whose row-major storage is data,
// which it shares. No shape means rank 0, which has one element.
func New[T mat.Int](data []T, shape ...int) (*Dense[T], error) {
	return host.New[Dense[T]]("intmat", "New", data, shape)
}

// Vector returns the array of rank 1 that shares data.
func Vector[T mat.Int](data []T) *Dense[T] { return mat.Vector(data) }

// Scalar returns the array of rank 0 that holds v.
func Scalar[T mat.Int](v T) *Dense[T] { return mat.Scalar(v) }

// FromRows returns a matrix with a copy of rows, which must all have one length.
func FromRows[T mat.Int](rows [][]T) (*Dense[T], error) {
	return host.FromRows[Dense[T]]("intmat", rows)
}

// FromInts returns a copy of data, with rank 1.
func FromInts(data []int) *Dense[int64] {
	wide := make([]int64, len(data))
	for i, v := range data {
		wide[i] = int64(v)
	}
	return Vector(wide)
}

// Zeros returns an array of zeros.
func Zeros[T mat.Int](shape ...int) (*Dense[T], error) {
	return host.Zeros[Dense[T]]("intmat", "Zeros", shape)
}

// Full returns an array whose every element is v. A v that T cannot hold is
// [mat.ErrRange].
func Full[T mat.Int, S mat.Number](v S, shape ...int) (*Dense[T], error) {
	return host.Full[Dense[T]]("intmat", elem.NumberOf(v), shape)
}

// Arange returns 0, 1, …, n-1, with rank 1. T must hold n-1.
func Arange[T mat.Int](n int) (*Dense[T], error) { return host.Arange[Dense[T]]("intmat", n) }
