package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Scalar returns v as an array of rank 0. An integer keeps all its bits.
func Scalar[T mat.Element, S mat.Number](v S) Array[T] { return Full[T](v) }

// Zeros is [mat.Zeros].
func Zeros[T mat.Element](shape ...int) Array[T] { return Full[T](0, shape...) }

// Full is [mat.Full].
func Full[T mat.Element, S mat.Number](v S, shape ...int) Array[T] {
	k, number := elem.KindOf[T](), elem.NumberOf(v)
	var exact any = number.Float64()
	if number == elem.Int(number.Int64()) {
		exact = number.Int64()
	}
	g := creating(k, shape, exact)
	check := g.check
	g.check = func(n *graph.Node) {
		op.ScalarOf(&n.Check, k, number)
		check(n)
	}
	g.cut, g.run = everywhere, func(b *fuse.Block) error {
		elementwise.Fill(&b.Out[0], number)
		return nil
	}
	return arrayOf[T](graph.Apply("Full", g))
}

// creating returns an operation that has no input. Its function takes the given arguments, and then the shape.
func creating(k elem.Kind, shape []int, first ...any) *general {
	shape = slices.Clone(shape)
	return &general{
		arguments: append(first, shape),
		check: func(n *graph.Node) {
			n.Size(shape, k) // which refuses a length of -1
			n.Result(k, shape)
		},
	}
}

// ZerosMask is [mask.Zeros].
func ZerosMask(shape ...int) Mask { return Zeros[int32](shape...).ToMask() }

// OnesMask is [mask.Ones].
func OnesMask(shape ...int) Mask { return Full[int32](1, shape...).ToMask() }

// Arange is [mat.Arange].
func Arange[T mat.Element](n int) Array[T] {
	c := layout.Check{Package: pkg, Op: "Arange"}
	op.Arange(&c, elem.KindOf[T](), n)
	if c.Err != nil {
		return arrayOf[T](graph.Failed(&c))
	}
	return tabulate(c.Op, []int{n}, arguments(n), func() (*mat.Dense[T], error) { return mat.Arange[T](n) })
}

// Linspace is [mat.Linspace].
func Linspace[T mat.Float](start, stop float64, n int) Array[T] {
	return tabulate("Linspace", []int{n}, arguments(start, stop, n), func() (*mat.Dense[T], error) { return mat.Linspace[T](start, stop, n) })
}

// Eye is [mat.Eye].
func Eye[T mat.Element](n int) Array[T] {
	return tabulate("Eye", []int{n, n}, arguments(n), func() (*mat.Dense[T], error) { return mat.Eye[T](n) })
}

// tabulate applies an operation whose function has neither an input nor a dst.
func tabulate[T mat.Element](name string, shape []int, given []any, create func() (*mat.Dense[T], error)) Array[T] {
	g := creating(elem.KindOf[T](), shape)
	g.arguments, g.run = given, func(b *fuse.Block) error {
		result, err := create()
		return fillWith(&b.Out[0], result, err)
	}
	return arrayOf[T](graph.Apply(name, g))
}

// fillWith ends an operation whose function takes no dst.
func fillWith[T mat.Element](dst *array.View, result *mat.Dense[T], err error) error {
	if err == nil {
		v := array.ViewOf(result)
		elementwise.Copy(dst, &v)
	}
	return err
}
