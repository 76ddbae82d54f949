package gpu

import (
	"fmt"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
)

var selector = kernel{"window_select", "select_quantiles"}

// network returns the kernel that selects from full windows by a network, if they are short.
func (r *rolling) network() (k kernel, found bool) {
	const shortest = 3
	if r.Has(op.Times) || r.MinCount > r.Length || r.Length < shortest {
		return k, false
	}
	key := elem.Float32
	if r.operands[scanSrc].Kind == elem.Float64 {
		key = elem.Float64
	}
	for _, longest := range []int64{7, 15, 31, 47, 79} {
		if r.Length <= longest {
			return kernel{"window_network", fmt.Sprintf("narrow_%d_%v", longest, key)}, true
		}
	}
	return k, false
}

// planHalos returns tiles that each load so many steps beside their outputs. Those may leave no room for any.
func (r *rolling) planHalos(haloSteps int) (s sliding, runs int) {
	code, steps := r.lookUp(selector), r.positions-r.inherited
	halo := ceilDiv(haloSteps, code.RunSteps)
	// Lanes lie side by side only while the halo stays a small part of each.
	runs = max(code.Threads/powerOfTwoFor(min(r.lanes, r.sideBySide())), powerOfTwoFor(4*halo))
	runs = min(runs, code.Threads, powerOfTwoFor(halo+ceilDiv(steps, code.RunSteps)))
	s = sliding{runSteps: code.RunSteps, lead: r.lead(), tileLanes: code.Threads / runs, usedRuns: runs - halo}
	r.readyToRead(&s)
	return s, runs
}

// findQuantiles queues windows that start at most farthest before their own position.
func (r *rolling) findQuantiles(farthest int) {
	steps := r.positions - r.inherited
	if k, found := r.network(); found {
		s, _ := r.planHalos(int(r.Length))
		if r.MinCount < r.Length {
			s.unfinished = r.zeroedScratch(elem.Int32.Bytes(s.tiles(r.lanes, steps)))
		}
		r.startTiles(k, &s, steps)
		if s.unfinished != 0 {
			r.findCuts()
			r.startTiles(selector, &s, steps)
		}
		return
	}
	r.findCuts()
	// With outputs in fewer than one run in sparsest, and several tiles, a search of the whole series is quicker.
	const sparsest = 8
	if s, runs := r.planHalos(farthest + r.ahead()); sparsest*s.usedRuns >= runs || s.usedRuns*s.runSteps >= steps {
		r.startTiles(selector, &s, steps)
		return
	}
	r.searchWavelet(farthest)
}
