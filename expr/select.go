package expr

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Where is [mask.Where]: x where m is marked, and otherwise the other.
func (x Array[T]) Where(m Mask, otherwise Array[T]) Array[T] {
	k := elem.KindOf[T]()
	check := func(n *graph.Node) {
		n.Result(k, op.Where.Check(&n.Check, k, n.In(0).Shape, n.In(1).Shape, n.In(2).Shape))
	}
	return arrayOf[T](graph.Apply(op.Where.Name, newMapping(logic.Where(k), inputsInOrder, check), m.ref(), x.ref(), otherwise.ref()))
}

// Fill is [mask.Fill].
func (x Array[T]) Fill(m Mask, v float64) Array[T] {
	c, k := checkOf(&op.Fill.Info), elem.KindOf[T]()
	filling := newMapping(logic.Where(k), scalarBetween, nil)
	number := filling.number(c, k, v)
	filling.check = func(n *graph.Node) {
		sameType(n)
		op.Fill.Check(&n.Check, k, n.Shape, n.In(1).Shape, number)
	}
	return arrayOf[T](filling.withScalars(c, []graph.Ref{x.ref(), m.ref()}, op.ScalarOf(c, k, number)))
}

// Select is [mask.Select]. Its length depends on the data.
func (x Array[T]) Select(m Mask) Array[T] {
	return arrayOf[T](graph.Apply(op.Select.Name, &general{
		check: func(n *graph.Node) {
			op.Select.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, n.In(1).Shape)
			n.Result(n.In(0).Kind, []int{graph.Unknown})
		},
		run: func(b *fuse.Block) error {
			result, err := host.Select[mat.Dense[T]](pkg, &op.Select, in[T](b, 0), inMask(b, 1))
			b.Out[0] = array.ViewOf(result)
			return err
		},
	}, x.ref(), m.ref()))
}

// Compress is [mask.Compress]. Its length on the axis depends on the data.
func (x Array[T]) Compress(m Mask, axis int) Array[T] {
	return arrayOf[T](graph.Apply(op.Compress.Name, &general{
		arguments: arguments(axis),
		check: func(n *graph.Node) {
			a := n.In(0)
			_, own := op.Compress.Check(&n.Check, a.Kind, a.Shape, n.In(1).Layout, axis)
			n.Result(a.Kind, layout.WithLength(a.Shape, own, graph.Unknown))
		},
		run: func(b *fuse.Block) error {
			result, err := host.Compress[mat.Dense[T]](pkg, &op.Compress, in[T](b, 0), inMask(b, 1), axis)
			b.Out[0] = array.ViewOf(result)
			return err
		},
	}, x.ref(), m.ref()))
}

// Nonzero is [mask.Nonzero]. Its number of rows depends on the data.
func (m Mask) Nonzero() Array[int64] {
	return arrayOf[int64](graph.Apply(op.Nonzero.Name, &general{
		check: func(n *graph.Node) { n.Result(elem.Int64, []int{graph.Unknown, len(n.In(0).Shape)}) },
		run: func(b *fuse.Block) error {
			result, err := host.Nonzero[mat.Dense[int64]](pkg, &op.Nonzero, inMask(b, 0))
			b.Out[0] = array.ViewOf(result)
			return err
		},
	}, m.ref()))
}
