package expr

import (
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/bins"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// SumBy is [group.SumBy].
func (x Array[T]) SumBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.SumBy, Floats: &bins.Sum, Ints: &bins.IntSum, Axis: axis, Groups: groups}, keys, opts)
}

// MaxBy is [group.MaxBy].
func (x Array[T]) MaxBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.MaxBy, Floats: &bins.Max, Ints: &bins.IntMax, Axis: axis, Groups: groups}, keys, opts)
}

// MinBy is [group.MinBy].
func (x Array[T]) MinBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.MinBy, Floats: &bins.Min, Ints: &bins.IntMin, Axis: axis, Groups: groups}, keys, opts)
}

// FirstBy is [group.FirstBy].
func (x Array[T]) FirstBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.FirstBy, Floats: &bins.First, Ints: &bins.First, Axis: axis, Groups: groups}, keys, opts)
}

// LastBy is [group.LastBy].
func (x Array[T]) LastBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.LastBy, Floats: &bins.Last, Ints: &bins.Last, Axis: axis, Groups: groups}, keys, opts)
}

// MeanBy is [group.MeanBy].
func (x Array[T]) MeanBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.MeanBy, Floats: &bins.Mean, Axis: axis, Groups: groups}, keys, opts)
}

// VarBy is [group.VarBy].
func (x Array[T]) VarBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.VarBy, Floats: &bins.Var, Axis: axis, Groups: groups}, keys, opts)
}

// StdBy is [group.StdBy].
func (x Array[T]) StdBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.StdBy, Floats: &bins.Std, Axis: axis, Groups: groups}, keys, opts)
}

// MedianBy is [group.MedianBy].
func (x Array[T]) MedianBy(axis int, keys Array[int64], groups int, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.MedianBy, Axis: axis, Groups: groups, Fraction: 0.5}, keys, opts)
}

// QuantileBy is [group.QuantileBy].
func (x Array[T]) QuantileBy(axis int, keys Array[int64], groups int, q float64, opts ...scan.Option) Array[T] {
	return x.by(keyed{Op: &op.QuantileBy, Axis: axis, Groups: groups, Fraction: q}, keys, opts)
}

// CountBy is [group.CountBy].
func (m Mask) CountBy(axis int, keys Array[int64], groups int) Array[int64] {
	g := newGrouping(keyed{Op: &op.CountBy, Ints: &bins.IntSum, Axis: axis, Groups: groups})
	g.run = func(b *fuse.Block, _ []scan.Option) error {
		return errOf(host.GroupCount(pkg, g.keyedIn(b), out[int64](b), inMask(b, 0)))
	}
	return arrayOf[int64](graph.Apply(op.CountBy.Name, g, m.ref(), keys.ref()))
}

// BinCount is [group.BinCount], with x as the keys.
func (x Array[T]) BinCount(groups int) Array[int64] {
	d := &op.BinCount
	g := counting(func(n *graph.Node) []int { return d.Check(&n.Check, n.In(0).Kind, groups) }, func(b *fuse.Block) error {
		return errOf(host.BinCount[mat.Dense[T]](pkg, d, out[int64](b), in[T](b, 0), groups))
	})
	g.arguments = arguments(groups)
	return arrayOf[int64](graph.Apply(d.Name, g, x.ref()))
}

// Histogram is [group.Histogram].
func (x Array[T]) Histogram(edges Array[float64]) Array[int64] {
	d := &op.Histogram
	shape := func(n *graph.Node) []int {
		shape, _ := d.Check(&n.Check, n.In(0).Kind, n.In(1).Layout)
		return shape
	}
	return arrayOf[int64](graph.Apply(d.Name, counting(shape, func(b *fuse.Block) error {
		return errOf(host.Histogram[mat.Dense[T], mat.Dense[float64]](pkg, d, out[int64](b), in[T](b, 0), in[float64](b, 1)))
	}), x.ref(), edges.ref()))
}

// Starts is [group.Starts], with x as the keys.
func (x Array[T]) Starts(axis int) Mask {
	starts := x.boundaries(&op.Starts, axis)
	if n := starts.ref().Node; n.Err != nil || !n.HasRows || fromFront(axis, len(n.Shape)) != 0 {
		return starts
	}
	// A stream needs the row before its piece, which the lags keep.
	earlier, isNumber := x.Lag(0, 1), x.Equal(x)
	differs := x.NotEqual(earlier).And(isNumber.Or(earlier.Equal(earlier)))
	return differs.Or(isNumber.Xor(isNumber).LagMask(0, 1, scan.Blank(1)))
}

// Ends is [group.Ends], with x as the keys.
func (x Array[T]) Ends(axis int) Mask { return x.boundaries(&op.Ends, axis) }

func (x Array[T]) boundaries(d *op.Boundary, axis int) Mask {
	return maskOf(graph.Apply(d.Name, &general{
		arguments: arguments(axis),
		check: func(n *graph.Node) {
			d.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, axis)
			maskOfShape(n)
		},
		cut: beside(axis),
		run: func(b *fuse.Block) error {
			return errOf(host.Boundaries[mat.Dense[T]](pkg, d, outMask(b), in[T](b, 0), axis))
		},
	}, x.ref()))
}
