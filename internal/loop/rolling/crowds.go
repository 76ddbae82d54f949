package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// runCrowds takes narrow strips through the crowds. Lanes that restart at different steps go singly, unless in bundles.
func (j *Job) runCrowds(crowds []stretch) {
	width, isApart := 1, j.lanes.Stride[dst] != 1 && j.takesApart() && j.Ahead == 0
	switch {
	case j.bundlesWholeLanes():
		width = layout.RoundUp(1+stagedTile/j.steps.Len, narrowStrip)
	case j.sharesRestarts():
		width = j.leastWidth()
		if j.liesSideBySide(&j.lanes) && j.Ahead == 0 {
			width = max(width, min(wideStrip, mostInRuns/j.length()))
		}
	}
	strips := layout.CeilDiv(j.lanes.Len, width)
	j.share(j.outer.Len()*len(crowds)*strips, stepsOf(crowds), laneCost, func(w *worker, task int) {
		s := j.stripOf(crowds[task/strips%len(crowds)], task/strips/len(crowds), task%strips*width, width)
		s.isApart = isApart
		if j.bundlesWholeLanes() {
			w.runLanesInBundles(&s)
		} else {
			w.runCrowd(&s)
		}
	})
}

// runCrowd gathers segments for as long as one tile holds them, which spares each most of its fixed costs.
func (w *worker) runCrowd(s *strip) {
	most, start := max(1, stagedTile/s.lanes.Len), s.from
	if w.bundles() {
		most = largestCrowd
	}
	if w.Ahead > 0 { // such segments are never cut
		most = max(most, longestCrowded)
	}
	w.ends = w.ends[:0]
	for end := range w.segmentEnds(s.at[restart], s.from+1, s.to) {
		if end-start > most && len(w.ends) > 0 {
			w.runSegments(s, start, w.ends)
			start, w.ends = w.ends[len(w.ends)-1], w.ends[:0]
		}
		if end-start > most {
			w.runLongSegment(s, start, end)
			start = end
		} else {
			w.ends = append(w.ends, end)
		}
	}
	if len(w.ends) > 0 {
		w.runSegments(s, start, w.ends)
	}
}

// runLongSegment takes one segment in several tiles. Its first step is like a segment of its own.
func (w *worker) runLongSegment(s *strip, start, end int) {
	if w.shift() > 0 {
		w.runSegments(s, start, []int{start + 1})
	}
	s.from, s.to = start, end-w.shift()
	w.runStrip(s)
}

// runSegments takes the segments from start on, which have the given ends, as one tile.
func (w *worker) runSegments(s *strip, start int, ends []int) {
	if w.bundles() {
		w.runSegmentsInBundles(s, start, ends)
		return
	}
	t, steps := &w.strip.tile, ends[len(ends)-1]-start
	*t = window.Tile{IsApart: s.isApart, IsOnly: true, Params: *w.Params}
	s.from, s.to = start, start+steps
	w.readTile(t, s, start, steps)
	w.writeTile(t, s, start, steps, func() {
		for _, end := range ends {
			w.rollWhole(t, s, end-start)
			for _, p := range [...]*kernel.Plane{&t.Dst, &t.Src[0], &t.Src[1]} {
				p.At += (end - start) * p.Row
			}
			start = end
		}
	})
}

// rollWhole gives the outputs of a segment of so many steps, which t's planes start with.
func (w *worker) rollWhole(t *window.Tile, s *strip, steps int) {
	switch {
	case w.Ahead > 0:
		w.rollCentered(t, s, edge{to: steps, shownTo: steps})
	case w.Has(op.Exclusive):
		w.showNothing(&t.Dst, s.lanes.Len)
		t.Dst.At += t.Dst.Row
		w.rollSegment(t, steps-1, s.lanes.Len)
		t.Dst.At -= t.Dst.Row
	default:
		w.rollSegment(t, steps, s.lanes.Len)
	}
}

// rollSegment starts the windows afresh, and takes so many steps of t.
func (w *worker) rollSegment(t *window.Tile, steps, lanes int) {
	if steps == 0 {
		return
	}
	t.Length, t.IsFlipped = min(w.length(), steps+1), false
	roller := w.strip.rollers.For(w.Family, t.Length, lanes)
	roller.Start(t, lanes)
	roller.Run(t, steps, lanes)
}

// showNothing gives the first step of so many lanes the result of an empty window.
func (j *Job) showNothing(p *kernel.Plane, lanes int) {
	nothing := j.Params.Nothing
	if j.isFloat() && j.MinCount > 0 {
		nothing = math.Float64bits(math.NaN())
	}
	for lane := range lanes {
		mem.Cast[uint64](p.Data)[p.At+lane*p.Col] = nothing
	}
}
