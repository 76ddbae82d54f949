package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Quantile replaces each lane by one entry for each q, with the bits of order.Quantile. It sorts the whole lane.
func Quantile[T mat.Float](dst, a *Dense[T], axis int, q ...float64) (*Dense[T], error) {
	return quantiles(&op.Quantiles, dst, a, axis, q...)
}

// NaNQuantile is [Quantile] of the elements that are not NaN.
func NaNQuantile[T mat.Float](dst, a *Dense[T], axis int, q ...float64) (*Dense[T], error) {
	return quantiles(&op.NaNQuantiles, dst, a, axis, q...)
}

// Median is [Quantile] at 0.5.
func Median[T mat.Float](dst, a *Dense[T], axis int) (*Dense[T], error) {
	return quantiles(&op.Median, dst, a, axis, 0.5)
}

// NaNMedian is [Median] of the elements that are not NaN.
func NaNMedian[T mat.Float](dst, a *Dense[T], axis int) (*Dense[T], error) {
	return quantiles(&op.NaNMedian, dst, a, axis, 0.5)
}

func quantiles[T mat.Float](d *op.Quantiling, dst, a *Dense[T], axis int, fractions ...float64) (*Dense[T], error) {
	c := begin(d.Name)
	x := c.source(a)
	shape, axis := d.Check(&c.Check, x.Kind, x.Shape, axis, fractions)
	dst, out := output(c, dst, shape)
	if c.Err != nil || out.Len() == 0 {
		return finish(c, dst)
	}
	x = lanesLast(x, axis)
	q := quantiling{src: c.temporary(x.Kind, x.Shape), groups: 1, entries: len(fractions), skipsNaN: d.SkipsNaN}
	if x.Len() > 0 {
		c.code("decode", q.src, c.sortLanes(x, false, false), false)
	}
	c.inRowMajor(lanesLast(out, axis), func(flat view) {
		for entry, fraction := range fractions {
			c.quantile(flat, q, entry, fraction)
		}
	})
	return finish(c, dst)
}

// A quantiling is sorted lanes, or lanes and their order by group; order.cu describes it.
type quantiling struct {
	src             view
	byGroup         sortedLanes
	groups, entries int // of the result, for each lane and for each group
	skipsNaN        bool
}

// quantile writes one entry of each group of each lane.
func (c *call) quantile(out view, q quantiling, entry int, fraction float64) {
	p := newParams()
	p.anyArray(out, q.src, q.byGroup.keys)
	p.words(q.byGroup.positions.Address)
	p.ints(out.Len()/q.entries, q.src.Shape[len(q.src.Shape)-1], entry, q.entries)
	p.flags(q.skipsNaN)
	p.words(math.Float64bits(fraction))
	p.divisor(q.groups)
	c.each(kernel{"order", "quantile"}, out.Len()/q.entries, p)
}
