package rolling

import (
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// An edge is some steps, from the start of a run, that are taken as if they were a segment. Only some of its outputs are shown.
type edge struct{ from, to, shownFrom, shownTo int }

// routeCentered is route for windows that reach ahead, in lanes that restart alike.
func (j *Job) routeCentered() (r route) {
	const fewestElements = 1 << 11 // repay setting up a stretch and its edges
	const fewestRuns = 6           // in fewer, the edges would take most of the time
	start, run, ahead := 0, j.length(), int(j.Ahead)
	for end := range j.segmentEnds(0, 0, j.steps.Len) {
		switch steps := end - start; {
		case steps == 0: // the lane restarts at its first step
		case steps < longestCrowded && (steps/fewestRuns < run || steps*min(j.lanes.Len, narrowStrip) < fewestElements):
			r.crowds = crowdedWith(r.crowds, start, end)
		case steps/2 < run:
			r.edges = append(r.edges, edge{start, end, start, end})
		default:
			r.stretches = append(r.stretches, stretch{start + run, end, true})
			r.edges = append(r.edges, edge{start, start + run, start, start + run - ahead}, edge{end - run - steps%run, end, end - ahead, end})
		}
		start = end
	}
	return r
}

func (j *Job) runEdges(edges []edge) {
	width, steps := j.leastWidth(), 0
	for _, e := range edges {
		steps += e.to - e.from
	}
	strips := layout.CeilDiv(j.lanes.Len, width)
	j.share(j.outer.Len()*len(edges)*strips, steps, stripCost, func(w *worker, task int) {
		e, t := edges[task/strips%len(edges)], &w.strip.tile
		s := j.stripOf(stretch{from: e.from, to: e.to}, task/strips/len(edges), task%strips*width, width)
		*t = window.Tile{IsOnly: true, Params: *w.Params}
		w.readTile(t, &s, e.from, e.to-e.from)
		w.writeTile(t, &s, e.shownFrom, e.shownTo-e.shownFrom, func() { w.rollCentered(t, &s, e) })
	})
}

// rollCentered is rollSegment for an edge, whose inputs and shown outputs t's planes start with.
// It takes them through a copy in which absent steps follow.
func (w *worker) rollCentered(t *window.Tile, s *strip, e edge) {
	lanes, steps := s.lanes.Len, e.to-e.from
	ahead := int(min(w.Ahead, int64(steps))) // further on, every window is the whole segment
	padded := func(operand int) kernel.Plane {
		room := w.padded[operand].Take(w.wide().Bytes((steps + ahead) * lanes))
		return w.travelled(s, kernel.Plane{Data: room, Row: lanes, Col: 1}, steps+ahead)
	}
	copySteps := func(to, from kernel.Plane, n int) { // travelled puts a reversed plane back in the order of memory
		move.Rect(w.wide(), w.travelled(s, to, n), w.travelled(s, from, n), n, lanes)
	}
	in, out := t.Src, t.Dst
	for i := 0; i < len(in) && w.views[x+i] != nil; i++ {
		t.Src[i] = padded(x + i)
		copySteps(t.Src[i], in[i], steps)
		rest := w.travelled(s, t.Src[i].From(steps, 0), ahead)
		move.Fill(mem.Cast[uint64](rest.Data)[rest.At:][:ahead*lanes], w.absent())
	}
	t.Dst, t.Ahead = padded(dst), [3]int{}
	w.rollSegment(t, e.shownTo-e.from+ahead, lanes)
	copySteps(out, t.Dst.From(e.shownFrom-e.from+ahead, 0), e.shownTo-e.shownFrom)
	t.Src, t.Dst = in, out
}
