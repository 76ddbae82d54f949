package rolling

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// searchCost is the time to find a window, in bytes of memory traffic.
const searchCost = 128

// durationsWidth returns the lanes of a strip of windows by Times.
func (j *Job) durationsWidth() int {
	if j.liesSideBySide(&j.lanes) {
		return min(wideStrip, j.lanes.Len)
	}
	return min(2*narrowStrip, j.lanes.Len)
}

// runDurations takes the steps from the first turn to the last, a tile between each two. No input overlaps the result.
func (j *Job) runDurations(times []int64, turns []turn) {
	width := j.durationsWidth()
	strips, steps := layout.CeilDiv(j.lanes.Len, width), turns[len(turns)-1].step-turns[0].step
	across, tiles, together := j.outer.Len()*strips, len(turns)-1, 1
	if strips > 1 && !j.liesSideBySide(&j.lanes) { // memory delivers a long piece of each lane sooner
		const longPiece = 1 << 12
		together = layout.CeilDiv(longPiece, steps/tiles)
	}
	cost := stripCost + searchCost/j.lanes.Len
	if j.Family.IsQuantile() {
		cost += laneCost
	}
	j.share(layout.CeilDiv(tiles, together)*across, steps, cost, func(w *worker, task int) {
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

// findSpans leaves in w.spans the window of the step before a turn, and then those from the turn to an end.
func (w *worker) findSpans(times []int64, from turn, end int) {
	step, last := from.step, w.windowBefore(times, from)
	w.spans = append(w.spans[:0], last)
	for next := range w.segmentEnds(0, step+1, end) {
		w.spans = w.appendDurations(w.spans, times[:next], step, last)
		step, last = next, window.Span{Lo: next, Hi: next}
	}
}

// appendRising appends times in the order of travel. Under Reverse it complements them, so that they rise.
func (j *Job) appendRising(earlier, times []int64) []int64 {
	if !j.Has(op.Reverse) {
		return append(earlier, times...)
	}
	earlier = slices.Grow(earlier, len(times))
	for _, time := range slices.Backward(times) {
		earlier = append(earlier, ^time)
	}
	return earlier
}

// rising is appendRising to nothing, without a copy where none is needed.
func (j *Job) rising(times []int64) []int64 {
	if !j.Has(op.Reverse) {
		return times
	}
	return j.appendRising(nil, times)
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
