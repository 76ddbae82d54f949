package mask

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
)

// Reshape returns the view of m with another shape. One length may be -1, and
// is then inferred.
func (m *Dense) Reshape(shape ...int) (*Dense, error) { return host.Reshape("mask", m, shape) }

// Squeeze returns the view without the given axes, which must have length 1.
// With no axes it drops all of length 1.
func (m *Dense) Squeeze(axes ...int) (*Dense, error) { return host.Squeeze("mask", m, axes) }

// Unsqueeze returns the view with a new axis of length 1, which is axis of the result.
func (m *Dense) Unsqueeze(axis int) (*Dense, error) {
	return host.Unsqueeze("mask", m, axis)
}

// Transpose returns the mask whose axis i is m's axes[i]. With no axes it
// reverses them. Packed bits have no strided views, so it copies.
func Transpose(dst, m *Dense, axes ...int) (*Dense, error) {
	return host.TransposeMask("mask", dst, m, axes)
}

// Slice returns a copy of positions start to end-1 on axis. It needs
// 0 ≤ start ≤ end ≤ the axis's length.
func Slice(dst, m *Dense, axis, start, end int) (*Dense, error) {
	return host.SliceMask("mask", dst, m, axis, start, end)
}

// Join lays the parts one after another along axis, as mat.Concat does arrays.
// There must be at least one, and their shapes may differ only on that axis.
func Join(dst *Dense, axis int, parts ...*Dense) (*Dense, error) {
	return host.JoinMasks("mask", &op.JoinMasks, dst, axis, parts)
}
