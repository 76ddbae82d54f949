package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/random"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/op"
)

// Sample fills an array with the next numbers of src, from a distribution without parameters.
func Sample[D array.Dense[T], T any](pkg string, d *op.Distribution, samplerOf func(elem.Kind) random.Sampler, dst *D, src *op.Source, shape []int) (*D, error) {
	return sampleTo(&layout.Check{Package: pkg, Op: d.Name}, d, samplerOf(elem.KindOf[T]()), dst, src, shape)
}

// SampleIntegers is Sample for the integers from lo to below hi.
func SampleIntegers[D array.Dense[T], T any](pkg string, d *op.Distribution, dst *D, src *op.Source, lo, hi int64, shape []int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	return sampleTo(&c, d, random.Integers(elem.KindOf[T](), lo, op.CountFrom(&c, lo, hi)), dst, src, shape)
}

func sampleTo[D array.Dense[T], T any](c *layout.Check, d *op.Distribution, sampler random.Sampler, dst *D, src *op.Source, shape []int) (*D, error) {
	var given []int
	if dst != nil {
		given = array.ViewOf(dst).Shape
	}
	dst, out := array.Output(c, dst, d.Check(c, elem.KindOf[T](), src, given, shape))
	if c.Err == nil {
		seed, block := src.Next()
		elementwise.Sample(out, elementwise.Sampling{Sampler: sampler, Stream: random.NewPhilox(seed), Block: block})
		src.Advance(out.Len())
	}
	return dst, c.Err
}
