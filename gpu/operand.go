package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// operand returns the elements of r, the argument with the given name, and
// keeps them until the call ends. If r cannot be used the view is 0×0.
func (c *call) operand(name string, r resident) view {
	v, _ := c.hold(name, r)
	return v
}

// source is operand for the only input, which is called a, or m if it is a mask.
func (c *call) source(r resident) view {
	if r.kind() == elem.Bit {
		return c.operand("m", r)
	}
	return c.operand("a", r)
}

// optional is operand for an argument that may be nil. It then returns the zero view.
func (c *call) optional(name string, r resident) view {
	if r.core() == nil {
		return view{}
	}
	return c.operand(name, r)
}

// hold is operand, and also returns the storage, which is nil after a failure.
func (c *call) hold(name string, r resident) (view, *storage) {
	a := r.core()
	switch {
	case a == nil:
		c.Fail(mat.ErrArgument, "%s is nil", name)
	case a.device == nil:
		c.Fail(mat.ErrArgument, "%s is a zero value, which is on no device", name)
	case c.device == nil:
		c.enter(a.device)
	case a.device != c.device:
		c.Fail(ErrDevice, "%s is on another Device (%v) than the other operands (%v)", name, a.device, c.device)
	}
	if c.Err == nil {
		if s := a.storage.Load(); s.retain() {
			c.held = append(c.held, s)
			return a.view, s
		}
		c.Fail(ErrFreed, "%s has been freed", name)
	}
	return view{Layout: layout.Empty, Kind: r.kind()}, nil
}

// output returns dst, or a new row-major array or mask that holds junk if dst
// is nil, as the result of the given shape. It comes after the other checks.
func output[D any, P pointer[D]](c *call, dst P, shape []int) (P, view) {
	return outputNamed(c, "dst", dst, shape)
}

// outputNamed is output for an argument that is not called dst.
func outputNamed[D any, P pointer[D]](c *call, name string, dst P, shape []int) (P, view) {
	if dst != nil {
		v := c.operand(name, dst)
		c.Dst(name, v.Shape, shape)
		return dst, v
	}
	v, s := c.allocate(dst.kind(), shape)
	return result[D, P](c, v, s), v
}

// result returns a new array or mask for v that shares s, or nil after a failure.
func result[D any, P pointer[D]](c *call, v view, s *storage) P {
	if c.Err != nil {
		return nil
	}
	p := P(new(D))
	a := p.core()
	a.view, a.device = v, c.device
	s.retain()
	a.storage.Store(s)
	c.results = append(c.results, a)
	return p
}
