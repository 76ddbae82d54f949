package array

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// alwaysFits is a size that is not worth asking the system about.
const alwaysFits = 16 << 20

// CheckRoom checks that an array of this shape and kind may exist, and is no
// larger than the machine's memory. Go ends a program that asks for more.
func CheckRoom(c *layout.Check, shape []int, k elem.Kind) {
	bytes := k.Bytes(c.Size(shape, k))
	if bytes <= alwaysFits {
		return
	}
	if total, known := mem.Total(); known && uint64(bytes) > total {
		c.Fail(errs.ErrTooLarge, "shape %v of %v takes %d bytes, but the machine has %d of memory and swap",
			slices.Clone(shape), k, bytes, total)
	}
}

// CheckOutput checks that dst, the output with the given name, has the result's
// shape, or that there is room for the result if dst is nil.
func CheckOutput[D Dense[T], T any](c *layout.Check, name string, dst *D, shape []int) {
	if dst == nil {
		CheckRoom(c, shape, elem.KindOf[T]())
		return
	}
	a := Array[T](*dst)
	c.Dst(name, a.Layout().Shape, shape)
}

// Output returns dst, or a new array if dst is nil, as the result of the
// given shape. It comes after the other checks, and returns nil if any failed.
func Output[D Dense[T], T any](c *layout.Check, dst *D, shape []int) (d *D, v View) {
	d = OutputTo(&v, c, dst, shape)
	return d, v
}

// OutputTo is Output for a View that exists already, and is zero.
func OutputTo[D Dense[T], T any](v *View, c *layout.Check, dst *D, shape []int) *D {
	if dst != nil {
		load(v, dst)
		c.Dst("dst", v.Shape, shape)
	} else {
		CheckRoom(c, shape, elem.KindOf[T]())
	}
	switch {
	case c.Err != nil:
		return nil
	case dst == nil:
		*v = New(elem.KindOf[T](), shape)
		return Wrap[D](*v)
	}
	return dst
}
