package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// stagedTile is the elements of a narrow strip's tiles, whose lanes are then long enough for the processor to fetch ahead.
	stagedTile = 12 * tile.Staged
	// mostAhead is the bytes of a strip that may be prefetched while the one before it is at work.
	mostAhead = 1 << 17
	// cachedBytes of an operand are near enough for the wait to be that of the first cache.
	cachedBytes = 1 << 19
	// mostRows keeps the cache lines that some lanes have used in part until the next lanes come.
	mostRows = 256
	// rowsAhead covers the wait for memory. So does lanesAhead, as a few lanes go down a whole tile before the next.
	rowsAhead, lanesAhead = 20, 16
)

// A stripState is the windows of a strip.
type stripState struct {
	rollers   window.Rollers
	roller    window.Roller
	tile      window.Tile
	tileSteps int
}

func (state *stripState) start(j *Job, s *strip) {
	run, lanes := j.length(), s.lanes.Len*s.depth
	if !s.primes { // a run that is longer than the stretch would cost time for nothing
		run = min(run, s.to-s.from+1)
	}
	state.roller, state.tile = state.rollers.For(j.Family, run, lanes), window.Tile{}
	state.tile.Length, state.tile.IsApart = run, s.isApart
	state.tile.Params = *j.Params
	state.tile.IsFarApart = j.wide().Bytes(window.LanesApart(run)*s.lanes.Stride[x]) > cachedBytes
	elements := stagedTile
	switch {
	case s.streams:
		elements = streamedTile
	case s.isApart:
		elements = tile.Direct // the suffixes of a few lanes then stay in cache for many runs
	case s.lanes.Len > narrowStrip && j.liesSideBySide(&s.lanes):
		elements = min(tile.Direct, lanes*j.rowsOfATile())
	}
	state.tileSteps = run * max(state.roller.Start(&state.tile, lanes), elements/(lanes*run))
}

// rowsOfATile returns them for lanes that lie side by side.
func (j *Job) rowsOfATile() int {
	// Where vectors straddle cache lines, each strip of a long table shares all its lines with the next,
	// which finds them in the first cache only after so few rows. Two inputs crowd it all the same.
	const straddledRows = 80
	if j.steps.Stride[dst]%(narrowStrip/2) != 0 && j.steps.Len > mostRows && j.Y == nil {
		return straddledRows
	}
	return mostRows
}

// release lets go of the operands.
func (state *stripState) release() { state.tile = window.Tile{} }

func (w *worker) runStrip(s *strip) {
	w.strip.start(w.Job, s)
	w.strip.tile.IsOnly = !s.primes && s.to-s.from <= w.strip.tileSteps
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
	w.readTile(t, s, from, steps)
	run := func() { roller.Run(t, steps, s.lanes.Len*s.depth) }
	if t.Primes {
		run()
	} else {
		w.writeTile(t, s, from+w.shift(), steps, run)
	}
}

// readTile points t at some steps of the inputs.
func (w *worker) readTile(t *window.Tile, s *strip, from, steps int) {
	for i := 0; i < len(t.Src) && w.views[x+i] != nil; i++ {
		r, p := w.rect(s, x+i, from, steps), &t.Src[i]
		w.pointInPlace(p, s, x+i, &r)
		if w.Skip != nil && i == 0 {
			*p = r.Packed(w.withoutSkipped(r, w.rect(s, skip, from, steps)))
		} else if p.Data == nil {
			*p = r.Packed(w.stages[x+i].Read(r))
		}
		w.travel(p, s, steps)
		t.Ahead[x+i] = w.ahead(p, x+i, s, from)
	}
}

// writeTile has run fill some steps of the result.
func (w *worker) writeTile(t *window.Tile, s *strip, from, steps int, run func()) {
	r, p := w.rect(s, dst, from, steps), &t.Dst
	w.pointInPlace(p, s, dst, &r)
	isStaged := p.Data == nil || s.streams
	if s.streams {
		w.stream(s, from, steps)
	}
	if isStaged {
		*p = r.Packed(w.stages[dst].Target(r))
	}
	w.travel(p, s, steps)
	t.Ahead[dst] = w.ahead(p, dst, s, from)
	run()
	if isStaged {
		w.stages[dst].Write(r, p.Data)
	}
}

func (w *worker) rect(s *strip, operand, from, steps int) tile.Rect {
	stride := w.steps.Stride[operand]
	return tile.RectOf(s.at[operand]+w.lowest(from, steps)*stride, stride/s.depth, s.lanes.Stride[operand], steps*s.depth, s.lanes.Len)
}

// pointInPlace gives p an operand's storage if the kernel can use it there, and else none.
func (w *worker) pointInPlace(p *kernel.Plane, s *strip, operand int, r *tile.Rect) {
	if s.isApart {
		w.stages[operand].Point(p, r)
	} else {
		p.Data, p.At, p.Row, p.Col = w.stages[operand].Spaced(*r), 0, r.Row, 1
	}
}

// travel gives p a row for each step, in the order of travel.
func (w *worker) travel(p *kernel.Plane, s *strip, steps int) {
	p.Row *= s.depth
	if w.Has(op.Reverse) {
		p.At, p.Row = p.At+(steps-1)*p.Row, -p.Row
	}
}

// travelled is travel for a copy.
func (w *worker) travelled(s *strip, p kernel.Plane, steps int) kernel.Plane {
	w.travel(&p, s, steps)
	return p
}

// ahead returns what the kernel should prefetch as it goes through a plane: later rows or lanes or, if the
// strip is one stretch of memory that is turned, the next strip's input and its own output.
func (w *worker) ahead(p *kernel.Plane, operand int, s *strip, from int) (bytes int) {
	v, stride := w.views[operand], s.lanes.Stride[operand]
	if w.steps.Stride[operand] != s.depth || v.Kind != w.wide() || p.Row < 0 || v.Kind.Bytes(s.lanes.Len*stride) > mostAhead {
		if s.lanes.Len > 2*lanesAhead && stride == 1 && w.length() <= mostRows && len(v.Data) > cachedBytes {
			return w.wide().Bytes(lanesAhead)
		}
		return w.wide().Bytes(rowsAhead*p.Row + narrowStrip - 1) // the last of the lanes, which may be in another line
	}
	first := s.at[operand] + s.from*s.depth + (from-s.from)*p.Row
	if operand != dst {
		first += s.lanes.Len * stride
	}
	return int(mem.Address(v.Data)-mem.Address(p.Data)) + v.Kind.Bytes(first)
}

// withoutSkipped returns a tile of the first input in which the marked elements count for nothing.
func (w *worker) withoutSkipped(r, marks tile.Rect) []byte {
	n := r.Rows * r.Cols
	if r.Row == 1 && r.Col > 1 && min(r.Rows, r.Cols) > 1 { // to turn the marks too would take as long as all the rest
		apart, turned := r.T().Packed(w.withoutSkipped(r.T(), marks.T())), w.absents.Take(8*n)
		move.Rect(w.wide(), r.Packed(turned), apart.T(), r.Rows, r.Cols)
		return turned
	}
	absents, present := w.absents.Take(8*n), w.present.Take(8*n)
	move.Fill(mem.Cast[uint64](absents), w.absent())
	logic.Where(w.wide()).Run(present, w.stages[skip].Read(marks), absents, w.stages[x].Read(r), n)
	return present
}

// absent returns the bits of an element that counts for nothing to a Roller.
func (j *Job) absent() uint64 {
	if j.isFloat() {
		return math.Float64bits(math.NaN())
	}
	return j.Params.Nothing
}
