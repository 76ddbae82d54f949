package intmat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Sum returns the sum over the given axes, or over all. It wraps in T; cast to
// int64 first for more room. The sum of nothing is 0.
func Sum[T mat.Int](dst *Dense[T], a mat.Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("intmat", &op.Sum, &lanes.IntSum, dst, a, axes)
}

// Prod returns the product over the given axes, or over all. It wraps in T. The
// product of nothing is 1.
func Prod[T mat.Int](dst *Dense[T], a mat.Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("intmat", &op.Prod, &lanes.IntProd, dst, a, axes)
}

// Max returns the largest element over the given axes, or over all. An axis of
// length 0 is [mat.ErrEmpty].
func Max[T mat.Int](dst *Dense[T], a mat.Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("intmat", &op.Max, &lanes.Max, dst, a, axes)
}

// Min returns the smallest element over the given axes, or over all. An axis of
// length 0 is [mat.ErrEmpty].
func Min[T mat.Int](dst *Dense[T], a mat.Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Reduce[Dense[T]]("intmat", &op.Min, &lanes.Min, dst, a, axes)
}
