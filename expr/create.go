package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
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
	k := elem.KindOf[T]()
	return arrayOf[T](graph.Apply("Arange", &general{
		arguments: arguments(n),
		check:     func(node *graph.Node) { node.Result(k, op.Arange(&node.Check, k, n)) },
		run: func(b *fuse.Block) error {
			result, err := host.Arange[mat.Dense[T]](pkg, n)
			return fillWith(b, result, err)
		},
	}))
}

// fillWith ends an operation whose function takes no dst.
func fillWith[T mat.Element](b *fuse.Block, result *mat.Dense[T], err error) error {
	if err == nil {
		v := array.ViewOf(result)
		elementwise.Copy(&b.Out[0], &v)
	}
	return err
}
