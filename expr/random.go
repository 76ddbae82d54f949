package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	samplers "github.com/cumulus/cumulus/internal/kernel/random"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
)

// Uniform is [random.Uniform]. It takes its draws from src now, which moves src
// on, and makes the same numbers of them at each evaluation.
func Uniform[T mat.Float](src *random.Source, shape ...int) Array[T] {
	return sample[T](&op.Uniform, samplers.Uniform(elem.KindOf[T]()), src, shape)
}

// Normal is [random.Normal], on the terms of [Uniform].
func Normal[T mat.Float](src *random.Source, shape ...int) Array[T] {
	return sample[T](&op.Normal, samplers.Normal(elem.KindOf[T]()), src, shape)
}

// Integers is [random.Integers], on the terms of [Uniform].
func Integers[T mat.Int](src *random.Source, lo, hi T, shape ...int) Array[T] {
	c := checkOf(&op.Integers.Info)
	count := op.CountFrom(c, int64(lo), int64(hi))
	if c.Err != nil {
		return arrayOf[T](graph.Failed(c))
	}
	return sample[T](&op.Integers, samplers.Integers(elem.KindOf[T](), int64(lo), count), src, shape, lo, hi)
}

// A sampling makes an array of draws that have been set aside.
type sampling struct {
	*general
	source op.Source
}

// Arguments has a copy of the source, which a function may move on.
func (s *sampling) Arguments() []any {
	source := random.Source(s.source)
	return append(arguments(&source), s.arguments...)
}

func sample[T mat.Element](d *op.Distribution, sampler samplers.Sampler, src *random.Source, shape []int, parameters ...any) Array[T] {
	c, k, source := checkOf(&d.Info), elem.KindOf[T](), (*op.Source)(src)
	d.Check(c, k, source, nil, shape)
	if c.Err != nil {
		return arrayOf[T](graph.Failed(c))
	}
	s := &sampling{creating(k, shape, parameters...), *source}
	s.cut = func(_ *graph.Node, axis int, _ []int) graph.Role {
		if axis > 0 {
			return graph.Whole // so that a block's draws follow each other
		}
		return graph.Free
	}
	s.run = func(b *fuse.Block) error {
		seed, block := s.source.Next()
		from := elementwise.Sampling{Sampler: sampler, Stream: samplers.NewPhilox(seed), Block: block}
		if b.IsPart {
			from.First = b.Origin[0] * b.Node.Strides[0]
		}
		elementwise.Sample(b.Out[0], from)
		return nil
	}
	source.Advance(layout.Len(shape))
	return arrayOf[T](graph.Apply(d.Name, s))
}
