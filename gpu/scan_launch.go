package gpu

import (
	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// scan queues s, whose outputs have been found.
func (c *call) scan(k kernel, s *scanning) { c.moveCarry(s, c.queueScan(k, s)) }

// queueScan is scan, but leaves the Carry as it is, and returns its next state.
func (c *call) queueScan(k kernel, s *scanning) (next *carriedState) {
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
	c.turnMasks(s, s.operands[:])
	k = k.of(s.operands[scanSrc].Kind)
	code := c.lookUp(k)
	switch {
	case c.Err != nil:
	case s.Has(op.Resume):
		return c.resume(k, code, s)
	case layout.Len(s.shape()) > 0:
		c.startScan(k, code, s)
	}
	return nil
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
		p.port(v, plan.steps.Stride[i], first, direction)
		p.flags(plan.isPacked(i, v, reverse))
	}
	p.words(s.carried)
	p.ints(code.StateBytes)
	p.flags(s.Has(op.Exclusive), s.Has(op.SkipNaN), !s.Has(op.Exclusive|op.SkipNaN|op.Skip), s.Has(op.KeepGaps))
	p.flags(plan.period > 0 || s.Has(op.Restart), s.Has(op.From))
	p.words(s.initial.value, uint64(s.position+int64(first)))
	p.ints(direction)
	p.words(s.parameters[:]...)
	p.divisor(max(plan.period, 1))
	p.words(everyNth(plan.period, plan.runSteps))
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
