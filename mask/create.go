package mask

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mat"
)

// New returns the mask of the given shape with a copy of data, in row-major
// order. No shape means rank 0, which has one element.
func New(data []bool, shape ...int) (*Dense, error) {
	c := layout.Check{Package: "mask", Op: "New"}
	c.Holds(shape, elem.Bit, len(data))
	m, _ := array.Output[Dense](&c, nil, shape)
	for i := range m.Words() {
		var word uint64
		for j, v := range data[64*i : min(len(data), 64*i+64)] {
			word |= kernel.BitOf(v) << (j & 63)
		}
		m.Words()[i] = word
	}
	return m, c.Err
}

// FromWords returns the mask that shares words, which are laid out as [Dense]
// says. Too many or too few are [mat.ErrShape], and a spare bit that is set is
// [mat.ErrArgument].
func FromWords(words []uint64, shape ...int) (*Dense, error) {
	c := layout.Check{Package: "mask", Op: "FromWords"}
	n := c.Size(shape, elem.Bit)
	if want := (n + 63) / 64; len(words) != want {
		c.Fail(mat.ErrShape, "shape %v takes %d words, but there are %d", slices.Clone(shape), want, len(words))
	} else if n%64 != 0 && words[want-1]>>(n%64) != 0 {
		c.Fail(mat.ErrArgument, "the last word has bits set past element %d", n-1)
	}
	if c.Err != nil {
		return nil, c.Err
	}
	return array.Make[Dense](slices.Clip(words), layout.RowMajor(shape)), nil
}

// Zeros returns a mask with no element marked.
func Zeros(shape ...int) (*Dense, error) { return host.Zeros[Dense]("mask", "Zeros", shape) }

// Ones returns a mask with every element marked.
func Ones(shape ...int) (*Dense, error) {
	m, err := host.Zeros[Dense]("mask", "Ones", shape)
	if err != nil {
		return nil, err
	}
	return Not(m, m)
}

// FromFunc marks the elements of a for which keep returns true. It calls keep
// once for each, in row-major order, on the calling goroutine.
func FromFunc[T mat.Element](dst *Dense, a mat.Matrix[T], keep func(T) bool) (*Dense, error) {
	return host.MarkIf[mat.Dense[T]]("mask", "FromFunc", dst, a, keep)
}
