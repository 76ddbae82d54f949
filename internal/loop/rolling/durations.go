package rolling

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

// sharesDurations reports whether the windows go by Times, and can be found once for all the lanes.
func (j *Job) sharesDurations() bool {
	return j.Has(op.Times) && j.Carry == nil && j.Family.Slides() && j.sharesRestarts()
}

// searchCost is the time to find a window, in bytes of memory traffic.
const searchCost = 128

// A turn is a step at which a Queue would move its boundary, and so forget all that it has summarised.
// The lanes may be cut there.
type turn struct{ step, segmentStart int }

// runDurations carries such a job out. No input overlaps its result.
func (j *Job) runDurations() {
	times := j.Times
	if j.Has(op.Reverse) {
		times = slices.Clone(times)
		makeRise(times)
	}
	width := min(2*narrowStrip, j.lanes.Len)
	if j.liesSideBySide(&j.lanes) {
		width = min(wideStrip, j.lanes.Len)
	}
	turns, strips := j.findTurns(times, max(mostRows, tile.Staged/width)), layout.CeilDiv(j.lanes.Len, width)
	across, tiles, together := j.outer.Len()*strips, len(turns)-1, 1
	if strips > 1 && !j.liesSideBySide(&j.lanes) { // memory delivers a long piece of each lane sooner
		const longPiece = 1 << 12
		together = layout.CeilDiv(longPiece, j.steps.Len/tiles)
	}
	cost := stripCost + searchCost/j.lanes.Len
	if j.Family.IsQuantile() {
		cost += laneCost
	}
	j.share(layout.CeilDiv(tiles, together)*across, j.steps.Len, cost, func(w *worker, task int) {
		first := task / across * together
		own := turns[first : min(tiles, first+together)+1]
		if w.spansFrom != &own[0] { // the last task has nearly always found them for other lanes
			w.findSpans(times, own[0], own[len(own)-1].step)
			w.spansFrom = &own[0]
		}
		for i := range own[1:] {
			s := j.stripOf(stretch{from: own[i].step, to: own[i+1].step}, task%across/strips, task%strips*width, width)
			w.slide(&s, w.spans[s.from-own[0].step:][:1+s.to-s.from])
		}
	})
}

// findTurns returns turns from step 0 on that are at least so many steps apart, and then the end of the lanes.
func (j *Job) findTurns(times []int64, fewest int) []turn {
	turns, start, farthest := []turn{{}}, 0, j.farthest()
	for end := range j.segmentEnds(0, 0, len(times)) {
		for step := start; step < end; {
			if step-turns[len(turns)-1].step >= fewest {
				turns = append(turns, turn{step, start})
			}
			// The boundary follows the last window, but is not before this one. The next turn comes when its time has left.
			boundary := times[step]
			if j.Has(op.Exclusive) && step > start && times[step-1] >= oldestAt(boundary, farthest) {
				boundary = times[step-1]
			}
			step += 1 + countUpTo(times[step+1:end], min(boundary, math.MaxInt64-farthest)+farthest)
		}
		start = end
	}
	return append(turns, turn{step: len(times)})
}

func countUpTo(times []int64, latest int64) int {
	for i, time := range times {
		if time > latest {
			return i
		}
	}
	return len(times)
}

// findSpans leaves in w.spans the window of the step before a turn, and then those from the turn to an end.
func (w *worker) findSpans(times []int64, from turn, end int) {
	last := window.Span{Lo: from.step, Hi: from.step}
	if before := times[:from.step]; from.step > from.segmentStart {
		last.Lo = startOf(before, from.segmentStart, w.farthest())
		if w.Has(op.Exclusive) { // it ends where the same time starts
			last.Hi = startOf(before, last.Lo, 0)
		}
	}
	w.spans = append(w.spans[:0], last)
	step := from.step
	for next := range w.segmentEnds(0, step+1, end) {
		w.spans = w.appendDurations(w.spans, times[:next], step, last)
		step, last = next, window.Span{Lo: next, Hi: next}
	}
}

// makeRise puts the times of a reverse traversal in its order.
func makeRise(times []int64) {
	slices.Reverse(times)
	for i := range times {
		times[i] = ^times[i]
	}
}

// slide gives the outputs of a strip's steps, which have the spans after the first.
func (w *worker) slide(s *strip, spans []window.Span) {
	t := &w.strip.tile
	*t = window.Tile{Params: *w.Params, Spans: spans[1:], Admitted: spans[0].Hi}
	first := t.Spans[0].Lo
	w.readTile(t, s, first, s.to-first)
	for i := range t.Src {
		t.Src[i] = t.Src[i].From(-first, 0)
	}
	w.writeTile(t, s, s.from, s.to-s.from, func() { w.strip.rollers.Slide(w.Family, t, s.lanes.Len) })
}

// farthest returns the greatest distance in time within a window.
func (j *Job) farthest() int64 { return j.Length - int64(kernel.BitOf(!j.Has(op.Exclusive))) }

func oldestAt(now, farthest int64) int64 { return max(now, math.MinInt64+farthest) - farthest }

// appendDurations appends the windows of the steps of times from first on, which are of one segment.
// Earlier is that of the step before them, or empty at first if there is none.
func (j *Job) appendDurations(spans []window.Span, times []int64, first int, earlier window.Span) []window.Span {
	known := len(spans)
	spans = slices.Grow(spans, len(times)-first)[:known+len(times)-first]
	added, isExclusive := spans[known:], j.Has(op.Exclusive)
	findStarts(added, times, earlier.Lo, j.farthest())
	for k, end := 0, earlier.Hi; isExclusive && k < len(added); k++ {
		if i := first + k; i > end && times[i-1] != times[i] { // elements wait until the time moves on
			end = i
		}
		added[k].Hi = end
	}
	return spans
}

// findStarts sets the windows of the last steps of times, as if each ended with its own. None starts before lo.
func findStarts(spans []window.Span, times []int64, lo int, farthest int64) {
	// Each start waits for the one before, so the two halves of the steps take turns.
	first, half := len(times)-len(spans), len(spans)/2
	laterLo := lo
	if half > 0 {
		laterLo = startOf(times[:first+half+1], lo, farthest)
	}
	for k := range half {
		lo = passOlder(times, lo, oldestAt(times[first+k], farthest))
		laterLo = passOlder(times, laterLo, oldestAt(times[first+half+k], farthest))
		spans[k], spans[half+k] = window.Span{Lo: lo, Hi: first + k + 1}, window.Span{Lo: laterLo, Hi: first + half + k + 1}
	}
	if last := len(times) - 1; len(spans)%2 == 1 {
		spans[2*half] = window.Span{Lo: passOlder(times, laterLo, oldestAt(times[last], farthest)), Hi: last + 1}
	}
}

// startOf searches from lo on for the start of the window of the last step of times.
func startOf(times []int64, lo int, farthest int64) int {
	n, _ := slices.BinarySearch(times[lo:], oldestAt(times[len(times)-1], farthest))
	return lo + n
}

// passOlder returns the first step from lo on that is no older than oldest.
func passOlder(times []int64, lo int, oldest int64) int {
	if uint(lo+2) < uint(len(times)) { // a few are counted without a branch, which irregular times would defeat
		lo += int(kernel.BitOf(times[lo] < oldest) + kernel.BitOf(times[lo+1] < oldest) + kernel.BitOf(times[lo+2] < oldest))
	}
	for times[lo] < oldest {
		lo++
	}
	return lo
}
