package rolling

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

// A Carry is every lane's window between two pieces. It is an op.State.
type Carry struct {
	lanes    []lane // in row-major order
	LastTime *int64 // nil before the first
}

// NewCarry returns a Carry of so many lanes that have seen nothing.
func NewCarry(lanes int) *Carry { return &Carry{lanes: make([]lane, lanes)} }

// IsOnDevice returns false.
func (*Carry) IsOnDevice() bool { return false }

// Clone returns a Carry with windows of its own.
func (c *Carry) Clone() op.State {
	clone := &Carry{slices.Clone(c.lanes), c.LastTime}
	for i, l := range c.lanes {
		if l.queue != nil {
			clone.lanes[i].queue, clone.lanes[i].entries = l.queue.Clone(), slices.Clone(l.entries)
		}
	}
	return clone
}

// An entry is one position of a lane.
type entry struct {
	window.Element // a present NaN is not Present here
	isNaN          bool
	time           int64
}

func (e *entry) isAbsent() bool { return !e.Present && !e.isNaN }

// A lane has the entries from oldest on: those up to admitted are its window, and the rest have yet to join it.
type lane struct {
	queue            window.Queue
	entries          []entry
	oldest, admitted int
	numbers, nans    int64 // in the window
	owed             int   // outputs, under Center, which are those of the last so many entries
}

func (l *lane) clear() {
	l.queue.Clear()
	*l = lane{queue: l.queue, entries: l.entries[:0]}
}

func (l *lane) add(e entry) {
	if len(l.entries) == cap(l.entries) && l.oldest > len(l.entries)/2 {
		l.entries = l.entries[:copy(l.entries, l.entries[l.oldest:])]
		l.oldest, l.admitted = 0, l.admitted-l.oldest
	}
	l.entries = append(l.entries, e)
}

func (l *lane) count(e *entry, by int64) {
	if e.Present {
		l.numbers += by
	} else if e.isNaN {
		l.nans += by
	}
}

func (l *lane) admit() {
	e := &l.entries[l.admitted]
	l.queue.Push(e.Element)
	l.count(e, 1)
	l.admitted++
}

func (l *lane) drop() {
	l.queue.Pop()
	l.count(&l.entries[l.oldest], -1)
	l.oldest++
}

// output returns the bits of the window's result, at the position of e.
func (j *Job) output(l *lane, e *entry) uint64 {
	if j.isFloat() && (l.nans > 0 || l.numbers < j.MinCount || j.Has(op.KeepGaps) && e.isAbsent()) {
		return math.Float64bits(math.NaN())
	}
	return l.queue.Value()
}

// step takes one entry, and appends the outputs that are then known.
func (j *Job) step(l *lane, e entry, outputs []uint64) []uint64 {
	if j.Has(op.Times) {
		return append(outputs, j.stepInTime(l, e))
	}
	if j.Has(op.Exclusive) {
		outputs = append(outputs, j.output(l, &e))
	}
	if int64(l.admitted-l.oldest) == j.Length {
		l.drop()
	}
	l.add(e)
	l.admit()
	switch {
	case j.Has(op.Exclusive):
	case int64(l.owed) < j.Ahead:
		l.owed++
	default:
		outputs = append(outputs, j.output(l, &l.entries[l.admitted-1-l.owed]))
	}
	return outputs
}

func (j *Job) stepInTime(l *lane, e entry) uint64 {
	l.add(e)
	distance := func(i int) uint64 {
		return uint64(max(e.time, l.entries[i].time) - min(e.time, l.entries[i].time))
	}
	// Under Exclusive, entries wait until the time moves on.
	farthest, isExclusive := uint64(j.Length), j.Has(op.Exclusive)
	for isExclusive && distance(l.admitted) > 0 {
		l.admit()
	}
	if !isExclusive {
		farthest--
	}
	for l.oldest < l.admitted && distance(l.oldest) > farthest {
		l.drop()
	}
	if !isExclusive {
		l.admit()
	}
	return j.output(l, &e)
}

// endSegment appends the outputs that were waiting for later entries, and empties the window.
func (j *Job) endSegment(l *lane, outputs []uint64) []uint64 {
	for own := l.admitted - l.owed; own < l.admitted; own++ {
		if int64(own-l.oldest) == j.Length-j.Ahead {
			l.drop()
		}
		outputs = append(outputs, j.output(l, &l.entries[own]))
	}
	l.clear()
	return outputs
}

const (
	// lanesTogether fill a cache line where lanes lie side by side.
	lanesTogether = 8
	// laneCost is the time for an element, in bytes of memory traffic.
	laneCost = 128
)

// A cursor is a lane's place in a run through it.
type cursor struct {
	*lane
	at      layout.Offsets
	written int
}

func (j *Job) runLanes() {
	strips := layout.CeilDiv(j.lanes.Len, lanesTogether)
	j.share(j.outer.Len()*strips, laneCost, func(w *worker) func(int) {
		var (
			own     [lanesTogether]lane
			cursors [lanesTogether]cursor
			outputs []uint64
		)
		return func(task int) {
			first, corner := task%strips*lanesTogether, j.outer.Move(layout.Offsets{}, task/strips)
			strip := cursors[:min(lanesTogether, j.lanes.Len-first)]
			for i := range strip {
				strip[i] = cursor{lane: &own[i], at: j.lanes.Move(corner, first+i)}
				if j.Carry != nil {
					strip[i].lane = &j.Carry.lanes[strip[i].at[carried]]
				}
				if strip[i].queue == nil {
					strip[i].queue = j.Family.NewQueue(j.Params)
				}
			}
			for from := 0; from < j.steps.Len; from += tile.Staged {
				for i := range strip {
					outputs = w.advance(&strip[i], from, min(tile.Staged, j.steps.Len-from), outputs[:0])
				}
			}
		}
	})
}

// advance takes some steps of a lane, and writes the outputs that they complete. It returns their room.
func (w *worker) advance(c *cursor, from, steps int, outputs []uint64) []uint64 {
	rect := func(operand, first, n int) tile.Rect {
		stride := w.steps.Stride[operand]
		return tile.Run(c.at[operand]+w.lowest(first, n)*stride, stride, n)
	}
	var read [operands][]byte
	for i := x; i <= restart; i++ {
		if w.views[i] != nil {
			read[i] = w.stages[i].Read(rect(i, from, steps))
		}
	}
	isMarked := func(operand, i int) bool { return read[operand] != nil && read[operand][i/8]>>(i%8)&1 != 0 }
	xs, ys, isFloat, lowest := mem.Cast[uint64](read[x]), mem.Cast[uint64](read[y]), w.isFloat(), w.lowest(from, steps)
	for step := range steps {
		i := w.lowest(from+step, 1) - lowest
		var e entry
		e.X = xs[i]
		if len(ys) > 0 {
			e.Y = ys[i]
		}
		if w.Times != nil {
			e.time = w.Times[lowest+i]
		}
		if !isMarked(skip, i) {
			hasNaN := isFloat && (math.IsNaN(math.Float64frombits(e.X)) || math.IsNaN(math.Float64frombits(e.Y)))
			e.Present, e.isNaN = !hasNaN, hasNaN && !w.Has(op.SkipNaN)
		}
		if isMarked(restart, i) {
			outputs = w.endSegment(c.lane, outputs)
		}
		outputs = w.step(c.lane, e, outputs)
	}
	if from+steps == w.steps.Len && w.Carry == nil {
		outputs = w.endSegment(c.lane, outputs)
	}
	if w.Has(op.Reverse) {
		slices.Reverse(outputs)
	}
	if len(outputs) > 0 {
		w.stages[dst].Write(rect(dst, c.written, len(outputs)), mem.Cast[byte](outputs))
	}
	c.written += len(outputs)
	return outputs
}
