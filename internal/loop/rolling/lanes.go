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

// A cursor is a lane and its number in a strip.
type cursor struct {
	*lane
	number int
}

// A slab is some steps of each input and mask of a strip, one lane after another. Those that a job lacks are nil.
type slab struct {
	from, steps int
	of          [carried][]uint64
}

// runLanes takes each lane through its queue.
func (j *Job) runLanes(passages []passage) {
	width, steps := lanesTogether, 0
	for _, p := range passages {
		steps += p.to - p.from
	}
	if j.Carry != nil { // the lanes of a short piece share the cost of reading and writing
		width = max(width, min(wideStrip, tile.Staged/steps))
	}
	strips := layout.CeilDiv(j.lanes.Len, width)
	j.share(j.outer.Len()*strips, steps, laneCost, func(w *worker, task int) {
		s := j.stripOf(stretch{}, task/strips, task%strips*width, width)
		w.cursors = w.cursors[:0]
		for i := range s.lanes.Len {
			w.cursors = append(w.cursors, cursor{lane: w.laneOf(&s, i), number: i})
		}
		for _, p := range passages {
			w.runPassage(&s, p)
		}
		clear(w.cursors) // which would keep a Carry alive
	})
}

func (w *worker) laneOf(s *strip, number int) (l *lane) {
	if w.Carry != nil {
		l = &w.Carry.lanes[s.at[carried]+number*s.lanes.Stride[carried]]
	} else {
		l = &w.own[number]
	}
	if l.queue == nil {
		l.queue = w.Family.NewQueue(w.Params)
		l.clear()
	}
	return l
}

func (w *worker) runPassage(s *strip, p passage) {
	for i := range w.cursors {
		if c := &w.cursors[i]; !p.resumes {
			c.clear()
			c.age = p.age
		}
	}
	for b := (slab{from: p.from}); b.from < p.to; b.from += b.steps {
		b.steps = min(laneSteps, p.to-b.from)
		if b.from < p.shownFrom {
			b.steps = min(b.steps, p.shownFrom-b.from)
		}
		for i := x; i < len(b.of); i++ {
			if w.views[i] != nil {
				b.of[i] = mem.Cast[uint64](w.stages[i].Read(w.rect(s, i, b.from, b.steps).T()))
			}
		}
		w.runSlab(s, &b, b.from >= p.shownFrom)
	}
}

// runSlab takes each lane through it, and then writes the outputs if they are shown.
func (w *worker) runSlab(s *strip, b *slab, isShown bool) {
	areAlike := w.Restart == nil && w.Carry == nil // in their windows
	out := w.rect(s, dst, b.from, b.steps).T()
	var results []byte
	if isShown {
		results = w.stages[dst].Target(out)
	} else {
		results = w.results.Take(8 * b.steps * len(w.cursors))
	}
	for i := range w.cursors {
		c := &w.cursors[i]
		c.forget()
		w.admit(c, b)
		if leader := w.cursors[0]; i > 0 && areAlike {
			c.last, c.age = leader.last, leader.age
		} else {
			w.findWindows(c, b)
		}
		w.compute(mem.Cast[uint64](results)[i*b.steps:][:b.steps], c)
	}
	if isShown {
		w.stages[dst].Write(out, results)
	}
}

// findWindows leaves in w.spans those of the steps that a lane has just admitted.
func (w *worker) findWindows(c *cursor, b *slab) {
	from, steps, first := b.from, b.steps, len(c.elements)-b.steps
	if w.Times != nil {
		c.times = w.appendRising(c.times, w.Times[w.lowest(from, steps):][:steps])
	}
	spans, restarts, lo := w.spans[:0], b.of[restart], 0
	through := func(hi int) {
		spans = w.appendWindows(spans, c.lane, first+lo, first+hi)
		c.age, lo = c.age+int64(hi-lo), hi
		if len(spans) > 0 {
			c.last = spans[len(spans)-1]
		}
	}
	for step := 0; restarts != nil && step < steps; step++ {
		if kernel.Bit(restarts, c.number*steps+w.placeOf(step, steps)) != 0 {
			through(step)
			c.age = 0
		}
	}
	through(steps)
	w.spans = spans
}

// compute gives the results of those windows, in the order of storage.
func (w *worker) compute(results []uint64, c *cursor) {
	c.queue.Slide(results, c.elements, w.spans)
	if w.isFloat() {
		w.blankOut(results, c.lane, w.spans)
	}
	if w.Has(op.Reverse) {
		slices.Reverse(results)
	}
}

// placeOf returns where a step is among so many that have been read.
func (j *Job) placeOf(step, steps int) int { return j.lowestAmong(step, 1, steps) }

// admit appends a slab's steps to the lane's elements.
func (w *worker) admit(c *cursor, b *slab) {
	xs, ys, skips, steps := b.of[x], b.of[y], b.of[skip], b.steps
	if ys == nil {
		ys = xs
	}
	first, isFloat, countsNaN := len(c.elements), w.isFloat(), !w.Has(op.SkipNaN)
	c.elements, c.tallies = slices.Grow(c.elements, steps)[:first+steps], slices.Grow(c.tallies, steps)[:first+steps+1]
	elements, tallies, sofar := c.elements[first:], c.tallies[first+1:], c.tallies[first]
	i, direction := c.number*steps+w.placeOf(0, steps), w.placeOf(1, steps)-w.placeOf(0, steps)
	if skips == nil && direction > 0 && isFloat {
		n := admitNumbers(elements, tallies, xs[i:], ys[i:], sofar)
		elements, tallies, sofar, i = elements[n:], tallies[n:], c.tallies[first+n], i+n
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
