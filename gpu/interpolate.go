package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// Interpolate fills each gap with a line, with the bits of [scan.Interpolate].
// With [Times] it reads one number back.
func Interpolate[T mat.Float](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	c := begin(op.Interpolate.Name)
	s := c.configure(&op.Interpolate, c.source(a), axis, op.SkippingNaN(opts))
	times := c.optionArray(s, op.Times)
	dst, out := output(c, dst, s.shape())
	if c.Err != nil || out.Len() == 0 {
		return finish(c, dst)
	}
	c.checkTimes(s, times)

	gaps, backward := c.gapsOf(s), s.Options&op.Reverse
	before := c.nearestPresent(s, gaps, s.operands[scanRestart], backward|op.Exclusive)
	after := c.nearestPresent(s, gaps, view{}, backward^op.Reverse)
	src, times := c.contiguous(c.detachUnlessSame(s.operands[scanSrc], out)), c.detach(times, out)
	c.inRowMajor(out, func(flat view) {
		p := newParams()
		p.words(flat.Address, src.Address, before.Address, after.Address)
		p.list(times)
		p.words(uint64(out.Len()), uint64(s.Count(op.Limit)))
		p.divisor(layout.Len(out.Shape[min(s.Axis+1, len(out.Shape)):]))
		p.divisor(s.Steps(out.Shape))
		c.each(kernel{"interpolate", "interpolate"}.of(out.Kind), out.Len(), p)
	})
	return finish(c, dst)
}

// nearestPresent returns, for each element, the row-major number of the last one that is not a gap, or -1.
func (c *call) nearestPresent(of *scanning, gaps, restarts view, course op.Options) view {
	numbers := c.temporary(elem.Int64, gaps.Shape)
	c.apply(kernel{"cast", "arange"}.of(elem.Int64), numbers, numbering(numbers.Shape))
	s := &scanning{operands: [scanOperands]view{scanSrc: numbers, scanDst: numbers, scanSkip: gaps, scanRestart: restarts}}
	s.Options, s.Axis = course|op.Skip, of.Axis
	s.fillWith(scalar(elem.Int64, elem.Int(-1)))
	c.scan(fillForward, s)
	return numbers
}

// checkTimes lets the times go back only where every lane restarts.
func (c *call) checkTimes(s *scanning, times view) {
	n := s.Steps(s.shape())
	if times.Address == 0 || n < 2 {
		return
	}
	from := func(v view, axis, first int) term {
		return term{view: v.with(c.Slice(v.Layout, axis, first, first+n-1))}
	}
	falls := c.temporary(elem.Bit, []int{n - 1})
	c.compare(comparisons[elem.Less], falls, from(times, 0, 1), from(times, 0, 0))
	if restarts := s.operands[scanRestart]; restarts.Address != 0 {
		restarts.Layout, falls.Layout = restarts.Stretched(s.shape()), falls.Along(s.Axis, len(s.shape()))
		between := from(restarts, s.Axis, 1)
		if s.Has(op.Reverse) {
			between = from(restarts, s.Axis, 0)
		}
		unmarked := c.temporary(elem.Bit, between.Shape)
		c.combine(firstAlone, unmarked, term{view: falls}, between)
		falls = unmarked
	}
	if c.readInt(c.countMarks(falls, c.Reduce(falls.Shape, nil))) > 0 {
		s.descriptor.TimesDecrease(&c.Check)
	}
}
