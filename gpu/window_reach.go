package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/internal/op"
)

// A reaching is the plan for windows of varying length; window_carries.cuh describes its fields.
type reaching struct {
	tiles   sliding
	blocks  blocks
	carries uint64
}

// nodeRuns weighs the traffic of the nodes against the elements that a carry must read on either side of them.
const nodeRuns = 2

// planStretches gives a tile so many runs of each lane. It has at least sideBySide lanes, if there are that many.
func (r *rolling) planStretches(code *kernels.Kernel, sideBySide int) (s sliding, stretchLength int) {
	runs := min(code.Threads/powerOfTwoFor(min(r.lanes, sideBySide)), powerOfTwoFor(ceilDiv(r.positions, code.RunSteps)))
	s = sliding{runSteps: code.RunSteps, tileLanes: code.Threads / runs, usedRuns: runs}
	room := runs * s.runSteps
	if r.positions <= room {
		return s, r.positions
	}
	// A stretch starts within a run. Two share a tile unless they are more lopsided than times at random make them, or than restarts can.
	lopsided := int(1.5 * math.Sqrt(float64(room)))
	if !r.Has(op.Times) {
		lopsided = min(lopsided, r.ahead()/2+1)
	}
	return s, room - s.runSteps - lopsided
}

func (r *rolling) reacher(job string) kernel { return kernel{"window_reach", job + r.kernelName()} }

// reach queues windows of varying length, whose tiles and blocks have been found.
func (r *rolling) reach(plan reaching, farthest int) {
	s, top := &plan.tiles, 0
	r.readyToRead(s)
	s.lead, s.hasMarks = r.lead()-r.inherited, r.Has(op.Skip|op.SkipNaN) || r.isCopied() // the blocks have the restarts
	if plan.blocks.stretchLength < r.positions {
		top = r.findCarries(&plan, min(farthest+1+r.ahead(), r.positions))
	}
	groups := ceilDiv(r.lanes, s.tileLanes)
	r.startWindows(r.reacher("reach_"), plan.params(groups), top, groups*plan.blocks.stretches/2)
}

// findCarries queues those of windows of at most a given length, and returns the highest level of their tree.
func (r *rolling) findCarries(plan *reaching, longest int) (top int) {
	s := &plan.tiles
	// To sum up a third of a tile from its elements costs about what a pass for nodes does.
	if 3*longest > s.usedRuns*s.runSteps {
		parts, nodeSteps := *s, nodeRuns*s.runSteps
		parts.lead, parts.blockRuns, parts.tailRuns, parts.blocks = 0, 2*nodeRuns, nodeRuns, ceilDiv(r.positions, 2*nodeSteps)
		var nodes rolling
		nodes, top = r.sumUpParts(parts, longest/nodeSteps+1)
		s.nodes, s.blocks, r.tree = nodes.series[seriesX].Address, nodes.positions, nodes.tree
	}
	k, boundaries := r.reacher("carry_"), r.lanes*(plan.blocks.stretches+1)
	plan.carries = r.scratch(boundaries * r.lookUp(k).StateBytes)
	r.stride(k, plan.params(0), top, boundaries)
	return top
}

func (plan *reaching) params(groups int) params {
	p := plan.blocks.params()
	p.ints(nodeRuns * plan.tiles.runSteps)
	p.words(plan.carries)
	return append(p, plan.tiles.params(groups)...)
}
