package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// runCrowds takes narrow strips through the crowds or, where the lanes restart at different steps, single lanes.
func (j *Job) runCrowds(crowds []stretch) {
	width, isApart := 1, j.lanes.Stride[dst] != 1 && j.takesApart()
	if j.sharesRestarts() {
		width = j.Family.LanesTogether(j.length())
		if j.liesSideBySide(&j.lanes) {
			width = max(width, min(wideStrip, mostInRuns/j.length()))
		}
	}
	strips := layout.CeilDiv(j.lanes.Len, width)
	j.share(j.outer.Len()*len(crowds)*strips, stepsOf(crowds), laneCost, func(w *worker, task int) {
		s := j.stripOf(crowds[task/strips%len(crowds)], task/strips/len(crowds), task%strips*width, width)
		s.isApart = isApart
		w.runCrowd(&s)
	})
}

// runCrowd gathers segments for as long as one tile holds them, which spares each most of its fixed costs.
func (w *worker) runCrowd(s *strip) {
	most, start := max(1, stagedTile/s.lanes.Len), s.from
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
	t, steps, shift := &w.strip.tile, ends[len(ends)-1]-start, w.shift()
	*t = window.Tile{IsApart: s.isApart, IsOnly: true, Params: *w.Params}
	s.from, s.to = start, start+steps
	w.readTile(t, s, start, steps)
	w.writeTile(t, s, start, steps, func() {
		for _, end := range ends {
			if shift > 0 {
				w.showNothing(&t.Dst, s.lanes.Len)
			}
			t.Dst.At += shift * t.Dst.Row
			if n := end - start - shift; n > 0 {
				t.Length, t.IsFlipped = min(w.length(), n+1), false
				roller := w.strip.rollers.For(w.Family, t.Length)
				roller.Start(t, s.lanes.Len)
				roller.Run(t, n, s.lanes.Len)
			}
			t.Dst.At += (end - start - shift) * t.Dst.Row
			for i := range t.Src {
				t.Src[i].At += (end - start) * t.Src[i].Row
			}
			start = end
		}
	})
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
