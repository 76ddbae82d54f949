package rolling

import (
	"slices"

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
	for end := range j.segmentEnds {
		for l.age = 0; step < end; {
			next := min(end, step+max(batchSteps, len(b.spans)))
			b.spans = j.appendDurations(b.spans, &l, step, next)
			l.last, l.age, step = b.spans[len(b.spans)-1], l.age+int64(next-step), next
			if len(b.spans) > batchSteps || step == j.steps.Len {
				j.runBatch(&b, step == j.steps.Len)
			}
		}
	}
	if j.Has(op.KeepGaps) {
		j.markGaps()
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
