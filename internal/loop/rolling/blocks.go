package rolling

import (
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// Blocks is the state of a Job that takes its lanes a block at a time: a Roller for each strip.
type Blocks struct {
	strips []stripState
	hasRun bool
	worker worker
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
	for i := range b.strips {
		b.strips[i].release()
	}
	spareBlocks.Put(b)
}

// TakesBlocks reports whether RunBlock serves a job like j, whose Dst is a block.
func (j *Job) TakesBlocks() bool {
	return j.needsNoNaNCount() && j.Dst.Len()/j.Dst.Shape[j.Axis] >= narrowStrip &&
		!j.Has(op.Skip|op.Restart|op.Times|op.Resume|op.Center|op.Exclusive|op.KeepGaps)
}

// RunBlock is Run, on the calling goroutine, for the next steps of the same lanes. They
// start a run, so every block but the last is whole windows. Dst is row-major, which fixes
// the order of the lanes, and no input overlaps it.
func (j *Job) RunBlock(b *Blocks) {
	j.plan()
	w, each := &b.worker, layout.CeilDiv(j.lanes.Len, wideStrip)
	w.open(j)
	defer w.Close()
	if missing := j.outer.Len()*each - len(b.strips); missing > 0 {
		b.strips = append(b.strips, make([]stripState, missing)...)
	}
	for i := range j.outer.Len() * each {
		s := j.stripOf(stretch{to: j.steps.Len}, i/each, i%each*wideStrip, wideStrip)
		if !b.hasRun {
			b.strips[i].start(j, &s)
		}
		w.roll(&b.strips[i], &s)
	}
	b.hasRun = true
}
