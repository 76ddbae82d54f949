package gpu

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// BinCount returns how often each key occurs, as group.BinCount does. The check of the keys reads one number back.
func BinCount[I mat.Int](dst *Dense[int64], keys *Dense[I], groups int) (*Dense[int64], error) {
	c := begin(op.BinCount.Name)
	x := c.operand("keys", keys)
	shape := op.BinCount.Check(&c.Check, x.Kind, groups)
	c.checkIndices(x, groups)
	return countTo(c, kernel{"bins", "count_keys"}, dst, shape, x, view{})
}

// Histogram returns how many elements lie in each bin, as group.Histogram does. The check of the edges reads one number back.
func Histogram[T mat.Element](dst *Dense[int64], a *Dense[T], edges *Dense[float64]) (*Dense[int64], error) {
	c := begin(op.Histogram.Name)
	x, list := c.source(a), c.operand("edges", edges)
	shape, _ := op.Histogram.Check(&c.Check, x.Kind, list.Layout)
	list = c.contiguous(list)
	bad, found := c.firstFound(func(first view) {
		c.each(kernel{"bins", "check_edges"}, shape[0], params{first.Address, list.Address, uint64(shape[0])})
	})
	if found {
		op.Histogram.BadEdge(&c.Check, bad)
	}
	return countTo(c, kernel{"bins", "count_bins"}, dst, shape, x, list)
}

// countTo ends a count whose arguments have been checked.
func countTo(c *call, k kernel, dst *Dense[int64], shape []int, x, edges view) (*Dense[int64], error) {
	dst, out := output(c, dst, shape)
	if c.Err != nil || out.Len() == 0 {
		return finish(c, dst)
	}
	x, edges = c.detach(c.contiguous(x), out), c.detach(edges, out)
	c.inRowMajor(out, func(counts view) {
		c.setBytes(counts.Address, 0, counts.bytes())
		p := params{counts.Address, x.Address, edges.Address}
		p.ints(x.Len(), shape[0])
		const fewestPacks = 8 // for a thread, since each block adds its own counts in the end
		c.start(k.of(x.Kind), min(ceilDiv(x.bytes(), fewestPacks*packBytes*blockThreads), 2*busyBlocks), p)
	})
	return finish(c, dst)
}

// Starts marks the first element of each run of equal keys, as group.Starts does.
func Starts[T mat.Element](dst *Mask, keys *Dense[T], axis int) (*Mask, error) {
	return boundaries(&op.Starts, dst, keys, axis)
}

// Ends marks the last element of each run that [Starts] begins.
func Ends[T mat.Element](dst *Mask, keys *Dense[T], axis int) (*Mask, error) {
	return boundaries(&op.Ends, dst, keys, axis)
}

func boundaries(d *op.Boundary, dst *Mask, keys resident, axis int) (*Mask, error) {
	c := begin(d.Name)
	x := c.operand("keys", keys)
	axis = d.Check(&c.Check, x.Kind, x.Shape, axis)
	dst, out := output(c, dst, x.Shape)
	if c.Err == nil && x.Len() > 0 {
		inner, steps := layout.Len(x.Shape[axis+1:]), x.Shape[axis]
		p := params{out.Address, c.detach(c.contiguous(x), out).Address}
		p.ints(x.Len(), d.Neighbour*inner, max(0, d.Neighbour)*(steps-1))
		p.divisor(inner)
		p.divisor(steps)
		c.each(kernel{"bins", "boundaries"}.of(x.Kind), x.Len(), p)
	}
	return finish(c, dst)
}
