package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// A scanPlan cuts a scan into tiles; scan_tile.cuh describes them. Its three
// shapes are those of scan.cuh.
type scanPlan struct {
	lanes layout.Nest
	steps layout.Loop

	across                    bool // whether neighbouring threads take neighbouring lanes
	tileLanes, runs, runSteps int
	groups, tiles             int
}

// scanRecordBytes is the most that a tile publishes for a lane: two states of
// two words, and a flag.
const scanRecordBytes = 5 * 8

// scan queues s, whose outputs have been found.
func (c *call) scan(k kernel, s *scanning) {
	for _, out := range s.operands[scanDst:scanSkip] {
		if out.Address == 0 {
			continue
		}
		s.operands[scanSrc] = c.detachUnlessSame(s.operands[scanSrc], out)
		for i := scanSkip; i <= scanFrom; i++ {
			s.operands[i] = c.detach(s.operands[i], out)
		}
	}
	if c.Err != nil || layout.Len(s.shape()) == 0 {
		return
	}
	plan := s.plan()
	blocks, progress, published := plan.groups, uint64(0), uint64(0)
	if plan.looksBack() {
		blocks *= plan.tiles
		progress, published = c.zeroedScratch(4*(1+blocks)), c.scratch(blocks*plan.tileLanes*scanRecordBytes)
	}

	p := newParams()
	for i, v := range s.operands {
		p.words(v.Address, uint64(plan.steps.Stride[i]))
		p.flags(plan.liesAcross(i), plan.isPacked(i, v))
	}
	p.flags(s.Has(op.Reverse), s.Has(op.Exclusive), s.Has(op.SkipNaN), s.hasInitial)
	p.words(s.initial.value)
	p.ints(plan.lanes.Len(), plan.steps.Len)
	for _, extent := range [...]int{plan.tileLanes, plan.runs * plan.runSteps, plan.runs, plan.runSteps} {
		p.words(uint64(extent), 1<<31/uint64(extent)+1)
	}
	p.flags(plan.across)
	p.ints(plan.groups, plan.tiles)
	p.words(progress, published)
	p.nest(plan.lanes)
	c.start(k.of(s.operands[scanSrc].Kind), blocks, p)
}

func (s *scanning) plan() scanPlan {
	var layouts [maxOperands]*layout.Layout
	for i := range s.operands {
		layouts[i] = &s.operands[i].Layout
	}
	p := scanPlan{steps: layout.Loop{Len: 1}}
	p.lanes = layout.NestOf(nil, s.shape(), 1<<s.Axis, layouts[:]...).InStorageOrder(scanDst).Merged()
	if len(s.shape()) > 0 {
		p.steps = layout.LoopOf(s.shape(), s.Axis, layouts[:]...)
	}
	p.across = p.liesAcross(scanSrc) || p.liesAcross(scanDst)

	n, limit, width := p.steps.Len, s.runLimit(), packWidth(s.operands[scanDst].Kind)
	p.runs = min(blockThreads/p.sideBySide(), ceilDiv(n, limit))
	p.runSteps = min(ceilDiv(n, p.runs), limit)
	if n >= width {
		p.runSteps = ceilDiv(p.runSteps, width) * width
	}
	p.tileLanes = min(blockThreads/p.runs, p.lanes.Len())
	if p.across && p.tileLanes > width && p.neighbours().Len%width == 0 {
		p.tileLanes -= p.tileLanes % width
	}
	p.groups, p.tiles = ceilDiv(p.lanes.Len(), p.tileLanes), ceilDiv(n, p.runs*p.runSteps)
	return p
}

// runLimit mirrors the kernels' bound on a thread's steps in a tile.
func (s *scanning) runLimit() int {
	switch {
	case s.operands[scanIndex].Address != 0:
		return 8
	case s.operands[scanDst].Kind.Size() == 8:
		return 16
	}
	return 32
}

// looksBack reports whether lanes are too few to fill the card, so that each
// tile gets a block of its own.
func (p *scanPlan) looksBack() bool { return p.tiles > 1 && p.groups < busyBlocks }

// neighbours returns the innermost loop over lanes, of which there is one.
func (p *scanPlan) neighbours() *layout.Loop { return &p.lanes[len(p.lanes)-1] }

// liesAcross reports whether an operand's lanes are closer together than its steps.
func (p *scanPlan) liesAcross(operand int) bool {
	return len(p.lanes) > 0 && (p.steps.Len == 1 || p.neighbours().Stride[operand] < p.steps.Stride[operand])
}

// sideBySide returns how many lanes a tile has if the axis is long. More make
// for longer accesses, but also for more to fetch when tiles look back.
func (p *scanPlan) sideBySide() int {
	switch lanes := p.lanes.Len(); {
	case !p.across:
		return 1
	case p.neighbours().Len < warpThreads/2 || lanes < 4*warpThreads:
		return min(p.neighbours().Len, warpThreads/2)
	case lanes < busyBlocks*blockThreads:
		return warpThreads
	}
	return blockThreads
}

// isPacked reports whether the tiles of an array are made of aligned packs. The
// kernel sees for itself whether a lane ends in part of one.
func (p *scanPlan) isPacked(operand int, v view) bool {
	if v.Address == 0 || v.Address%packBytes != 0 {
		return false
	}
	width := packWidth(v.Kind)
	inner, outer, packed := &p.steps, p.lanes, p.runSteps%width == 0
	if p.liesAcross(operand) {
		inner, outer = p.neighbours(), outer[:len(outer)-1]
		packed = inner.Len%width == 0 && p.tileLanes%width == 0 && p.steps.Stride[operand]%width == 0
	}
	return packed && inner.Stride[operand] == 1 &&
		!slices.ContainsFunc(outer, func(l layout.Loop) bool { return l.Stride[operand]%width != 0 })
}
