package rolling

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
)

// sharesDurations reports whether the windows go by Times, and can be found once for all the lanes.
func (j *Job) sharesDurations() bool {
	return j.Has(op.Times) && j.Carry == nil && j.Family.Slides() && j.sharesRestarts() && j.mayTakeNaNAsAbsent()
}

// searchCost is the time to find a window, in bytes of memory traffic.
const searchCost = 128

// A batch is the windows of some steps, after the window of the step before them.
type batch struct {
	first int // the step of spans[1]
	spans []window.Span
}

// runDurations carries such a job out, a batch at a time. No input overlaps its result.
func (j *Job) runDurations() {
	batchSteps := int(parallel.Grain / 8) // are worth a few goroutines in a lone lane
	b, l, step := batch{spans: make([]window.Span, 1, 1+min(j.steps.Len, 2*batchSteps))}, lane{times: j.Times}, 0
	if j.Has(op.Reverse) {
		l.times = slices.Clone(j.Times)
		makeRise(l.times)
	}
	for end := range j.segmentEnds(0, 0, j.steps.Len) {
		for l.age = 0; step < end; {
			next := min(end, step+max(batchSteps, len(b.spans)))
			b.spans = j.appendDurations(b.spans, &l, step, next, parallel.Workers(int64(next-step)*searchCost))
			l.last, l.age, step = b.spans[len(b.spans)-1], l.age+int64(next-step), next
			if len(b.spans) > batchSteps || step == j.steps.Len {
				j.runBatch(&b, step == j.steps.Len)
			}
		}
	}
}

// runBatch takes steps out of b. Unless it is the last, that leaves those since the last place to cut.
func (j *Job) runBatch(b *batch, isLast bool) {
	width := min(2*narrowStrip, j.lanes.Len)
	if j.liesSideBySide(&j.lanes) {
		width = min(wideStrip, j.lanes.Len)
	}
	starts := window.Cut(b.spans, min(max(mostRows, tile.Staged/width), len(b.spans)/2))
	if isLast {
		starts = append(starts, len(b.spans))
	}
	parts, strips := len(starts)-1, layout.CeilDiv(j.lanes.Len, width)
	if parts == 0 {
		return
	}
	j.share(j.outer.Len()*strips*parts, len(b.spans), stripCost, func(w *worker, task int) {
		lo, hi := starts[task%parts], starts[task%parts+1]
		s := j.stripOf(stretch{from: b.first + lo - 1, to: b.first + hi - 1}, task/parts/strips, task/parts%strips*width, width)
		w.slide(&s, b.spans[lo:hi], b.spans[lo-1].Hi)
	})
	done := starts[parts] - 1
	b.first, b.spans = b.first+done, append(b.spans[:0], b.spans[done:]...)
}

// makeRise puts the times of a reverse traversal in its order.
func makeRise(times []int64) {
	slices.Reverse(times)
	for i := range times {
		times[i] = ^times[i]
	}
}

// slide gives the outputs of a strip's steps, which have the spans. The window before those ends at admitted.
func (w *worker) slide(s *strip, spans []window.Span, admitted int) {
	t := &w.strip.tile
	*t = window.Tile{Params: *w.Params, Spans: spans, Admitted: admitted}
	first := t.Spans[0].Lo
	w.readTile(t, s, first, s.to-first)
	for i := range t.Src {
		t.Src[i] = t.Src[i].From(-first, 0)
	}
	w.writeTile(t, s, s.from, s.to-s.from, func() { w.Family.Slide(t, s.lanes.Len, &w.suffixes) })
}

// appendDurations appends the windows by Times of a lane's steps from lo to hi, which are of one segment.
func (j *Job) appendDurations(spans []window.Span, l *lane, lo, hi, workers int) []window.Span {
	last, known := l.last, len(spans)
	if l.age == 0 {
		last = window.Span{Lo: lo, Hi: lo}
	}
	spans = slices.Grow(spans, hi-lo)[:known+hi-lo]
	if workers == 1 {
		j.findDurations(spans[known:], l.times[:hi], last)
	} else {
		j.shareDurations(spans[known:], l.times[:hi], last, workers)
	}
	return spans
}

// shareDurations is findDurations in a chunk for each worker, which searches for its first window.
func (j *Job) shareDurations(spans []window.Span, times []int64, earlier window.Span, workers int) {
	size, first := layout.CeilDiv(len(spans), workers), len(times)-len(spans)
	parallel.Each(workers, layout.CeilDiv(len(spans), size), func(_, chunk int) {
		from, to := chunk*size, min(len(spans), (chunk+1)*size)
		before, now := times[earlier.Lo:first+from], times[first+from]
		lo, _ := slices.BinarySearch(before, oldestAt(now, j.farthest()))
		hi, _ := slices.BinarySearch(before, now)
		j.findDurations(spans[from:to], times[:first+to], window.Span{Lo: earlier.Lo + lo, Hi: earlier.Lo + hi})
	})
}

// farthest returns the greatest distance in time within a window.
func (j *Job) farthest() int64 { return j.Length - int64(kernel.BitOf(!j.Has(op.Exclusive))) }

func oldestAt(now, farthest int64) int64 { return max(now, math.MinInt64+farthest) - farthest }

// findDurations sets the windows of the last steps of times, given that of some step before them.
func (j *Job) findDurations(spans []window.Span, times []int64, earlier window.Span) {
	first, isExclusive := len(times)-len(spans), j.Has(op.Exclusive)
	findStarts(spans, times, earlier.Lo, j.farthest())
	for k, end := 0, earlier.Hi; isExclusive && k < len(spans); k++ {
		if i := first + k; i > end && times[i-1] != times[i] { // elements wait until the time moves on
			end = i
		}
		spans[k].Hi = end
	}
}

// findStarts is that for windows that end with their own step. None starts before lo.
func findStarts(spans []window.Span, times []int64, lo int, farthest int64) {
	first := len(times) - len(spans)
	for k, now := range times[first:] {
		oldest := oldestAt(now, farthest)
		// The first few that leave are counted without a branch, which irregular times would defeat.
		const few = 4
		n := few
		if lo+few <= len(times) {
			next := (*[few]int64)(times[lo:])
			n = int(kernel.BitOf(next[0] < oldest)+kernel.BitOf(next[1] < oldest)) + int(kernel.BitOf(next[2] < oldest)+kernel.BitOf(next[3] < oldest))
			lo += n
		}
		for n == few && times[lo] < oldest {
			lo++
		}
		spans[k] = window.Span{Lo: lo, Hi: first + k + 1}
	}
}
