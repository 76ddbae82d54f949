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
	// mostChunkTasks is enough to share a lane between threads.
	mostChunkTasks = 64
	// mostAhead is the bytes of a strip that may be prefetched while the one before it is at work.
	mostAhead = 1 << 17
	// stripCost is the time for an element, in bytes of memory traffic.
	stripCost = 32
)

// A strip is lanes that a Roller takes side by side, through a stretch of the one that is lowest in memory.
type strip struct {
	stretch
	at    layout.Offsets // of that lane's position 0
	lanes layout.Loop
	// depth is how many lanes each of those stands for. They are interleaved in memory, and turned together.
	depth int
}

// A chunking is strips that cut one lane into chunks. Each follows the one before.
type chunking struct {
	first  strip
	strips int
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
	s := strip{steps, j.lanes.Move(j.outer.Move(layout.Offsets{}, turn), first), j.lanes, 1}
	s.lanes.Len = min(width, j.lanes.Len-first)
	return s
}

// runChunks is for too few lanes to fill a vector. One task has the same chunks of them all, which may share cache lines.
func (j *Job) runChunks(stretches []stretch, steps int) {
	var chunkings []chunking
	for _, s := range stretches {
		chunkings = j.appendChunks(chunkings, s)
	}
	j.share(j.outer.Len()*len(chunkings), steps, stripCost, func(w *worker, task int) {
		c, corner := chunkings[task%len(chunkings)], j.outer.Move(layout.Offsets{}, task/len(chunkings))
		s, covered := &c.first, c.first.lanes.Len*(c.first.to-c.first.from)
		for range c.strips {
			for lane := 0; lane < j.lanes.Len; lane += s.depth {
				s.at = j.lanes.Move(corner, lane)
				w.runStrip(s)
			}
			s.from, s.to = s.from+covered, s.to+covered
		}
	})
}

// depth returns the number of lanes if they fill the memory of every operand in turns, and else 1.
func (j *Job) depth() int {
	for i, v := range j.views[:restart] {
		if v != nil && (j.lanes.Stride[i] != 1 || j.steps.Stride[i] != j.lanes.Len) {
			return 1
		}
	}
	return j.lanes.Len
}

// appendChunks cuts a stretch into strips whose lanes are its own consecutive chunks.
func (j *Job) appendChunks(chunkings []chunking, whole stretch) []chunking {
	run, depth := j.length(), j.depth()
	longest := max(chunkRuns, layout.CeilDiv(chunkSteps/depth, run)) | 1 // odd, against cache conflicts
	for from := whole.from; from < whole.to; {
		left, primes := whole.to-from, whole.primes || from > whole.from
		count, size := 1, min(run, left) // the first run may have none before it, and the last may be short
		if primes && left >= run {
			count = min(narrowStrip, left/run)
			size = min(longest, left/count/run) * run
		}
		c := chunking{strip{stretch: stretch{from, from + size, primes}, lanes: layout.Loop{Len: count}, depth: depth}, 1}
		if primes {
			c.strips = max(1, min(left, (whole.to-whole.from)/mostChunkTasks)/(count*size))
		}
		for i, stride := range j.steps.Stride {
			c.first.lanes.Stride[i] = size * stride
		}
		if j.Has(op.Reverse) {
			c.first.from, c.first.to = from+(count-1)*size, from+count*size
		}
		chunkings, from = append(chunkings, c), from+c.strips*count*size
	}
	return chunkings
}

// A stripState is the windows of a strip.
type stripState struct {
	rollers   window.Rollers
	roller    window.Roller
	tile      window.Tile
	tileSteps int
}

func (state *stripState) start(j *Job, s *strip) {
	run, lanes := j.length(), s.lanes.Len*s.depth
	state.roller, state.tile = state.rollers.For(j.Family, run), window.Tile{Length: run, Params: *j.Params}
	elements := stagedTile
	if s.lanes.Len > narrowStrip && j.Skip == nil && j.Dst.Kind == j.wide() {
		elements = tile.Direct // the suffixes of a few lanes then stay in cache for many runs
	}
	state.tileSteps = run * max(state.roller.Start(&state.tile, lanes), elements/(lanes*run))
}

// release lets go of the operands.
func (state *stripState) release() { state.tile = window.Tile{} }

func (w *worker) runStrip(s *strip) {
	w.strip.start(w.Job, s)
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
		return tile.RectOf(s.at[operand]+w.lowest(from, steps)*stride, stride/s.depth, s.lanes.Stride[operand], steps*s.depth, s.lanes.Len)
	}
	lay := func(p *kernel.Plane, operand int, data []byte, row int) {
		p.Data, p.At, p.Row, p.Col = data, 0, row*s.depth, 1
		if w.Has(op.Reverse) {
			p.At, p.Row = (steps-1)*p.Row, -p.Row
		}
		t.Ahead[operand] = w.ahead(p, operand, s, from, t.Length)
	}
	// Far apart, the rows of a long window would not stay in cache between the kernel's two visits.
	own := func(operand int, r tile.Rect) []byte {
		if t.Length > shortWindow {
			return nil
		}
		return w.stages[operand].Spaced(r)
	}
	for i := 0; i < len(t.Src) && w.views[x+i] != nil; i++ {
		if r := rect(x+i, from); w.Skip != nil && i == 0 {
			lay(&t.Src[i], x+i, w.withoutSkipped(r, rect(skip, from)), r.Cols)
		} else if data := own(x+i, r); data != nil {
			lay(&t.Src[i], x+i, data, r.Row)
		} else {
			lay(&t.Src[i], x+i, w.stages[x+i].Read(r), r.Cols)
		}
	}
	lanes := s.lanes.Len * s.depth
	if t.Primes {
		roller.Run(t, steps, lanes)
		return
	}
	r := rect(dst, from+w.shift())
	if data := own(dst, r); data != nil {
		lay(&t.Dst, dst, data, r.Row)
		roller.Run(t, steps, lanes)
		return
	}
	lay(&t.Dst, dst, w.stages[dst].Target(r), r.Cols)
	roller.Run(t, steps, lanes)
	w.stages[dst].Write(r, t.Dst.Data)
}

// ahead returns what the kernel should prefetch as it goes through a plane: the next run or, if the
// strip is one stretch of memory that is turned, the next strip's input and its own output.
func (w *worker) ahead(p *kernel.Plane, operand int, s *strip, from, run int) (bytes int) {
	v, stride := w.views[operand], s.lanes.Stride[operand]
	if w.steps.Stride[operand] != s.depth || v.Kind != w.wide() || p.Row < 0 || v.Kind.Bytes(s.lanes.Len*stride) > mostAhead {
		return w.wide().Bytes(run * p.Row)
	}
	first := s.at[operand] + s.from*s.depth + (from-s.from)*p.Row
	if operand != dst {
		first += s.lanes.Len * stride
	}
	return int(mem.Address(v.Data)-mem.Address(p.Data)) + v.Kind.Bytes(first)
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
