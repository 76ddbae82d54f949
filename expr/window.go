package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// RollingSum is [scan.RollingSum].
func (x Array[T]) RollingSum(axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingSum, Floats: &window.Sum, Ints: &window.IntSum, Axis: axis, Window: n}, opts, x)
}

// RollingMax is [scan.RollingMax].
func (x Array[T]) RollingMax(axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingMax, Floats: &window.Max, Ints: &window.IntMax, Axis: axis, Window: n}, opts, x)
}

// RollingMin is [scan.RollingMin].
func (x Array[T]) RollingMin(axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingMin, Floats: &window.Min, Ints: &window.IntMin, Axis: axis, Window: n}, opts, x)
}

// RollingMean is [scan.RollingMean].
func (x Array[T]) RollingMean(axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingMean, Floats: &window.Mean, Axis: axis, Window: n}, opts, x)
}

// RollingVar is [scan.RollingVar].
func (x Array[T]) RollingVar(axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingVar, Floats: &window.Var, Axis: axis, Window: n}, opts, x)
}

// RollingStd is [scan.RollingStd].
func (x Array[T]) RollingStd(axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingStd, Floats: &window.Std, Axis: axis, Window: n}, opts, x)
}

// RollingCov is [scan.RollingCov].
func (x Array[T]) RollingCov(y Array[T], axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingCov, Floats: &window.Cov, Axis: axis, Window: n}, opts, x, y)
}

// RollingCorr is [scan.RollingCorr].
func (x Array[T]) RollingCorr(y Array[T], axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingCorr, Floats: &window.Corr, Axis: axis, Window: n}, opts, x, y)
}

// RollingMedian is [scan.RollingMedian].
func (x Array[T]) RollingMedian(axis, n int, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingMedian, Floats: &window.Quantile, Axis: axis, Window: n, Fraction: 0.5}, opts, x)
}

// RollingQuantile is [scan.RollingQuantile].
func (x Array[T]) RollingQuantile(axis, n int, q float64, opts ...scan.Option) Array[T] {
	return roll(windows{Op: &op.RollingQuantile, Floats: &window.Quantile, Axis: axis, Window: n, Fraction: q}, opts, x)
}

// RollingCount is [scan.RollingCount].
func (m Mask) RollingCount(axis, n int, opts ...scan.Option) Array[int64] {
	r := windows{Op: &op.RollingCount, Ints: &window.IntSum, Axis: axis, Window: n}
	s := moving(r)
	s.run = func(b *fuse.Block, opts []scan.Option) error {
		return errOf(host.RollCount(pkg, r, out[int64](b), inMask(b, 0), opts))
	}
	return arrayOf[int64](applyScan[int64](s, opts, m.ref()))
}

type windows = host.Rolling[mat.Dense[int64]]

func moving(r windows) *scanning {
	s := &scanning{descriptor: &r.Op.Scan, axis: r.Axis, parameters: arguments(r.Window), windows: &r}
	if r.Op == &op.RollingQuantile {
		s.parameters = append(s.parameters, r.Fraction)
	}
	s.call.Parameter, s.call.Fraction = elem.Int(int64(r.Window)), r.Fraction
	s.check = func(n *graph.Node, call *op.ScanCall) { r.Op.Extent(&n.Check, n.Shape, call) }
	return s
}

// roll applies r to one array, or to two that broadcast together.
func roll[T mat.Element](r windows, opts []scan.Option, arrays ...Array[T]) Array[T] {
	s, second := moving(r), len(arrays)-1
	s.shape = func(n *graph.Node) []int { return n.Check.Broadcast(n.In(0).Shape, n.In(second).Shape) }
	s.run = func(b *fuse.Block, opts []scan.Option) error {
		return errOf(host.Roll(pkg, r, out[T](b), in[T](b, 0), in[T](b, second), opts))
	}
	return arrayOf[T](applyScan[T](s, opts, refsOf(arrays)...))
}
