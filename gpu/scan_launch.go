package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// scan queues s, whose outputs have been found.
func (c *call) scan(k kernel, s *scanning) {
	outputs := s.operands[scanDst:scanSkip]
	if s.isPaired {
		outputs, s.operands[scanSecond] = outputs[:1], c.detachUnlessSame(s.operands[scanSecond], s.operands[scanDst])
	}
	for _, out := range outputs {
		if out.Address == 0 {
			continue
		}
		s.operands[scanSrc] = c.detachUnlessSame(s.operands[scanSrc], out)
		for i := scanSkip; i <= scanFrom; i++ {
			s.operands[i] = c.detach(s.operands[i], out)
		}
	}
	if s.Has(op.KeepGaps) && s.Has(op.Skip|op.SkipNaN) && c.Err == nil {
		// The gaps are found before the scan overwrites an input.
		out, gaps := s.operands[scanDst], c.gapsOf(s)
		defer c.apply(kernel{"move", "where"}.moving(out.Kind), out, term{view: gaps}, scalar(out.Kind, elem.Float(math.NaN())), term{view: out})
	}
	k = k.of(s.operands[scanSrc].Kind)
	code := c.lookUp(k)
	switch {
	case c.Err != nil:
	case s.Has(op.Resume):
		c.resume(k, code, s)
	case layout.Len(s.shape()) > 0:
		c.startScan(k, code, s)
	}
}

// gapsOf marks the absent elements of a scan of floats.
func (c *call) gapsOf(s *scanning) view {
	gaps := c.temporary(elem.Bit, s.shape())
	c.combine(firstAlone, gaps, term{view: s.operands[scanSkip]}, term{})
	inputs := []view{s.operands[scanSrc]}
	if s.isPaired {
		inputs = append(inputs, s.operands[scanSecond])
	}
	for i := 0; s.Has(op.SkipNaN) && i < len(inputs); i++ {
		x, nan := term{view: inputs[i]}, c.temporary(elem.Bit, inputs[i].Shape)
		c.compare(comparisons[elem.NotEqual], nan, x, x)
		c.combine(firstAlone|secondAlone|both, gaps, term{view: gaps}, term{view: nan})
	}
	return gaps
}

// startScan queues the kernel; scan_tile.cuh describes its fields.
func (c *call) startScan(k kernel, code *kernels.Kernel, s *scanning) {
	plan, reverse := s.plan(code), s.Has(op.Reverse)
	blocks, chain := plan.groups*plan.tiles, uint64(0)
	if plan.looksBack() {
		chain = c.zeroedScratch(chainBytes(blocks*plan.tileLanes, code.StateBytes))
	}
	first, direction := 0, 1
	if reverse {
		first, direction = max(plan.steps.Len-1, 0), -1
	}

	p := newParams()
	for i, v := range s.operands {
		p.port(v.Address, plan.steps.Stride[i], first, direction)
		p.flags(plan.isPacked(i, v, reverse))
	}
	p.words(s.carried)
	p.ints(code.StateBytes)
	p.flags(s.Has(op.Exclusive), s.Has(op.SkipNaN), !s.Has(op.Exclusive|op.SkipNaN|op.Skip))
	p.flags(plan.period > 0 || s.Has(op.Restart), s.Has(op.From))
	p.words(s.initial.value, uint64(s.position+int64(first)))
	p.ints(direction)
	p.words(s.parameters[:]...)
	p.divisor(max(plan.period, 1))
	p.words(plan.periodMarks())
	p.ints(plan.lanes.Len(), plan.steps.Len, log2(plan.tileLanes))
	p.flags(plan.across)
	p.ints(plan.groups, plan.tiles)
	p.flags(plan.startsRows(plan.runSteps) && !s.Has(op.Resume))
	p.words(chain)
	p.nest(plan.lanes, scanOperands)
	c.start(k, blocks, p)
}

// chainBytes is the size of scan_chain.cuh's Chain: a sector for the tickets, and
// for each node a word to every four bytes of state.
func chainBytes(nodes, stateBytes int) int { return sectorBytes + nodes*2*stateBytes }
