package group

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// BinCount returns how often each key occurs in all of keys, with rank 1.
func BinCount[I mat.Int](dst *mat.Dense[int64], keys mat.Matrix[I], groups int) (*mat.Dense[int64], error) {
	return host.BinCount[mat.Dense[I]]("group", &op.BinCount, dst, keys, groups)
}

// Histogram returns how many elements of all of a lie in each bin, with rank 1. A bin runs from
// its edge to just below the next, but the last includes its end. NaN and what lies outside are
// not counted, and elements of every type are compared exactly. Edges is a list of at least two
// that never decreases and has no NaN, or else the call is [mat.ErrArgument].
func Histogram[T mat.Element](dst *mat.Dense[int64], a mat.Matrix[T], edges mat.Matrix[float64]) (*mat.Dense[int64], error) {
	return host.Histogram[mat.Dense[T], mat.Dense[float64]]("group", &op.Histogram, dst, a, edges)
}
