package gpu

import "github.com/cumulus/cumulus/internal/op"

// rollWithHalos queues windows that start at most farthest before their own position, in tiles that each load
// so much before their outputs. It reports false if the call has no such kernel, or if the halo would all but fill a tile.
func (r *rolling) rollWithHalos(farthest int) bool {
	// With outputs in fewer than one run in sparsest, a search of the whole series is quicker.
	k, sparsest := kernel{"window_reach", "reach_" + r.kernelName()}, 4
	switch {
	case r.statistic == op.Quantile:
		k, sparsest = kernel{"window_select", "select_quantiles"}, 8
	case !r.Has(op.Times) || r.Has(op.Exclusive):
		return false
	}
	code, steps, ahead := r.lookUp(k), r.positions-r.inherited, r.ahead()
	halo := ceilDiv(farthest+ahead, code.RunSteps)
	// Lanes lie side by side only while the halo stays a small part of each.
	runs := max(code.Threads/powerOfTwoFor(min(r.lanes, r.sideBySide())), powerOfTwoFor(4*halo))
	runs = min(runs, code.Threads, powerOfTwoFor(halo+ceilDiv(steps, code.RunSteps)))
	s := sliding{runSteps: code.RunSteps, lead: r.inherited + ahead, tileLanes: code.Threads / runs, usedRuns: runs - halo}
	if sparsest*s.usedRuns < runs {
		return false
	}
	r.readInPlace(&s)
	r.startTiles(k, &s, steps)
	return true
}

// ahead returns how far a window ends after its own position, as far as that matters within a lane.
func (r *rolling) ahead() int { return int(min(r.Ahead, int64(r.positions))) }
