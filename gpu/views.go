package gpu

// Reshape returns a's elements, in row-major order, in another shape. One
// length may be -1, and is then inferred. The result is a view if strides can
// describe it, as they always can for a contiguous a, and else a copy.
func (a *Dense[T]) Reshape(shape ...int) (*Dense[T], error) { return reshape(a, shape) }

// Transpose returns the view whose axis i is a's axes[i]. With no axes it
// reverses them.
func (a *Dense[T]) Transpose(axes ...int) (*Dense[T], error) {
	return rearrange("Transpose", a, func(c *call, v view) view { return v.with(c.Transpose(v.Layout, axes), 0) })
}

// Slice returns the view of positions start to end-1 on axis. It needs
// 0 ≤ start ≤ end ≤ the axis's length.
func (a *Dense[T]) Slice(axis, start, end int) (*Dense[T], error) {
	return rearrange("Slice", a, func(c *call, v view) view { return v.with(c.Slice(v.Layout, axis, start, end)) })
}

// Squeeze returns the view without the given axes, which must have length 1.
// With no axes it drops all of length 1.
func (a *Dense[T]) Squeeze(axes ...int) (*Dense[T], error) { return squeeze(a, axes) }

// Unsqueeze returns the view with a new axis of length 1, which is axis of the result.
func (a *Dense[T]) Unsqueeze(axis int) (*Dense[T], error) { return unsqueeze(a, axis) }

// SwapAxes returns the view in which axes i and j have changed places.
func (a *Dense[T]) SwapAxes(i, j int) (*Dense[T], error) {
	return rearrange("SwapAxes", a, func(c *call, v view) view { return v.with(c.SwapAxes(v.Layout, i, j), 0) })
}

// Pick returns the view of position i on axis, without that axis. An i outside
// it is [mat.ErrIndex].
func (a *Dense[T]) Pick(axis, i int) (*Dense[T], error) {
	return rearrange("Pick", a, func(c *call, v view) view { return v.with(c.Pick(v.Layout, axis, i)) })
}

// Step returns the view of every step-th position on axis, from the first on. A
// step below 1 is [mat.ErrArgument]; [Flip] reverses.
func (a *Dense[T]) Step(axis, step int) (*Dense[T], error) {
	return rearrange("Step", a, func(c *call, v view) view { return v.with(c.Step(v.Layout, axis, step), 0) })
}

// Diagonal returns the view in which the diagonal of the last two axes takes
// their place. A rank below 2 is [mat.ErrShape].
func (a *Dense[T]) Diagonal() (*Dense[T], error) {
	return rearrange("Diagonal", a, func(c *call, v view) view { return v.with(c.Diagonal(v.Layout), 0) })
}

// Reshape returns the view of m with another shape. One length may be -1, and
// is then inferred.
func (m *Mask) Reshape(shape ...int) (*Mask, error) { return reshape(m, shape) }

// Squeeze returns a view of m, as [Dense.Squeeze] does of an array.
func (m *Mask) Squeeze(axes ...int) (*Mask, error) { return squeeze(m, axes) }

// Unsqueeze returns a view of m, as [Dense.Unsqueeze] does of an array.
func (m *Mask) Unsqueeze(axis int) (*Mask, error) { return unsqueeze(m, axis) }

// rearrange returns the view that arrange makes of p's elements.
func rearrange[D any, P pointer[D]](name string, p P, arrange func(c *call, v view) view) (P, error) {
	c := begin(name)
	v, s := c.hold("the array", p)
	return finish(c, result[D, P](c, arrange(c, v), s))
}

func squeeze[D any, P pointer[D]](p P, axes []int) (P, error) {
	return rearrange("Squeeze", p, func(c *call, v view) view { return v.with(c.Squeeze(v.Layout, axes), 0) })
}

func unsqueeze[D any, P pointer[D]](p P, axis int) (P, error) {
	return rearrange("Unsqueeze", p, func(c *call, v view) view { return v.with(c.Unsqueeze(v.Layout, axis), 0) })
}

func reshape[D any, P pointer[D]](p P, shape []int) (P, error) {
	c := begin("Reshape")
	v, s := c.hold("the array", p)
	l, isView := c.Reshape(v.Layout, v.Kind, shape)
	if !isView {
		v, s = c.duplicate(v)
	}
	return finish(c, result[D, P](c, v.with(l, 0), s))
}
