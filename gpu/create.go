package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// Zeros returns an array of zeros on d.
func Zeros[T mat.Element](d *Device, shape ...int) (*Dense[T], error) {
	return zeros[Dense[T]](beginOn("Zeros", d), shape)
}

// ZerosMask returns a mask on d with no element marked.
func ZerosMask(d *Device, shape ...int) (*Mask, error) {
	return zeros[Mask](beginOn("ZerosMask", d), shape)
}

func zeros[D any, P pointer[D]](c *call, shape []int) (P, error) {
	p, out := output(c, P(nil), shape)
	c.setBytes(out.Address, 0, out.bytes())
	return finish(c, p)
}

// OnesMask returns a mask on d with every element marked.
func OnesMask(d *Device, shape ...int) (*Mask, error) {
	c := beginOn("OnesMask", d)
	m, out := output(c, (*Mask)(nil), shape)
	whole, rest := out.Len()/8, out.Len()%8
	c.setBytes(out.Address, 0xff, whole)
	c.setBytes(out.Address+uint64(whole), 0, out.bytes()-whole)
	c.setBytes(out.Address+uint64(whole), 1<<rest-1, min(rest, 1))
	return finish(c, m)
}

// Wrap returns the row-major array at ptr in the primary context of d. It
// borrows the memory and never frees it; the caller vouches for its size and
// keeps it allocated until the work queued on it is done. A ptr that is not
// aligned for T, or is 0 for a shape with elements, is [mat.ErrArgument].
func Wrap[T mat.Element](d *Device, ptr uintptr, shape ...int) (*Dense[T], error) {
	return wrap[Dense[T]](beginOn("Wrap", d), elem.KindOf[T](), ptr, shape)
}

// WrapMask is [Wrap] for 64-bit words that are packed as [Mask] says. The
// caller vouches that the spare bits are 0.
func WrapMask(d *Device, ptr uintptr, shape ...int) (*Mask, error) {
	return wrap[Mask](beginOn("WrapMask", d), elem.Bit, ptr, shape)
}

func wrap[D any, P pointer[D]](c *call, k elem.Kind, ptr uintptr, shape []int) (P, error) {
	switch n, alignment := c.Size(shape, k), k.Bytes(1); {
	case ptr == 0 && n > 0:
		c.Fail(mat.ErrArgument, "ptr is 0, but shape %v has elements", slices.Clone(shape))
	case ptr%uintptr(alignment) != 0:
		c.Fail(mat.ErrArgument, "ptr %#x is not a multiple of %d", ptr, alignment)
	}
	s := unowned()
	c.held = append(c.held, s)
	return finish(c, result[D, P](c, view{Layout: layout.RowMajor(shape), Kind: k, Address: uint64(ptr)}, s))
}
