// Package group has statistics by key, histograms, and the masks that turn sorted keys
// into segments. Package [mat] describes the calling convention.
//
// The keys are a list along the axis, in any order. Each is from 0 to groups-1, or else
// the call is [mat.ErrIndex]; order.Unique turns any ids into such keys. The result has
// an entry for each group on that axis, so [mat.IndexSelect] with the same keys spreads it back.
//
// [scan.SkipNaN] and [scan.Skip] make elements absent. Other options are
// [mat.ErrArgument], unless a function names them. Floats are computed in float64, and
// results have the same bits for every layout and number of threads.
package group

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/bins"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

func keyed[I mat.Int](d *op.Grouping, floats, ints bins.Statistic, axis int, keys mat.Matrix[I], groups int) host.Keyed[mat.Dense[I], I] {
	return host.Keyed[mat.Dense[I], I]{Op: d, Floats: floats, Ints: ints, Axis: axis, Keys: keys, Groups: groups}
}

// SumBy returns the sum of each group, which is 0 of nothing. Floats are added pairwise, and integers wrap.
func SumBy[T mat.Element, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return host.Group("group", keyed(&op.SumBy, &bins.Sum, &bins.IntSum, axis, keys, groups), dst, a, opts)
}

// MaxBy returns the largest element of each group. A NaN wins, and -0 is below +0. Of
// nothing it is NaN, or the lowest integer.
func MaxBy[T mat.Element, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return host.Group("group", keyed(&op.MaxBy, &bins.Max, &bins.IntMax, axis, keys, groups), dst, a, opts)
}

// MinBy is [MaxBy] for the smallest. Of nothing it is NaN, or the highest integer.
func MinBy[T mat.Element, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return host.Group("group", keyed(&op.MinBy, &bins.Min, &bins.IntMin, axis, keys, groups), dst, a, opts)
}

// FirstBy returns the first present element of each group, or else a [scan.Blank].
func FirstBy[T mat.Element, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return host.Group("group", keyed(&op.FirstBy, &bins.First, &bins.First, axis, keys, groups), dst, a, opts)
}

// LastBy is [FirstBy] for the last.
func LastBy[T mat.Element, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return host.Group("group", keyed(&op.LastBy, &bins.Last, &bins.Last, axis, keys, groups), dst, a, opts)
}

// MeanBy returns the mean of each group. That of equal values is that value, that of
// finite ones is finite, and that of nothing is NaN.
func MeanBy[T mat.Float, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return host.Group("group", keyed(&op.MeanBy, &bins.Mean, nil, axis, keys, groups), dst, a, opts)
}

// VarBy returns the variance of each group. It divides by n-1, so one element gives NaN,
// or by n under [scan.Population]. It is never negative, is 0 for equal values, loses
// nothing to a large offset, and is NaN beside an infinity.
func VarBy[T mat.Float, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return host.Group("group", keyed(&op.VarBy, &bins.Var, nil, axis, keys, groups), dst, a, opts)
}

// StdBy returns the square root of [VarBy].
func StdBy[T mat.Float, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return host.Group("group", keyed(&op.StdBy, &bins.Std, nil, axis, keys, groups), dst, a, opts)
}

// MedianBy is [QuantileBy] at 0.5.
func MedianBy[T mat.Float, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, opts ...scan.Option) (*mat.Dense[T], error) {
	return quantileBy(&op.MedianBy, dst, a, axis, keys, groups, 0.5, opts)
}

// QuantileBy returns a quantile of each group, as order.Quantile does of a lane.
func QuantileBy[T mat.Float, I mat.Int](dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, q float64, opts ...scan.Option) (*mat.Dense[T], error) {
	return quantileBy(&op.QuantileBy, dst, a, axis, keys, groups, q, opts)
}

func quantileBy[T mat.Float, I mat.Int](d *op.Grouping, dst *mat.Dense[T], a mat.Matrix[T], axis int, keys mat.Matrix[I], groups int, q float64, opts []scan.Option) (*mat.Dense[T], error) {
	k := keyed(d, nil, nil, axis, keys, groups)
	k.Fraction = q
	return host.Group("group", k, dst, a, opts)
}

// CountBy returns the number of marks in each group.
func CountBy[I mat.Int](dst *mat.Dense[int64], m *mask.Dense, axis int, keys mat.Matrix[I], groups int) (*mat.Dense[int64], error) {
	return host.GroupCount("group", keyed(&op.CountBy, nil, &bins.IntSum, axis, keys, groups), dst, m)
}
