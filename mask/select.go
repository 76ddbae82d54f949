package mask

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Fill returns a with v where m is marked. The mask broadcasts to a and never
// enlarges it, so one of rank 1 has a mark for each column. (In scan.Skip it lies
// along the scan's axis.) A v that an integer T cannot hold is [mat.ErrRange].
func Fill[T mat.Element, S mat.Number](dst *mat.Dense[T], a mat.Matrix[T], m *Dense, v S) (*mat.Dense[T], error) {
	return host.Fill("mask", &op.Fill, dst, a, m, elem.NumberOf(v))
}

// Where returns a where m is marked and b elsewhere; all three broadcast
// together. It selects and never multiplies, so a NaN that is not chosen stays
// hidden.
func Where[T mat.Element](dst *mat.Dense[T], m *Dense, a, b mat.Matrix[T]) (*mat.Dense[T], error) {
	return host.Where("mask", &op.Where, dst, m, a, b)
}

// Select returns the marked elements of a, in row-major order, with rank 1.
// The mask broadcasts to a and never enlarges it.
func Select[T mat.Element](a mat.Matrix[T], m *Dense) (*mat.Dense[T], error) {
	return host.Select[mat.Dense[T]]("mask", &op.Select, a, m)
}

// Compress returns the rows, columns or slabs of a that m marks. The mask is a
// list as long as axis.
func Compress[T mat.Element](a mat.Matrix[T], m *Dense, axis int) (*mat.Dense[T], error) {
	return host.Compress[mat.Dense[T]]("mask", &op.Compress, a, m, axis)
}

// Nonzero returns the indices of the marked elements in row-major order, as a
// matrix with a row for each and a column for each axis.
func Nonzero(m *Dense) (*mat.Dense[int64], error) {
	return host.Nonzero[mat.Dense[int64]]("mask", &op.Nonzero, m)
}
