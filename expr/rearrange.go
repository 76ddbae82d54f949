package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Pad is [mat.Pad].
func (x Array[T]) Pad(axis, before, after int, mode mat.PadMode) Array[T] {
	return x.rearrange(&op.Pad.Info, arguments(axis, before, after, mode), beside(axis), func(n *graph.Node) {
		p := op.Pad.Check(&n.Check, n.Kind, n.Shape, axis, before, after)
		p.CheckMode(&n.Check, op.PadMode(mode))
		n.Result(n.Kind, p.Shape)
	}, func(b *fuse.Block) error { return errOf(mat.Pad(out[T](b), in[T](b, 0), axis, before, after, mode)) })
}

// PadScalar is [mat.PadScalar].
func (x Array[T]) PadScalar(axis, before, after int, v float64) Array[T] {
	return x.rearrange(&op.PadScalar.Info, arguments(axis, before, after, v), beside(axis), func(n *graph.Node) {
		n.Result(n.Kind, op.PadScalar.Check(&n.Check, n.Kind, n.Shape, axis, before, after).Shape)
		op.ScalarOf(&n.Check, n.Kind, numberFor(&n.Check, n.Kind, v))
	}, func(b *fuse.Block) error { return errOf(mat.PadScalar(out[T](b), in[T](b, 0), axis, before, after, v)) })
}

// Flip is [mat.Flip].
func (x Array[T]) Flip(axes ...int) Array[T] {
	axes = slices.Clone(axes)
	cut := func(n *graph.Node, axis int, along []int) graph.Role {
		if new(layout.Check).Named(axes, len(n.Shape)).Has(axis) {
			return graph.Ahead
		}
		return n.Broadcast(axis, along)
	}
	return x.rearrange(&op.Flip.Info, arguments(axes), cut,
		func(n *graph.Node) { op.Flip.Check(&n.Check, n.Kind, n.Shape, axes) },
		func(b *fuse.Block) error { return errOf(mat.Flip(out[T](b), in[T](b, 0), axes...)) })
}

// Roll is [mat.Roll].
func (x Array[T]) Roll(axis, shift int) Array[T] {
	return x.rearrange(&op.Roll.Info, arguments(axis, shift), beside(axis),
		func(n *graph.Node) { op.Roll.Check(&n.Check, n.Kind, n.Shape, axis, shift) },
		func(b *fuse.Block) error { return errOf(mat.Roll(out[T](b), in[T](b, 0), axis, shift)) })
}

// Triu is [mat.Triu].
func (x Array[T]) Triu(k int) Array[T] { return x.triangle(&op.Triu, k) }

// Tril is [mat.Tril].
func (x Array[T]) Tril(k int) Array[T] { return x.triangle(&op.Tril, k) }

func (x Array[T]) triangle(d *op.Triangle, k int) Array[T] {
	return x.rearrange(&d.Info, arguments(k), upTo(-2),
		func(n *graph.Node) { d.Check(&n.Check, n.Kind, n.Shape, k) },
		func(b *fuse.Block) error { return errOf(host.Triangle(pkg, d, out[T](b), in[T](b, 0), k)) })
}

// rearrange applies an operation whose check starts from x's own type.
func (x Array[T]) rearrange(d *op.Info, given []any, cut cutter, check func(*graph.Node), run func(*fuse.Block) error) Array[T] {
	return arrayOf[T](graph.Apply(d.Name, &general{
		arguments: given, cut: cut, run: run,
		check: func(n *graph.Node) {
			sameType(n)
			check(n)
		},
	}, x.ref()))
}
