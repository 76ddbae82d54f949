package testkit

import (
	"slices"

	"github.com/cumulus/cumulus/mat"
)

// A Plain is a row-major array for the obviously right loops.
type Plain[T any] struct {
	Shape []int
	Data  []T
}

// Len returns the number of elements in shape.
func Len(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}

// Tabulate returns the array whose element k is f(k).
func Tabulate[T any](shape []int, f func(k int) T) Plain[T] {
	p := Plain[T]{shape, make([]T, Len(shape))}
	for k := range p.Data {
		p.Data[k] = f(k)
	}
	return p
}

// Source returns which element of p becomes element k when it is broadcast to shape.
func (p Plain[T]) Source(shape []int, k int) int {
	if len(p.Data) == Len(shape) {
		return k
	}
	source, stride := 0, 1
	for back := 1; back <= len(p.Shape); back++ {
		n, own := shape[len(shape)-back], p.Shape[len(p.Shape)-back]
		if own > 1 {
			source += k % n * stride
		}
		k, stride = k/n, stride*own
	}
	return source
}

// At returns element k of p broadcast to shape.
func (p Plain[T]) At(shape []int, k int) T { return p.Data[p.Source(shape, k)] }

// Lanes calls visit with the numbers of the elements of each lane along axis.
func Lanes(shape []int, axis int, visit func(lane int, elements []int)) {
	if len(shape) == 0 {
		shape = []int{1}
	}
	n, inner := shape[axis], Len(shape[axis+1:])
	elements := make([]int, n)
	for lane := range Len(shape[:axis]) * inner {
		for i := range elements {
			elements[i] = (lane/inner*n+i)*inner + lane%inner
		}
		visit(lane, elements)
	}
}

// Reduce folds a to the reduced shape. Step is told when it has a lane's first element.
func Reduce[T, R any](a Plain[T], reduced []int, empty R, step func(total R, x T, first bool) R) Plain[R] {
	totals, seen := Tabulate(reduced, func(int) R { return empty }), make([]bool, Len(reduced))
	for k, x := range a.Data {
		to := totals.Source(a.Shape, k)
		totals.Data[to], seen[to] = step(totals.Data[to], x, !seen[to]), true
	}
	return totals
}

// A Reporter is a test that can fail.
type Reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Expect checks that a call gave want, bit for bit.
func Expect[T mat.Element](t Reporter, want Plain[T], got *mat.Dense[T], err error) {
	t.Helper()
	Compare(t, want, Plain[T]{got.Shape(), got.Data()}, err, Same)
}

// Compare checks that a call gave elements that match want's.
func Compare[T any](t Reporter, want, got Plain[T], err error, match func(want, got T) bool) {
	t.Helper()
	if err != nil || !slices.Equal(got.Shape, want.Shape) {
		t.Fatalf("got shape %v and error %v, want shape %v", got.Shape, err, want.Shape)
	}
	for k, w := range want.Data {
		if !match(w, got.Data[k]) {
			t.Fatalf("element %d of shape %v is %v, want %v", k, want.Shape, got.Data[k], w)
		}
	}
}
