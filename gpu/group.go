package gpu

import (
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// SumBy returns the sum of each group, as group.SumBy does. Floats are the host's within
// rounding, and have the same bits on every run. The check of the keys reads one number back.
func SumBy[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.SumBy, dst, a, axis, keys, groups, 0, opts)
}

// MaxBy is [SumBy] for the largest element.
func MaxBy[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.MaxBy, dst, a, axis, keys, groups, 0, opts)
}

// MinBy is [SumBy] for the smallest element.
func MinBy[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.MinBy, dst, a, axis, keys, groups, 0, opts)
}

// FirstBy is [SumBy] for the first present element.
func FirstBy[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.FirstBy, dst, a, axis, keys, groups, 0, opts)
}

// LastBy is [SumBy] for the last present element.
func LastBy[T mat.Element, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.LastBy, dst, a, axis, keys, groups, 0, opts)
}

// MeanBy is [SumBy] for the mean.
func MeanBy[T mat.Float, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.MeanBy, dst, a, axis, keys, groups, 0, opts)
}

// VarBy is [SumBy] for the variance.
func VarBy[T mat.Float, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.VarBy, dst, a, axis, keys, groups, 0, opts)
}

// StdBy returns the square root of [VarBy].
func StdBy[T mat.Float, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.StdBy, dst, a, axis, keys, groups, 0, opts)
}

// MedianBy is [QuantileBy] at 0.5.
func MedianBy[T mat.Float, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.MedianBy, dst, a, axis, keys, groups, 0.5, opts)
}

// QuantileBy is [SumBy] for a quantile, with the bits of group.QuantileBy.
func QuantileBy[T mat.Float, I mat.Int](dst, a *Dense[T], axis int, keys *Dense[I], groups int, q float64, opts ...scan.Option) (*Dense[T], error) {
	return byKey(&op.QuantileBy, dst, a, axis, keys, groups, q, opts)
}

// CountBy is [SumBy] for the number of marks.
func CountBy[I mat.Int](dst *Dense[int64], m *Mask, axis int, keys *Dense[I], groups int) (*Dense[int64], error) {
	return byKey(&op.CountBy, dst, m, axis, keys, groups, 0, nil)
}
