package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// sampledSteps is how far apart the windows are whose lengths check_times measures. With more lanes
// to repay it, and less room for each in a tile, it takes one in closelySampledSteps.
const sampledSteps, closelySampledSteps = 64, 8

// checkTimes returns the first position that a later piece may need, and a bound on how far back a window starts.
func (r *rolling) checkTimes() (oldest int64, farthest int) {
	found, apart := r.temporary(elem.Int64, []int{2}), sampledSteps
	r.fill(found, scalar(elem.Int64, elem.Int(math.MaxInt64)))
	check := *r
	check.found, check.lanes = found.Address, r.lanesWithCuts()
	if check.lanes < r.lanes {
		apart = closelySampledSteps
	}
	check.launch(kernel{"window", "check_times"}, apart, check.lanes*ceilDiv(r.positions, apart)+1)
	var least [2]int64
	r.read(mem.Cast[byte](least[:]), found.Address)
	if r.Err == nil && least[0] == 0 {
		r.descriptor.TimesDecrease(&r.Check)
	}
	return least[0] - 1, min(r.positions-1, int(math.MaxInt64-least[1])+apart-1)
}

// reach queues windows by Times that start at most farthest before their own position.
func (r *rolling) reach(farthest int) {
	// Half of a stretch's runs have outputs.
	const sparsest = 2
	k := kernel{"window_reach", "reach_" + r.kernelName()}
	if !r.rollWithHalos(k, farthest, sparsest) {
		r.reachByStretches(k)
	}
}

// reachByStretches queues windows of any length; see Stretch in slide_tile.cuh.
func (r *rolling) reachByStretches(k kernel) {
	// A stretch's outputs and starts each begin and end within a run. So few lanes side by side leave it enough whole ones.
	const raggedRuns, sideBySide = 3, 4
	code, tileLanes := r.lookUp(k), powerOfTwoFor(min(r.lanes, r.sideBySide(), sideBySide))
	if r.lanesWithCuts() > 1 { // each then has stretches of its own
		tileLanes = 1
	}
	s := sliding{runSteps: code.RunSteps, lead: r.lead(), tileLanes: tileLanes, usedRuns: code.Threads / tileLanes}
	s.length = (s.usedRuns - raggedRuns) * s.runSteps
	r.readyToRead(&s)
	runs := s // a node for each, from position 0 on
	runs.lead, runs.blockRuns, runs.tailRuns, runs.blocks = s.lead-r.inherited, 2, 1, ceilDiv(r.positions, 2*s.runSteps)

	s.blocks = ceilDiv(2*r.positions, s.length)
	bounds := r.lanesWithCuts() * (s.blocks + 1)
	s.bounds = r.scratch(elem.Int64.Bytes(bounds))
	r.startWindows(kernel{"window_reach", "bound_stretches"}, s.params(0), 0, min(ceilDiv(bounds, code.Threads), maxStridingBlocks))
	r.findCores(&s, runs, 2*runs.blocks)
	r.startTiles(k, &s, s.blocks*s.usedRuns*s.runSteps)
}

// reachPastTies is reach under Exclusive. The first output of a time, whose result the others share, may be an inherited one.
func (r *rolling) reachPastTies(farthest int) {
	all := *r
	all.inherited, all.results = 0, r.newWords(r.lanes).Address
	all.reach(farthest)
	r.pick("pick_first_ties", all.results)
}
