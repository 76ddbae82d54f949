package mat

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/layout"
)

// Reshape returns d's elements, in row-major order, in another shape. One
// length may be -1, and is then inferred. The result is a view if strides can
// describe it, as they always can for a contiguous d, and else a copy.
func (d *Dense[T]) Reshape(shape ...int) (*Dense[T], error) {
	return host.Reshape("mat", d, shape)
}

// Transpose returns the view whose axis i is d's axes[i]. With no axes it
// reverses them.
func (d *Dense[T]) Transpose(axes ...int) (*Dense[T], error) {
	return host.View("mat", "Transpose", d, func(c *layout.Check, v array.View) array.View {
		return v.With(c.Transpose(v.Layout, axes), 0)
	})
}

// Slice returns the view of positions start to end-1 on axis. It needs
// 0 ≤ start ≤ end ≤ the axis's length.
func (d *Dense[T]) Slice(axis, start, end int) (*Dense[T], error) {
	return host.View("mat", "Slice", d, func(c *layout.Check, v array.View) array.View {
		return v.With(c.Slice(v.Layout, axis, start, end))
	})
}

// Squeeze returns the view without the given axes, which must have length 1.
// With no axes it drops all of length 1.
func (d *Dense[T]) Squeeze(axes ...int) (*Dense[T], error) {
	return host.Squeeze("mat", d, axes)
}

// Unsqueeze returns the view with a new axis of length 1, which is axis of the result.
func (d *Dense[T]) Unsqueeze(axis int) (*Dense[T], error) {
	return host.Unsqueeze("mat", d, axis)
}

// SwapAxes returns the view in which axes i and j have changed places.
func (d *Dense[T]) SwapAxes(i, j int) (*Dense[T], error) {
	return host.View("mat", "SwapAxes", d, func(c *layout.Check, v array.View) array.View {
		return v.With(c.SwapAxes(v.Layout, i, j), 0)
	})
}

// Pick returns the view of position i on axis, without that axis. An i outside
// it is [ErrIndex].
func (d *Dense[T]) Pick(axis, i int) (*Dense[T], error) {
	return host.View("mat", "Pick", d, func(c *layout.Check, v array.View) array.View {
		return v.With(c.Pick(v.Layout, axis, i))
	})
}

// Step returns the view of every step-th position on axis, from the first on. A
// step below 1 is [ErrArgument]; [Flip] reverses.
func (d *Dense[T]) Step(axis, step int) (*Dense[T], error) {
	return host.View("mat", "Step", d, func(c *layout.Check, v array.View) array.View {
		return v.With(c.Step(v.Layout, axis, step), 0)
	})
}

// Diagonal returns the view in which the diagonal of the last two axes takes
// their place. A rank below 2 is [ErrShape].
func (d *Dense[T]) Diagonal() (*Dense[T], error) {
	return host.View("mat", "Diagonal", d, func(c *layout.Check, v array.View) array.View {
		return v.With(c.Diagonal(v.Layout), 0)
	})
}
