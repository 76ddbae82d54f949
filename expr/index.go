package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// IndexSelect is [mat.IndexSelect].
func (x Array[T]) IndexSelect(axis int, indices Array[int64]) Array[T] {
	return x.take(&op.IndexSelect, axis, indices)
}

// TakeAlong is [mat.TakeAlong].
func (x Array[T]) TakeAlong(axis int, indices Array[int64]) Array[T] {
	return x.take(&op.TakeAlong, axis, indices)
}

func (x Array[T]) take(d *op.Take, axis int, indices Array[int64]) Array[T] {
	return arrayOf[T](graph.Apply(d.Name, &general{
		mayFail:   true,
		arguments: arguments(axis),
		check: func(n *graph.Node) {
			a := n.In(0)
			n.Result(a.Kind, d.Check(&n.Check, a.Kind, a.Shape, n.In(1).Layout, axis).Shape)
		},
		cut: func(n *graph.Node, cut int, along []int) graph.Role {
			along[0], along[1] = cut, cut
			switch isOwn := cut == fromFront(axis, len(n.Shape)); {
			case isOwn && d.TakesList:
				along[0], along[1] = graph.None, listAxis(n.In(1).Shape)
			case isOwn:
				along[0] = graph.None
			case d.TakesList:
				along[1] = graph.None
			}
			return graph.Free
		},
		run: func(b *fuse.Block) error {
			return errOf(host.Take[mat.Dense[int64]](pkg, d, out[T](b), in[T](b, 0), axis, in[int64](b, 1)))
		},
	}, x.ref(), indices.ref()))
}

// Take is [mat.Take].
func (x Array[T]) Take(axis int, indices Array[int64]) Array[T] {
	return arrayOf[T](graph.Apply(op.TakeShaped.Name, &general{
		mayFail:   true,
		arguments: arguments(axis),
		check: func(n *graph.Node) {
			a := n.In(0)
			n.Result(a.Kind, op.TakeShaped.Check(&n.Check, a.Kind, a.Shape, n.In(1).Layout, axis).Shape)
		},
		cut: func(n *graph.Node, cut int, along []int) graph.Role {
			switch own, added := fromFront(axis, len(n.In(0).Shape)), len(n.In(1).Shape); {
			case cut < own:
				along[0] = cut
			case cut < own+added:
				along[1] = cut - own
			default:
				along[0] = cut - added + 1
			}
			return graph.Free
		},
		run: func(b *fuse.Block) error { return errOf(mat.Take(out[T](b), in[T](b, 0), axis, in[int64](b, 1))) },
	}, x.ref(), indices.ref()))
}

// PutAlong is [mat.PutAlong].
func (x Array[T]) PutAlong(axis int, indices Array[int64], values Array[T]) Array[T] {
	return arrayOf[T](graph.Apply(op.PutAlong.Name, &general{
		mayFail:   true,
		arguments: arguments(axis),
		check: func(n *graph.Node) {
			sameType(n)
			op.PutAlong.Check(&n.Check, n.Kind, n.Shape, n.In(1).Layout, n.In(2).Shape, axis)
		},
		cut: beside(axis),
		run: func(b *fuse.Block) error {
			return errOf(mat.PutAlong(out[T](b), in[T](b, 0), axis, in[int64](b, 1), in[T](b, 2)))
		},
	}, x.ref(), indices.ref(), values.ref()))
}

// OneHot is [mat.OneHot].
func OneHot[T mat.Element](indices Array[int64], classes int) Array[T] {
	k := elem.KindOf[T]()
	return arrayOf[T](graph.Apply(op.OneHot.Name, &general{
		mayFail:   true,
		arguments: arguments(classes),
		check:     func(n *graph.Node) { n.Result(k, op.OneHot.Check(&n.Check, k, n.In(0).Shape, classes)) },
		cut: func(n *graph.Node, axis int, along []int) graph.Role {
			return upTo(len(n.Shape)-1)(n, axis, along)
		},
		run: func(b *fuse.Block) error {
			return errOf(host.OneHot[mat.Dense[int64]](pkg, &op.OneHot, out[T](b), in[int64](b, 0), classes))
		},
	}, indices.ref()))
}
