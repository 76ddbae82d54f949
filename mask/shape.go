package mask

import (
	"github.com/cumulus/cumulus/internal/apply"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
)

// Reshape returns the view of m with another shape. One length may be -1, and
// is then inferred.
func (m *Dense) Reshape(shape ...int) (*Dense, error) { return apply.Reshape("mask.Reshape", m, shape) }

// Squeeze returns the view without the given axes, which must have length 1.
// With no axes it drops all of length 1.
func (m *Dense) Squeeze(axes ...int) (*Dense, error) { return apply.Squeeze("mask.Squeeze", m, axes) }

// Unsqueeze returns the view with a new axis of length 1, which is axis of the result.
func (m *Dense) Unsqueeze(axis int) (*Dense, error) {
	return apply.Unsqueeze("mask.Unsqueeze", m, axis)
}

// Transpose returns the mask whose axis i is m's axes[i]. With no axes it
// reverses them. Packed bits have no strided views, so it copies.
func Transpose(dst, m *Dense, axes ...int) (*Dense, error) {
	c := layout.Check{Op: "mask.Transpose"}
	v := strided.Operand(&c, "m", m)
	v.Layout = c.Transpose(v.Layout, axes)
	return apply.Copy(&c, dst, &v, v.Shape)
}

// Slice returns a copy of positions start to end-1 on axis. It needs
// 0 ≤ start ≤ end ≤ the axis's length.
func Slice(dst, m *Dense, axis, start, end int) (*Dense, error) {
	c := layout.Check{Op: "mask.Slice"}
	v := strided.Operand(&c, "m", m)
	v = v.With(c.Slice(v.Layout, axis, start, end))
	return apply.Copy(&c, dst, &v, v.Shape)
}
