package gpu

import "github.com/cumulus/cumulus/internal/op"

// rollWithHalos queues windows that start at most farthest before their own position, in tiles that each load so much
// before their outputs. It reports false if that would take several tiles, with outputs in fewer than one run in sparsest.
func (r *rolling) rollWithHalos(k kernel, farthest, sparsest int) bool {
	code, steps, ahead := r.lookUp(k), r.positions-r.inherited, r.ahead()
	halo := ceilDiv(farthest+ahead, code.RunSteps)
	// Lanes lie side by side only while the halo stays a small part of each.
	runs := max(code.Threads/powerOfTwoFor(min(r.lanes, r.sideBySide())), powerOfTwoFor(4*halo))
	runs = min(runs, code.Threads, powerOfTwoFor(halo+ceilDiv(steps, code.RunSteps)))
	s := sliding{runSteps: code.RunSteps, lead: r.lead(), tileLanes: code.Threads / runs, usedRuns: runs - halo}
	if sparsest*s.usedRuns < runs && s.usedRuns*s.runSteps < steps {
		return false
	}
	r.readyToRead(&s)
	r.startTiles(k, &s, steps)
	return true
}

// lead returns the position at which the window of output 0 ends. A kernel of quantiles finds its own ends, and loads them all.
func (r *rolling) lead() int {
	if r.Has(op.Exclusive) && r.statistic != op.Quantile {
		return r.inherited - 1
	}
	return r.inherited + r.ahead()
}

// ahead returns how far a window ends after its own position, as far as that matters within a lane.
func (r *rolling) ahead() int { return int(min(r.Ahead, int64(r.positions))) }
