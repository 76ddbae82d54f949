package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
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

	src, times := c.contiguous(c.detachUnlessSame(s.operands[scanSrc], out)), c.detach(times, out)
	c.inRowMajor(out, func(flat view) { c.fillGaps(s, flat, src, times) })
	return finish(c, dst)
}

// fillGaps queues the kernels, on row-major arrays; interpolate.cu describes their fields.
func (c *call) fillGaps(s *scanning, out, src, times view) {
	var skips, restarts, cuts, earlierCuts view
	if s.Has(op.Skip) {
		skips = c.whole(s.operands[scanSkip], out.Shape)
	}
	columns := s.stepLen()
	chunks := []int{ceilDiv(out.Len()/columns, warpThreads), columns}
	present, before, after := c.temporary(elem.Int32, chunks), c.temporary(elem.Int64, chunks), c.temporary(elem.Int64, chunks)
	if s.Has(op.Restart) {
		restarts, cuts, earlierCuts = c.whole(s.operands[scanRestart], out.Shape), c.temporary(elem.Int32, chunks), c.temporary(elem.Int64, chunks)
	}
	p := newParams()
	p.words(out.Address, src.Address, skips.Address, restarts.Address)
	p.list(times)
	p.words(uint64(out.Len()/columns), uint64(s.Count(op.Limit)))
	p.flags(s.Has(op.Reverse))
	p.divisor(columns)
	p.divisor(s.Steps(out.Shape))
	p.words(present.Address, before.Address, after.Address, cuts.Address, earlierCuts.Address, uint64(present.Len()))
	survey := kernel{"interpolate", "survey"}.of(out.Kind)
	c.start(survey, c.blocksFor(survey, present.Len()), p)
	c.scan(cumMax, plainScan(before, before, 0, op.Exclusive))
	c.scan(cumMin, plainScan(after, after, 0, op.Exclusive|op.Reverse))
	if s.Has(op.Restart) {
		c.scan(cumSum, plainScan(earlierCuts, earlierCuts, 0, op.Exclusive))
	}
	c.each(kernel{"interpolate", "fill"}.of(out.Kind), present.Len(), p)
}

// checkTimes lets the times go back only where every lane restarts.
func (c *call) checkTimes(s *scanning, times view) {
	n := s.Steps(s.shape())
	if times.Address == 0 || n < 2 {
		return
	}
	falls, p := c.temporary(elem.Bit, []int{n - 1}), newParams()
	p.words(falls.Address)
	p.list(times)
	p.ints(n - 1)
	c.each(kernel{"interpolate", "mark_falls"}, n-1, p)
	if restarts := s.operands[scanRestart]; restarts.Address != 0 {
		falls.Layout = falls.Along(s.Axis, len(s.shape()))
		first := 1
		if s.Has(op.Reverse) {
			first = 0
		}
		between := term{view: restarts.with(c.Slice(restarts.Stretched(s.shape()), s.Axis, first, first+n-1))}
		unmarked := c.temporary(elem.Bit, between.Shape)
		c.combine(firstAlone, unmarked, term{view: falls}, between)
		falls = unmarked
	}
	if c.readInt(c.countMarks(falls, c.Reduce(falls.Shape, nil))) > 0 {
		s.descriptor.TimesDecrease(&c.Check)
	}
}
