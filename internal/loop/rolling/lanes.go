package rolling

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// lanesTogether fill a cache line where lanes lie side by side.
	lanesTogether = 8
	// laneSteps keeps a lane's elements, tallies and windows in the first cache.
	laneSteps = 256
	// laneCost is the time for an element, in bytes of memory traffic.
	laneCost = 64
)

// A cursor is a lane's place in a passage.
type cursor struct {
	*lane
	at   layout.Offsets
	next int // the step of the next output
}

// runLanes takes each lane through its queue.
func (j *Job) runLanes(passages []passage) {
	strips, steps := layout.CeilDiv(j.lanes.Len, lanesTogether), 0
	for _, p := range passages {
		steps += p.to - p.from
	}
	j.share(j.outer.Len()*strips, steps, laneCost, func(w *worker, task int) {
		first, corner := task%strips*lanesTogether, j.outer.Move(layout.Offsets{}, task/strips)
		var cursors [lanesTogether]cursor
		strip := cursors[:min(lanesTogether, j.lanes.Len-first)]
		for i := range strip {
			strip[i] = cursor{lane: &w.own[i], at: j.lanes.Move(corner, first+i)}
			if j.Carry != nil {
				strip[i].lane = &j.Carry.lanes[strip[i].at[carried]]
			}
			if strip[i].queue == nil {
				strip[i].queue = j.Family.NewQueue(j.Params)
				strip[i].clear()
			}
		}
		for _, p := range passages {
			w.runPassage(strip, p)
		}
	})
}

func (w *worker) runPassage(strip []cursor, p passage) {
	for i := range strip {
		strip[i].next = p.from
		if !p.resumes {
			strip[i].clear()
			strip[i].age = p.age
		}
	}
	areAlike := w.Restart == nil && w.Carry == nil // in their windows
	for from := p.from; from < p.to; from += laneSteps {
		for i := range strip {
			c, steps := &strip[i], min(laneSteps, p.to-from)
			c.forget()
			own := len(c.elements) - c.owed
			w.admit(c, from, steps)
			if leader := strip[0]; i > 0 && areAlike {
				c.last, c.age, c.owed = leader.last, leader.age, leader.owed
			} else {
				w.findWindows(c, from, steps, p.closes && from+steps == p.to)
			}
			w.show(c, own, p.shownFrom)
		}
	}
}

// read returns some steps of a lane's operand, or nil if there is none.
func (w *worker) read(c *cursor, operand, from, steps int) []uint64 {
	if w.views[operand] == nil {
		return nil
	}
	return mem.Cast[uint64](w.stages[operand].Read(w.run(c, operand, from, steps)))
}

func (w *worker) run(c *cursor, operand, from, steps int) tile.Rect {
	stride := w.steps.Stride[operand]
	return tile.Run(c.at[operand]+w.lowest(from, steps)*stride, stride, steps)
}

// findWindows leaves in w.spans the windows that the steps which a lane has just admitted complete.
func (w *worker) findWindows(c *cursor, from, steps int, closes bool) {
	first := len(c.elements) - steps
	if w.Times != nil {
		c.times = append(c.times, w.Times[w.lowest(from, steps):][:steps]...)
		if w.Has(op.Reverse) {
			makeRise(c.times[first:])
		}
	}
	spans, restarts, lo := w.spans[:0], w.read(c, restart, from, steps), 0
	through := func(hi int) {
		spans = w.appendWindows(spans, c.lane, first+lo, first+hi)
		c.age, lo = c.age+int64(hi-lo), hi
		if len(spans) > 0 {
			c.last = spans[len(spans)-1]
		}
	}
	for step := 0; restarts != nil && step < steps; step++ {
		if kernel.Bit(restarts, w.placeOf(step, steps)) != 0 {
			through(step)
			spans = w.endSegment(spans, c.lane, first+step)
		}
	}
	through(steps)
	if closes {
		spans = w.endSegment(spans, c.lane, first+steps)
	}
	w.spans = spans
}

// show writes the outputs of those windows, from a step on. The first is that of element own.
func (w *worker) show(c *cursor, own, shownFrom int) {
	spans := w.spans
	results := mem.Cast[uint64](w.results.Take(8 * len(spans)))
	c.queue.Slide(results, c.elements, spans)
	if w.isFloat() {
		w.blankOut(results, c.lane, spans, own)
	}
	c.next += len(spans)
	results = results[len(results)-min(len(results), max(0, c.next-shownFrom)):]
	if len(results) == 0 {
		return
	}
	if w.Has(op.Reverse) {
		slices.Reverse(results)
	}
	w.stages[dst].Write(w.run(c, dst, c.next-len(results), len(results)), mem.Cast[byte](results))
}

// placeOf returns where a step is among so many that have been read.
func (j *Job) placeOf(step, steps int) int {
	if j.Has(op.Reverse) {
		return steps - 1 - step
	}
	return step
}

// admit appends some steps to the lane's elements.
func (w *worker) admit(c *cursor, from, steps int) {
	xs, ys, skips := w.read(c, x, from, steps), w.read(c, y, from, steps), w.read(c, skip, from, steps)
	if ys == nil {
		ys = xs
	}
	first, isFloat, countsNaN := len(c.elements), w.isFloat(), !w.Has(op.SkipNaN)
	c.elements, c.tallies = slices.Grow(c.elements, steps)[:first+steps], slices.Grow(c.tallies, steps)[:first+steps+1]
	elements, tallies, sofar := c.elements[first:], c.tallies[first+1:], c.tallies[first]
	i, direction := w.placeOf(0, steps), w.placeOf(1, steps)-w.placeOf(0, steps)
	if skips == nil && direction > 0 && isFloat {
		i = admitNumbers(elements, tallies, xs, ys, sofar)
		elements, tallies, sofar = elements[i:], tallies[i:], c.tallies[first+i]
	}
	for step := range elements {
		e := window.Element{X: xs[i], Y: ys[i]}
		switch {
		case skips != nil && kernel.Bit(skips, i) != 0:
		case !isFloat || !math.IsNaN(math.Float64frombits(e.X)) && !math.IsNaN(math.Float64frombits(e.Y)):
			e.Present = true
			sofar.numbers++
		case countsNaN:
			sofar.nans++
		}
		elements[step], tallies[step], i = e, sofar, i+direction
	}
}

// admitNumbers is admit for the usual beginning, up to what may be a NaN. It returns the length of that.
// Within admit it would lack registers.
//
//go:noinline
func admitNumbers(elements []window.Element, tallies []tally, xs, ys []uint64, sofar tally) int {
	tallies, xs, ys = tallies[:len(elements)], xs[:len(elements)], ys[:len(elements)]
	for i := range elements {
		if math.IsNaN(math.Float64frombits(xs[i]) + math.Float64frombits(ys[i])) {
			return i
		}
		sofar.numbers++
		elements[i], tallies[i] = window.Element{X: xs[i], Y: ys[i], Present: true}, sofar
	}
	return len(elements)
}
