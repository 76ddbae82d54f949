package rolling

import (
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

// A short lane is one strip of chunks that overlap by a run or more. Each
// begins as if the lane did, so the results of its first run are wrong. The chunk before it writes
// those again, and later, because one vector takes the same step of them all.

// overlap returns how many such chunks so many steps have, and the steps from one's start to the next's.
// They fill the vector, or else there is one: the lanes left over from vectors go one after another.
func (j *Job) overlap(steps int) (count, apart int) {
	count = j.Family.LanesInStep()
	if runs := (steps/j.length() - 1) / count; runs > 0 {
		return count, j.withoutConflicts(runs) * j.length()
	}
	return 1, 0
}

// repaysOverlap takes the steps of the longest stretch, which threads could not share.
func (j *Job) repaysOverlap(steps int) bool {
	count, apart := j.overlap(steps)
	switch {
	case count == 1 || !j.takesApart() || j.depth() > deepestApart:
		return false
	case j.repaysChunks(steps):
		return count == window.LanesApart(j.length()) && steps*j.lanes.Len <= tile.Direct
	}
	passes := j.lanes.Len/count + j.lanes.Len%count // side by side
	if j.areNeighbours(&j.lanes) && j.lanes.Len >= j.Family.FewestInVectors() {
		passes = layout.CeilDiv(j.lanes.Len, count)
	}
	// To set a strip up takes as long as so many steps, and to gather a step takes a quarter longer.
	const stripSteps = 64
	return j.lanes.Len*(stripSteps+(steps-(count-1)*apart)*5/4) < stripSteps+passes*steps
}

// runOverlapping is a task of j.strips: one stretch of every lane, in a turn of the outer loops.
func (w *worker) runOverlapping(task int) {
	stretches := w.strips.stretches
	s := strip{stretch: stretches[task%len(stretches)], depth: 1, isApart: true}
	count, apart := w.overlap(s.to - s.from)
	if w.Has(op.Reverse) {
		s.from += (count - 1) * apart
	} else {
		s.to -= (count - 1) * apart
	}
	s.lanes = w.chunksAsLanes(count, apart)
	corner := w.outer.Move(layout.Offsets{}, task/len(stretches))
	for lane := range w.lanes.Len {
		s.at = w.lanes.Move(corner, lane)
		w.runStrip(&s)
	}
}
