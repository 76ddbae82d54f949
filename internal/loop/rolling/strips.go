package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// narrowStrip is the lanes of a strip that is staged: a cache line.
	narrowStrip = 8
	// stagedTile is the elements of its tiles, whose lanes are then long enough for the processor to fetch ahead.
	stagedTile = 12 * tile.Staged
	// wideStrip is the most lanes of a strip that is used where it lies, for windows up to shortWindow.
	wideStrip, shortWindow = 256, 64
	// A lane that is cut into chunks gives each at least chunkRuns runs, since it reads one more, and chunkSteps steps.
	chunkRuns, chunkSteps = 8, 512
	// mostChunkStrips is enough to share a lane between threads.
	mostChunkStrips = 256
	// stripCost is the time for an element, in bytes of memory traffic.
	stripCost = 32
)

// A strip is lanes that a Roller takes side by side, through a stretch of the one that is lowest in memory.
type strip struct {
	stretch
	at    layout.Offsets // of that lane's position 0
	lanes layout.Loop
}

func (j *Job) runStrips(stretches []stretch) {
	steps := 0
	for _, s := range stretches {
		steps += s.to - s.from
	}
	if j.lanes.Len < narrowStrip && steps >= len(stretches)*narrowStrip*j.length() {
		j.runChunks(stretches, steps)
	} else {
		j.runSideBySide(stretches, steps)
	}
	if j.Has(op.KeepGaps) {
		j.markGaps()
	}
}

func (j *Job) runSideBySide(stretches []stretch, steps int) {
	width := narrowStrip
	if j.lanes.Stride[x] == 1 && j.lanes.Stride[dst] == 1 && j.Length <= shortWindow {
		width = wideStrip
	}
	strips := layout.CeilDiv(j.lanes.Len, width)
	j.share(j.outer.Len()*len(stretches)*strips, steps, stripCost, func(w *worker, task int) {
		s := j.stripOf(stretches[task/strips%len(stretches)], task/strips/len(stretches), task%strips*width, width)
		w.runStrip(&s)
	})
}

// stripOf returns up to width lanes from first on, in a turn of the outer loops.
func (j *Job) stripOf(steps stretch, turn, first, width int) strip {
	s := strip{steps, j.lanes.Move(j.outer.Move(layout.Offsets{}, turn), first), j.lanes}
	s.lanes.Len = min(width, j.lanes.Len-first)
	return s
}

// runChunks is for too few lanes to fill a vector. One task has the same chunks of them all, which may share cache lines.
func (j *Job) runChunks(stretches []stretch, steps int) {
	var strips []strip
	for _, s := range stretches {
		strips = j.appendChunks(strips, s)
	}
	j.share(j.outer.Len()*len(strips), steps, stripCost, func(w *worker, task int) {
		s, corner := strips[task%len(strips)], j.outer.Move(layout.Offsets{}, task/len(strips))
		for lane := range j.lanes.Len {
			s.at = j.lanes.Move(corner, lane)
			w.runStrip(&s)
		}
	})
}

// appendChunks cuts a stretch into strips whose lanes are its own consecutive chunks.
func (j *Job) appendChunks(strips []strip, whole stretch) []strip {
	run := j.length()
	longest := max(chunkRuns, layout.CeilDiv(max(chunkSteps, (whole.to-whole.from)/narrowStrip/mostChunkStrips), run)) | 1 // odd, against cache conflicts
	for from := whole.from; from < whole.to; {
		left, primes := whole.to-from, whole.primes || from > whole.from
		count, size := 1, min(run, left) // the first run may have none before it, and the last may be short
		if primes && left >= run {
			count = min(narrowStrip, left/run)
			size = min(longest, left/count/run) * run
		}
		s := strip{stretch: stretch{from, from + size, primes}, lanes: layout.Loop{Len: count}}
		for i, stride := range j.steps.Stride {
			s.lanes.Stride[i] = size * stride
		}
		if j.Has(op.Reverse) {
			s.from, s.to = from+(count-1)*size, from+count*size
		}
		strips, from = append(strips, s), from+count*size
	}
	return strips
}

// A stripState is the windows of a strip.
type stripState struct {
	rollers   window.Rollers
	roller    window.Roller
	tile      window.Tile
	tileSteps int
}

func (state *stripState) start(j *Job, lanes int) {
	run := j.length()
	state.roller, state.tile = state.rollers.For(j.Family, run), window.Tile{Length: run, Params: *j.Params}
	elements := stagedTile
	if lanes > narrowStrip && j.Skip == nil && j.Dst.Kind == j.wide() {
		elements = tile.Direct // the suffixes of a few lanes then stay in cache for many runs
	}
	state.tileSteps = run * max(state.roller.Start(&state.tile, lanes), elements/(lanes*run))
}

// release lets go of the operands.
func (state *stripState) release() { state.tile = window.Tile{} }

func (w *worker) runStrip(s *strip) {
	w.strip.start(w.Job, s.lanes.Len)
	w.roll(&w.strip, s)
}

func (w *worker) roll(state *stripState, s *strip) {
	t := &state.tile
	t.Primes = s.primes
	if t.Primes {
		w.runTile(state.roller, t, s, s.from-t.Length, t.Length)
	}
	t.Primes = false
	for from := s.from; from < s.to; from += state.tileSteps {
		w.runTile(state.roller, t, s, from, min(state.tileSteps, s.to-from))
	}
}

func (w *worker) runTile(roller window.Roller, t *window.Tile, s *strip, from, steps int) {
	rect := func(operand, from int) tile.Rect {
		stride := w.steps.Stride[operand]
		return tile.RectOf(s.at[operand]+w.lowest(from, steps)*stride, stride, s.lanes.Stride[operand], steps, s.lanes.Len)
	}
	travelled := func(p kernel.Plane) kernel.Plane {
		if w.Has(op.Reverse) {
			p.At, p.Row = p.At+(steps-1)*p.Row, -p.Row
		}
		return p
	}
	// Far apart, the rows of a long window would not stay in cache between the kernel's two passes.
	isShort := t.Length <= shortWindow
	for i := range t.Src {
		switch r := rect(x+i, from); {
		case w.views[x+i] == nil:
		case w.Skip != nil && i == 0:
			t.Src[i] = travelled(r.Packed(w.withoutSkipped(r, rect(skip, from))))
		case isShort:
			t.Src[i] = travelled(w.stages[x+i].Rows(r))
		default:
			t.Src[i] = travelled(r.Packed(w.stages[x+i].Read(r)))
		}
	}
	if t.Primes {
		roller.Run(t, steps, s.lanes.Len)
		return
	}
	r, out := rect(dst, from+w.shift()), &w.stages[dst]
	if own := out.Spaced(r); own != nil && isShort {
		t.Dst = travelled(kernel.Plane{Data: own, Row: r.Row, Col: 1})
		roller.Run(t, steps, s.lanes.Len)
		return
	}
	t.Dst = travelled(r.Packed(out.Target(r)))
	roller.Run(t, steps, s.lanes.Len)
	out.Write(r, t.Dst.Data)
}

// withoutSkipped returns a tile of the first input in which the marked elements count for nothing.
func (w *worker) withoutSkipped(r, marks tile.Rect) []byte {
	n, absent := r.Rows*r.Cols, w.Params.Nothing
	if w.isFloat() {
		absent = math.Float64bits(math.NaN())
	}
	absents, present := w.absents.Take(8*n), w.present.Take(8*n)
	move.Fill(mem.Cast[uint64](absents), absent)
	logic.Where(w.wide()).Run(present, w.stages[skip].Read(marks), absents, w.stages[x].Read(r), n)
	return present
}

// markGaps makes the outputs of absent elements NaN.
func (j *Job) markGaps() {
	blank := func(gaps array.View) {
		nan, out := array.Scalar(j.Dst.Kind, elem.Float(math.NaN())), *j.Dst
		elementwise.Map(logic.Where(j.Dst.Kind), j.Dst, &gaps, &nan, &out)
	}
	if j.Skip != nil {
		blank(*j.Skip)
	}
	for _, in := range [...]*array.View{j.X, j.Y} {
		if in != nil && j.Has(op.SkipNaN) {
			gaps := array.New(elem.Bit, in.Shape)
			elementwise.Map(logic.IsNaN.For(in.Kind), &gaps, in)
			blank(gaps)
		}
	}
}
