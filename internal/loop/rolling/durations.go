package rolling

import (
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// searchCost is the time to find a window, in bytes of memory traffic.
const searchCost = 128

// durationsWidth returns the lanes of a strip of windows by Times.
func (j *Job) durationsWidth() int {
	if j.liesSideBySide(&j.lanes) {
		return min(wideStrip, j.lanes.Len)
	}
	return min(max(2*narrowStrip, j.shortLanes()), j.lanes.Len)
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
	w.spans, w.ends = append(w.spans[:0], last), slices.AppendSeq(w.ends[:0], w.segmentEnds(0, step+1, end))
	const shortSegment = 64 // steps, on average, for which a search costs more to start than to join them does
	if len(w.ends) > 1+(end-step)/shortSegment && w.joinSegments(times[last.Lo:end], last.Lo) {
		w.spans = w.appendDurations(w.spans, w.joined, step-last.Lo, window.Span{Hi: last.Hi - last.Lo})
		for i := range w.spans[1:] {
			span := &w.spans[1+i]
			span.Lo, span.Hi = span.Lo+last.Lo, span.Hi+last.Lo
		}
		return
	}
	for _, next := range w.ends {
		w.spans = w.appendDurations(w.spans, times[:next], step, last)
		step, last = next, window.Span{Lo: next, Hi: next}
	}
}

// joinSegments leaves in w.joined some times, from a step on, with a pause that no window spans in the place of each of w.ends.
// It reports whether they fit.
func (w *worker) joinSegments(times []int64, first int) (fit bool) {
	w.joined = slices.Grow(w.joined[:0], len(times))[:len(times)]
	intervals, pause := mem.Cast[uint64](w.joined)[:len(times)], uint64(w.duration().Farthest)+1
	intervals[0] = 0
	for i := 1; i < len(times); i++ {
		intervals[i] = uint64(times[i] - times[i-1])
	}
	for _, end := range w.ends[:len(w.ends)-1] {
		intervals[end-first] = pause
	}
	var passed, overflows uint64
	for i, interval := range intervals {
		sum, carry := bits.Add64(passed, interval, 0)
		intervals[i], passed, overflows = sum^1<<63, sum, overflows|carry
	}
	return overflows == 0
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

func (j *Job) duration() window.Duration {
	return window.Duration{Farthest: j.Length - int64(kernel.BitOf(!j.Has(op.Exclusive))), IsExclusive: j.Has(op.Exclusive)}
}

// appendDurations appends the windows of the steps of times from first on, which are of one segment.
// Earlier is that of the step before them, or empty at first if there is none.
func (j *Job) appendDurations(spans []window.Span, times []int64, first int, earlier window.Span) []window.Span {
	known := len(spans)
	spans = slices.Grow(spans, len(times)-first)[:known+len(times)-first]
	j.duration().FindSpans(spans[known:], times, earlier)
	return spans
}
