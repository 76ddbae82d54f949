package expr

import (
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/scan"
)

// CumSum is [scan.CumSum].
func (x Array[T]) CumSum(axis int, opts ...scan.Option) Array[T] {
	return x.scan(&op.CumSum, &lanes.CumSum, &lanes.TreeSum, axis, opts)
}

// CumProd is [scan.CumProd].
func (x Array[T]) CumProd(axis int, opts ...scan.Option) Array[T] {
	return x.scan(&op.CumProd, &lanes.CumProd, &lanes.TreeProd, axis, opts)
}

// CumMax is [scan.CumMax].
func (x Array[T]) CumMax(axis int, opts ...scan.Option) Array[T] {
	return x.scan(&op.CumMax, &lanes.CumMax, nil, axis, opts)
}

// CumMin is [scan.CumMin].
func (x Array[T]) CumMin(axis int, opts ...scan.Option) Array[T] {
	return x.scan(&op.CumMin, &lanes.CumMin, nil, axis, opts)
}

// LogCumSumExp is [scan.LogCumSumExp].
func (x Array[T]) LogCumSumExp(axis int, opts ...scan.Option) Array[T] {
	return x.scan(&op.LogCumSumExp, &lanes.LogCumSumExp, nil, axis, opts)
}

// CumMaxIndex is [scan.CumMaxIndex].
func (x Array[T]) CumMaxIndex(axis int, opts ...scan.Option) (Array[T], Array[int64]) {
	return x.indexedScan(&op.CumMaxIndex, &lanes.CumMaxIndex, axis, opts)
}

// CumMinIndex is [scan.CumMinIndex].
func (x Array[T]) CumMinIndex(axis int, opts ...scan.Option) (Array[T], Array[int64]) {
	return x.indexedScan(&op.CumMinIndex, &lanes.CumMinIndex, axis, opts)
}

// CumCount is [scan.CumCount].
func (m Mask) CumCount(axis int, opts ...scan.Option) Array[int64] {
	s := &scanning{descriptor: &op.CumCount, axis: axis, family: &lanes.CumSum}
	s.run = func(b *fuse.Block, opts []scan.Option) error {
		return errOf(host.CumCount(pkg, &op.CumCount, out[int64](b), inMask(b, 0), axis, opts))
	}
	return arrayOf[int64](applyScan[int64](s, opts, m.ref()))
}

// CumAny is [scan.CumAny].
func (m Mask) CumAny(axis int, opts ...scan.Option) Mask {
	return m.quantify(&op.CumAny, axis, opts)
}

// CumAll is [scan.CumAll].
func (m Mask) CumAll(axis int, opts ...scan.Option) Mask {
	return m.quantify(&op.CumAll, axis, opts)
}
