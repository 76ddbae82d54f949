package rolling

import (
	"iter"
	"sort"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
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
	if !j.Family.Slides() || !j.sharesRestarts() || j.Carry != nil && (j.steps.Len < shortestPiece || !j.Carry.isAlike(true)) {
		return r, false
	}
	var past *pastTimes
	if j.Carry != nil {
		past = j.Carry.pastTimes()
	}
	r.times = j.rising(j.Times)
	last, fewest := turn{}, max(mostRows, tile.Staged/j.durationsWidth())
	if j.Family.IsQuantile() { // each tile, and each of its chunks, must first fill its windows
		fewest = tile.Staged
	}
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

// turns yields them, once the window before each has nothing of the past, which may be nil. Of a short segment that ends, it yields only the start.
func (j *Job) turns(times []int64, past *pastTimes) iter.Seq[turn] {
	return func(yield func(turn) bool) {
		start, d := 0, j.duration()
		for end := range j.segmentEnds(0, 0, len(times)) {
			// The next turn comes when the boundary's time has left.
			next := func(from int, boundary int64) int {
				return from + countUpTo(times[from:end], d.Latest(boundary))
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
				if (past == nil || past.last < d.Oldest(earlier)) && !yield(turn{step, start}) {
					return
				}
				if end-start < mostRows && end < len(times) {
					break
				}
				// The boundary follows the last window, but is not before this one.
				if d.IsExclusive && earlier >= d.Oldest(now) {
					now = earlier
				}
				step = next(step+1, now)
			}
			start, past = end, nil
		}
	}
}

// countUpTo is for an answer that is near the start, but cannot be foreseen.
func countUpTo(times []int64, latest int64) int {
	count, leap := 0, 1
	for 4*leap <= len(times) && times[4*leap-1] <= latest {
		leap *= 4
	}
	if 4*leap > len(times) {
		return sort.Search(len(times), func(i int) bool { return times[i] > latest })
	}
	for ; leap > 0; leap >>= 2 {
		probe := count + leap - 1
		count += leap * int(kernel.BitOf(times[probe] <= latest)+kernel.BitOf(times[probe+leap] <= latest)+kernel.BitOf(times[probe+2*leap] <= latest))
	}
	return count
}

// windowBefore returns that of the step before a turn, or an empty one at the start of a segment.
func (j *Job) windowBefore(times []int64, t turn) window.Span {
	if t.step == t.segmentStart {
		return window.Span{Lo: t.step, Hi: t.step}
	}
	return j.duration().Last(times[:t.step], t.segmentStart)
}
