package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// Blocks is the state of a Job that takes its lanes a block at a time: the summary of each end of the last run.
type Blocks struct {
	suffixes mem.Buffer
	hasRun   bool
	worker   worker
	tile     window.Tile
}

var spareBlocks mem.Pool[Blocks]

// NewBlocks returns the state of lanes that have seen nothing.
func NewBlocks() *Blocks {
	b := spareBlocks.Get()
	b.hasRun = false
	return b
}

// Release lets b's memory serve again.
func (b *Blocks) Release() {
	b.worker.Job = nil
	b.tile = window.Tile{}
	spareBlocks.Put(b)
}

// TakesBlocks reports whether RunBlock serves a job like j, whose Dst is a block.
func (j *Job) TakesBlocks() bool {
	whole := *j.Dst
	whole.Shape = layout.WithLength(whole.Shape, j.Axis, math.MaxInt)
	asWhole := Job{Family: j.Family, Extent: j.Extent, Options: j.Options, Axis: j.Axis, Dst: &whole}
	return j.Family.HasVectors() && asWhole.suitsStrips() && j.Dst.Len()/j.Dst.Shape[j.Axis] >= narrowStrip/2
}

// RunBlock is Run, on the calling goroutine, for the next steps of the same lanes. They
// start a run, so every block but the last is whole windows. Dst is row-major, which fixes
// the order of the lanes, and no input overlaps it.
func (j *Job) RunBlock(b *Blocks) {
	j.plan()
	w, t, wide := &b.worker, &b.tile, elem.Int64
	if j.isFloat() {
		wide = elem.Float64
	}
	w.Job = j
	for i, v := range j.views {
		if v != nil {
			w.stages[i].Open(v, wide)
		}
	}
	*t = window.Tile{Length: int(j.Length), LaneBytes: 8 * j.Family.Parts * int(j.Length), Params: *j.Params}
	suffixes := b.suffixes.Take(j.outer.Len() * j.lanes.Len * t.LaneBytes)
	if !b.hasRun {
		clear(suffixes)
		b.hasRun = true
	}
	for k := range j.outer.Len() {
		for first := 0; first < j.lanes.Len; first += wideStrip {
			s := strip{at: j.lanes.Move(j.outer.Move(layout.Offsets{}, k), first), lanes: j.lanes}
			s.lanes.Len = min(wideStrip, j.lanes.Len-first)
			t.Suffixes, suffixes = suffixes[:s.lanes.Len*t.LaneBytes], suffixes[s.lanes.Len*t.LaneBytes:]
			tileSteps := t.Length * max(1, 2*tile.Staged/(s.lanes.Len*t.Length))
			for done := 0; done < j.steps.Len; done += tileSteps {
				w.runTile(t, &s, done, min(tileSteps, j.steps.Len-done))
			}
		}
	}
	for i := range w.stages {
		w.stages[i].Close()
	}
}
