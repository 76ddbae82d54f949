package rolling

import (
	"iter"
	"math"

	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

// A turn is a step at which a Queue would move its boundary, and so forget all that it has summarised.
// Lanes of windows by Times may be cut there.
type turn struct{ step, segmentStart int }

// pastTimes are those of a Queue's boundary and of its last element, as earlier pieces left them.
type pastTimes struct{ boundary, last int64 }

// routeByTimes returns turns if the windows can be found once for all the lanes. Under
// Resume the queues take the steps before the first turn, and those from the last on.
func (j *Job) routeByTimes() (r route, isShared bool) {
	const shortestPiece = 32 // steps repay looking for turns
	if !j.Family.Slides() || !j.sharesRestarts() || j.Carry != nil && j.steps.Len < shortestPiece {
		return r, false
	}
	var past *pastTimes
	if j.Carry != nil {
		if past, isShared = j.Carry.pastTimes(); !isShared {
			return r, false
		}
	}
	r.times = j.rising(j.Times)
	last, fewest := turn{}, max(mostRows, tile.Staged/j.durationsWidth())
	for last = range j.turns(r.times, past) {
		if len(r.turns) == 0 || last.step-r.turns[len(r.turns)-1].step >= fewest {
			r.turns = append(r.turns, last)
		}
	}
	if j.Carry == nil {
		r.turns = append(r.turns, turn{step: j.steps.Len})
		return r, true
	}
	// A Queue that starts with the window before a turn has not turned until then, and so catches up.
	replayed := j.windowBefore(r.times, last).Lo
	if len(r.turns) == 0 || replayed <= r.turns[0].step {
		return r, false
	}
	if r.turns[len(r.turns)-1] != last {
		r.turns = append(r.turns, last)
	}
	r.passages = []passage{{to: r.turns[0].step, resumes: true}, {from: replayed, shownFrom: last.step, to: j.steps.Len}}
	return r, true
}

// turns yields them all, once the window before each has nothing of the past, which may be nil.
func (j *Job) turns(times []int64, past *pastTimes) iter.Seq[turn] {
	return func(yield func(turn) bool) {
		start, farthest := 0, j.farthest()
		for end := range j.segmentEnds(0, 0, len(times)) {
			// The next turn comes when the boundary's time has left.
			next := func(from int, boundary int64) int {
				return from + countUpTo(times[from:end], min(boundary, math.MaxInt64-farthest)+farthest)
			}
			step := start
			if past != nil {
				step = next(start, past.boundary)
			}
			for step < end {
				now, earlier := times[step], times[max(start, step-1)]
				if step == start && past != nil {
					earlier = past.last
				}
				if (past == nil || past.last < oldestAt(earlier, farthest)) && !yield(turn{step, start}) {
					return
				}
				// The boundary follows the last window, but is not before this one.
				if j.Has(op.Exclusive) && earlier >= oldestAt(now, farthest) {
					now = earlier
				}
				step = next(step+1, now)
			}
			start, past = end, nil
		}
	}
}

func countUpTo(times []int64, latest int64) int {
	for i, time := range times {
		if time > latest {
			return i
		}
	}
	return len(times)
}

// windowBefore returns that of the step before a turn, or an empty one at the start of a segment.
func (j *Job) windowBefore(times []int64, t turn) window.Span {
	last := window.Span{Lo: t.step, Hi: t.step}
	if before := times[:t.step]; t.step > t.segmentStart {
		last.Lo = startOf(before, t.segmentStart, j.farthest())
		if j.Has(op.Exclusive) { // it ends where the same time starts
			last.Hi = startOf(before, last.Lo, 0)
		}
	}
	return last
}
