package gpu

import (
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
)

// Uniform returns numbers from 0 to below 1 on d, with the bits of [random.Uniform].
// It moves src on as that does, so a stream may pass between the host and a device.
// With a dst, which must be on d, the shape may be left out.
func Uniform[T mat.Float](d *Device, dst *Dense[T], src *random.Source, shape ...int) (*Dense[T], error) {
	return sample(beginOn(op.Uniform.Name, d), &op.Uniform, "uniform", dst, src, shape)
}

// Normal is [Uniform] for the numbers of [random.Normal], whose last bits may differ.
func Normal[T mat.Float](d *Device, dst *Dense[T], src *random.Source, shape ...int) (*Dense[T], error) {
	return sample(beginOn(op.Normal.Name, d), &op.Normal, "normal", dst, src, shape)
}

// Integers is [Uniform] for the numbers of [random.Integers], from lo to below hi.
// A hi that is not above lo is [mat.ErrArgument].
func Integers[T mat.Int](d *Device, dst *Dense[T], src *random.Source, lo, hi T, shape ...int) (*Dense[T], error) {
	c := beginOn(op.Integers.Name, d)
	count := op.CountFrom(&c.Check, int64(lo), int64(hi))
	return sample(c, &op.Integers, "integers", dst, src, shape, term{value: uint64(lo)}, term{value: count})
}

func sample[T mat.Element](c *call, d *op.Distribution, name string, dst *Dense[T], src *random.Source, shape []int, parameters ...term) (*Dense[T], error) {
	source := (*op.Source)(src)
	dst, out := output(c, dst, d.Check(&c.Check, dst.kind(), source, c.optional("dst", dst).Shape, shape))
	if c.Err == nil {
		s := inRowMajorOrder(packWidth(out.Kind), append([]term{{view: out}, numbering(out.Shape)}, parameters...)...)
		s.arguments[0], s.arguments[1] = source.Next()
		c.run(kernel{"random", name}.of(out.Kind), s)
	}
	if c.Err == nil {
		source.Advance(out.Len())
	}
	return finish(c, dst)
}
