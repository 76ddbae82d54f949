package expr

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
)

// Sort is [order.Sort].
func (x Array[T]) Sort(axis int, d order.Direction) Array[T] { return sorted[T](&op.Sort, x, axis, d) }

// ArgSort is [order.ArgSort].
func (x Array[T]) ArgSort(axis int, d order.Direction) Array[int64] {
	return sorted[int64](&op.ArgSort, x, axis, d)
}

// RankData is [order.RankData].
func (x Array[T]) RankData(axis int, ties order.Ties) Array[float64] {
	return sorted[float64](&op.RankData, x, axis, ties)
}

func sorted[R, T mat.Element, C ~int](d *op.Sorting, x Array[T], axis int, constant C) Array[R] {
	return arrayOf[R](graph.Apply(d.Name, &general{
		arguments: arguments(axis, constant),
		check: func(n *graph.Node) {
			d.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, axis, int(constant))
			n.Result(elem.KindOf[R](), n.In(0).Shape)
		},
		cut: beside(axis),
		run: func(b *fuse.Block) error {
			return errOf(host.Sort[mat.Dense[T]](pkg, d, out[R](b), in[T](b, 0), axis, int(constant)))
		},
	}, x.ref()))
}

// TopK is [order.TopK].
func (x Array[T]) TopK(axis, k int) (Array[T], Array[int64]) { return x.best(&op.TopK, axis, k) }

// BottomK is [order.BottomK].
func (x Array[T]) BottomK(axis, k int) (Array[T], Array[int64]) { return x.best(&op.BottomK, axis, k) }

func (x Array[T]) best(d *op.Best, axis, k int) (Array[T], Array[int64]) {
	r := graph.Apply(d.Name, &general{
		arguments: arguments(axis, k),
		check: func(n *graph.Node) {
			shape, _ := d.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, axis, k)
			n.Result(n.In(0).Kind, shape)
			n.NextResult(elem.Int64, shape)
		},
		cut: beside(axis),
		run: func(b *fuse.Block) error {
			_, _, err := host.Best(pkg, d, out[T](b), positions(b), in[T](b, 0), axis, k)
			return err
		},
	}, x.ref())
	return arrayOf[T](r), resultOf[int64](r, 1)
}

// Quantile is [order.Quantile].
func (x Array[T]) Quantile(axis int, q ...float64) Array[T] {
	q = slices.Clone(q)
	return x.quantiles(&op.Quantiles, axis, q, arguments(axis, q))
}

// NaNQuantile is [order.NaNQuantile].
func (x Array[T]) NaNQuantile(axis int, q ...float64) Array[T] {
	q = slices.Clone(q)
	return x.quantiles(&op.NaNQuantiles, axis, q, arguments(axis, q))
}

// Median is [order.Median].
func (x Array[T]) Median(axis int) Array[T] {
	return x.quantiles(&op.Median, axis, []float64{0.5}, arguments(axis))
}

// NaNMedian is [order.NaNMedian].
func (x Array[T]) NaNMedian(axis int) Array[T] {
	return x.quantiles(&op.NaNMedian, axis, []float64{0.5}, arguments(axis))
}

func (x Array[T]) quantiles(d *op.Quantiling, axis int, q []float64, given []any) Array[T] {
	return arrayOf[T](graph.Apply(d.Name, &general{
		arguments: given,
		check: func(n *graph.Node) {
			shape, _ := d.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, axis, q)
			n.Result(n.In(0).Kind, shape)
		},
		cut: beside(axis),
		run: func(b *fuse.Block) error { return errOf(host.Quantiles(pkg, d, out[T](b), in[T](b, 0), axis, q...)) },
	}, x.ref()))
}

// SearchSorted is [order.SearchSorted], with x as what is sorted.
func (x Array[T]) SearchSorted(values Array[T], side order.Side) Array[int64] {
	d := &op.SearchSorted
	return arrayOf[int64](graph.Apply(d.Name, &general{
		arguments: arguments(side),
		check: func(n *graph.Node) {
			d.Check(&n.Check, n.In(1).Kind, n.In(0).Layout, n.In(1).Shape, int(side))
			n.Result(elem.Int64, n.In(1).Shape)
		},
		cut: cutSearch,
		fewest: func(n *graph.Node, axis int) int {
			if axis == len(n.Shape)-1 {
				return n.In(0).Len() // each call prepares the list anew
			}
			return 1
		},
		run: func(b *fuse.Block) error {
			return errOf(host.Search[mat.Dense[T]](pkg, d, out[int64](b), in[T](b, 0), in[T](b, 1), int(side)))
		},
	}, x.ref(), values.ref()))
}

// cutSearch cuts the lists with the values, if each row has its own.
func cutSearch(n *graph.Node, axis int, along []int) graph.Role {
	lists, last := n.In(0).Shape, len(n.Shape)-1
	isColumn := len(lists) == 2 && lists[1] == 1
	along[1] = axis
	if axis < last && len(lists) == len(n.Shape) && slices.Equal(lists[:last], n.Shape[:last]) && !isColumn {
		along[0] = axis
	}
	return graph.Free
}

// Unique is [order.Unique]. The length of the values and the counts depends on the data.
func (x Array[T]) Unique() (values Array[T], inverse, counts Array[int64]) {
	r := graph.Apply(op.Unique.Name, &general{
		check: func(n *graph.Node) {
			n.Result(n.In(0).Kind, []int{graph.Unknown})
			n.NextResult(elem.Int64, n.In(0).Shape)
			n.NextResult(elem.Int64, []int{graph.Unknown})
		},
		run: func(b *fuse.Block) error {
			values, inverse, counts, err := host.Unique[mat.Dense[T], mat.Dense[int64]](pkg, &op.Unique, in[T](b, 0))
			b.Out[0], b.Out[2] = array.ViewOf(values), array.ViewOf(counts)
			return fillWith(&b.Out[1], inverse, err)
		},
	}, x.ref())
	return arrayOf[T](r), resultOf[int64](r, 1), resultOf[int64](r, 2)
}
