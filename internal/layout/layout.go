// Package layout holds the rules of shapes, strides, axes, broadcasting and
// overlap. It never touches an element, so any back end can share it.
package layout

import "slices"

// A Layout places an array's elements in storage. Strides count elements and
// are never negative. Neither slice changes once the Layout is made.
type Layout struct{ Shape, Strides []int }

// Empty is the 0×0 layout that a zero array has.
var Empty = Layout{Shape: []int{0, 0}, Strides: []int{0, 1}}

// RowMajor returns the contiguous layout of a copy of shape.
func RowMajor(shape []int) Layout {
	l := withRank(len(shape))
	stride := 1
	for axis, n := range slices.Backward(shape) {
		l.Shape[axis], l.Strides[axis] = n, stride
		stride *= n
	}
	return l
}

// Matrix returns a layout of rank 2.
func Matrix(rows, cols, rowStride, colStride int) Layout {
	both := []int{rows, cols, rowStride, colStride}
	return Layout{both[:2:2], both[2:]}
}

func withRank(rank int) Layout {
	both := make([]int, 2*rank)
	return Layout{both[:rank:rank], both[rank:]}
}

func (l Layout) clone() Layout {
	c := withRank(len(l.Shape))
	copy(c.Shape, l.Shape)
	copy(c.Strides, l.Strides)
	return c
}

// Len returns the number of elements in shape.
func Len(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}

// Len returns the number of elements.
func (l *Layout) Len() int { return Len(l.Shape) }

// Span returns how many elements of storage lie from the first to the last.
func (l *Layout) Span() int {
	span := 1
	for axis, n := range l.Shape {
		if n == 0 {
			return 0
		}
		span += (n - 1) * l.Strides[axis]
	}
	return span
}

// IsContiguous reports whether the elements are row-major without gaps.
func (l *Layout) IsContiguous() bool { return l.ContiguousLen() >= 0 || l.Len() == 0 }

// ContiguousLen is Len if the elements are row-major without gaps, and else -1.
// If there are none it may be either.
func (l *Layout) ContiguousLen() int {
	n := 1
	for axis := len(l.Shape) - 1; axis >= 0; axis-- {
		if l.Shape[axis] != 1 && l.Strides[axis] != n {
			return -1
		}
		n *= l.Shape[axis]
	}
	return n
}

// Dims returns the size as a matrix: rank 0 is 1×1, rank 1 a column, and
// otherwise all axes but the last are the rows.
func (l Layout) Dims() (rows, cols int) {
	last := len(l.Shape) - 1
	if last < 1 {
		return l.Len(), 1
	}
	return Len(l.Shape[:last]), l.Shape[last]
}

// A Plane is the matrix that Dims describes, with the distances between its rows and its columns.
type Plane struct {
	Rows, Cols uint
	Row, Col   int
}

// Plane returns l's. Above rank 2 it has no rows unless l is contiguous.
func (l *Layout) Plane() Plane {
	switch rows, cols := l.Dims(); {
	case len(l.Shape) == 1:
		return Plane{uint(rows), 1, l.Strides[0], 0}
	case len(l.Shape) == 2:
		return Plane{uint(rows), uint(cols), l.Strides[0], l.Strides[1]}
	case l.IsContiguous():
		return Plane{uint(rows), uint(cols), cols, 1}
	}
	return Plane{}
}

// Offset returns where element k, in row-major order, is stored.
func (l Layout) Offset(k int) int {
	offset := 0
	for axis, n := range slices.Backward(l.Shape) {
		offset += k % n * l.Strides[axis]
		k /= n
	}
	return offset
}

// Unravel returns the index of element k, in row-major order, of shape.
func Unravel(k int, shape []int) []int {
	index := make([]int, len(shape))
	for axis, n := range slices.Backward(shape) {
		index[axis] = k % n
		k /= n
	}
	return index
}

// StepLen returns how far apart the steps along an axis are in a row-major array. For rank 0 it is 1.
func StepLen(shape []int, axis int) int { return Len(shape[min(axis+1, len(shape)):]) }

// WithLength returns a copy of shape that has length n on axis. Rank 0, whose
// one axis is only notional, stays as it is.
func WithLength(shape []int, axis, n int) []int {
	shape = slices.Clone(shape)
	if len(shape) > 0 {
		shape[axis] = n
	}
	return shape
}

// CeilDiv returns a/b rounded up, for a that is not negative.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// RoundUp returns the least multiple of unit that is n or more.
func RoundUp(n, unit int) int { return CeilDiv(n, unit) * unit }
