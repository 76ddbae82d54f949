package testkit

import (
	"errors"
	"slices"

	"github.com/cumulus/cumulus/mat"
)

// A Binary is an element-wise operation and what it does to one pair.
type Binary[T mat.Element] struct {
	Call  func(dst *mat.Dense[T], a, b mat.Matrix[T]) (*mat.Dense[T], error)
	Plain func(a, b T) T
}

// Try holds the operation to its plain form on a and b, one of which has the given shape.
func (op Binary[T]) Try(c Case, shape []int, a, b Plain[T]) {
	dst, in := WithDst(c, a, shape)
	got, err := op.Call(dst, in, Matrix(c, b))
	Expect(c, Tabulate(shape, func(k int) T { return op.Plain(a.At(shape, k), b.At(shape, k)) }), got, err)
}

// Operands returns two arrays that broadcast to shape.
func Operands[T mat.Element](c Case) (shape []int, a, b Plain[T]) {
	shape = c.Shape(0)
	if a, b = Values[T](c, shape), Values[T](c, c.Shrunk(shape)); c.OneIn(2) {
		return shape, b, a
	}
	return shape, a, b
}

// TryUnary holds an element-wise operation to what it does to one element.
func TryUnary[T mat.Element](c Case, call func(dst *mat.Dense[T], a mat.Matrix[T]) (*mat.Dense[T], error), plain func(T) T) {
	a := Values[T](c, c.Shape(0))
	got, err := call(WithDst(c, a, a.Shape))
	Expect(c, Tabulate(a.Shape, func(k int) T { return plain(a.Data[k]) }), got, err)
}

// TryReduction holds a reduction to a fold with step. Empty is the result for
// no elements, or nil if that is an error.
func TryReduction[T mat.Element](c Case, call func(*mat.Dense[T], mat.Matrix[T], ...int) (*mat.Dense[T], error), empty *T, step func(a, b T) T) {
	a := Values[T](c, c.Shape(0))
	axes, reduced := c.Axes(a.Shape)
	dst, in := WithDst(c, a, reduced)
	got, err := call(dst, in, axes...)
	if empty == nil {
		for axis, n := range a.Shape {
			if n == 0 && reduced[axis] == 1 {
				ExpectEmpty(c, got, err)
				return
			}
		}
		empty = new(T)
	}
	Expect(c, Reduce(a, reduced, *empty, func(total, x T, first bool) T {
		if first {
			return x
		}
		return step(total, x)
	}), got, err)
}

// ExpectEmpty checks that a call failed for want of elements.
func ExpectEmpty[T mat.Element](c Case, got *mat.Dense[T], err error) {
	if !errors.Is(Failure(got, err), mat.ErrEmpty) {
		c.Fatalf("got %v and %v, want ErrEmpty", got, err)
	}
}

// TryMatMul holds a matrix product to the triple loop. Floats are small whole
// numbers, so that the order of the additions does not show.
func TryMatMul[T mat.Element](c Case, call func(dst *mat.Dense[T], a, b mat.Matrix[T]) (*mat.Dense[T], error)) {
	sizes := []int{Pick(c, 0, 1, 2, 5, 7, 13), Pick(c, 1, 3, 8, 17, 33), Pick(c, 1, 4, 12, 97, 259, 521)}
	c.Rand.Shuffle(3, func(i, j int) { sizes[i], sizes[j] = sizes[j], sizes[i] })
	rows, depth, cols := sizes[0], sizes[1], sizes[2]
	batch := Pick(c, nil, nil, []int{3}, []int{2, 2})
	draw := func(shape []int) Plain[T] {
		if IsInt[T]() {
			return Values[T](c, shape)
		}
		return Tabulate(shape, func(int) T { return FromInt[T](c.Rand.Int64N(19) - 9) })
	}
	left, right := Plain[T]{Shape: batch}, Plain[T]{Shape: c.Shrunk(batch)}
	a, b := draw(slices.Concat(left.Shape, []int{rows, depth})), draw(slices.Concat(right.Shape, []int{depth, cols}))
	want := Tabulate(slices.Concat(batch, []int{rows, cols}), func(k int) T {
		var sum int64
		n, i, j := k/(rows*cols), k/cols%rows, k%cols
		for d := range depth {
			sum += whole(a.Data[(n*rows+i)*depth+d]) * whole(b.Data[(right.Source(batch, n)*depth+d)*cols+j])
		}
		return FromInt[T](sum)
	})
	if cols == 1 && len(b.Shape) == 2 {
		b.Shape, want.Shape = b.Shape[:1], want.Shape[:len(want.Shape)-1]
	}
	if rows == 1 && len(a.Shape) == 2 {
		a.Shape, want.Shape = a.Shape[1:], want.Shape[1:]
	}
	dst, in := WithDst(c, a, want.Shape)
	got, err := call(dst, in, Matrix(c, b))
	Expect(c, want, got, err)
}

func whole[T mat.Element](x T) int64 {
	if n := Int(x); n != 0 {
		return n
	}
	return int64(Float(x))
}
