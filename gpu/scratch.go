package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
)

// temporary returns a row-major array that holds junk and lasts until the call ends.
func (c *call) temporary(k elem.Kind, shape []int) view {
	v, _ := c.allocate(k, shape)
	return v
}

func (c *call) allocate(k elem.Kind, shape []int) (view, *storage) {
	n := c.Size(shape, k)
	s := c.take(k.Bytes(n))
	if s == nil {
		return view{Layout: layout.Empty, Kind: k}, nil
	}
	return view{Layout: layout.RowMajor(shape), Kind: k, Address: s.address()}, s
}

// take returns storage from the pool that the call holds, or nil after a failure.
func (c *call) take(bytes int) *storage {
	if c.Err != nil {
		return nil
	}
	s, err := c.device.pool.take(bytes)
	c.driver(err)
	if c.Err == nil {
		c.held = append(c.held, s)
	}
	return s
}

// scratch returns the address, a multiple of 256, of junk that lasts until the call ends.
func (c *call) scratch(bytes int) uint64 { return c.take(bytes).address() }

// zeroedScratch is scratch that holds zeros.
func (c *call) zeroedScratch(bytes int) uint64 {
	address := c.scratch(bytes)
	c.setBytes(address, 0, bytes)
	return address
}

// clone returns a row-major copy of v that lasts until the call ends.
func (c *call) clone(v view) view {
	clone, _ := c.duplicate(v)
	return clone
}

// duplicate is clone, and also returns the storage, for a result to share.
func (c *call) duplicate(v view) (view, *storage) {
	clone, s := c.allocate(v.Kind, v.Shape)
	if c.Err == nil {
		c.copy(clone, v)
	}
	return clone, s
}

// contiguous returns v, or a clone unless v is row-major without gaps.
func (c *call) contiguous(v view) view {
	if v.IsContiguous() && v.At == 0 {
		return v
	}
	return c.clone(v)
}

// whole is contiguous for a view that is first broadcast to a shape.
func (c *call) whole(v view, shape []int) view { return c.contiguous(v.with(v.Stretched(shape), 0)) }

// detach returns v, or a copy if writing out could change it.
func (c *call) detach(v, out view) view {
	if c.Err == nil && v.Address != 0 && v.overlaps(out) {
		return c.clone(v)
	}
	return v
}

// detachUnlessSame is detach for a kernel that reads each element before it
// writes that element's result.
func (c *call) detachUnlessSame(v, out view) view {
	if v.is(out) {
		return v
	}
	return c.detach(v, out)
}
