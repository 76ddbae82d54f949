package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/parallel"
)

// bandLanes keep a row of prefixes in the first cache.
const bandLanes = 512

// A feed has summarised a history, so that a further row does not cost a window.
type feed struct {
	bands   []band
	spans   []window.Span // of the steps in hand
	last    window.Span   // the one before those
	dropped int           // steps, which the history has lost since
}

// A band is some of the lanes, which one goroutine takes through a piece.
type band struct {
	queues     window.Queues
	first, end int
	inputs     [2]kernel.Plane
	// afterNaN is where a lane's windows begin to be free of NaN, counting dropped steps. It is nil if no lane has had one.
	afterNaN     []int
	afterEachNaN int // is the greatest
}

// canBeFed reports whether the lanes fill a vector, and so repay the calls that a feed makes for each row.
func (j *Job) canBeFed() bool {
	return j.Carry.laneCount >= narrowStrip && j.Family.SuitsQueues(j.heldLength())
}

func (j *Job) newFeed() *feed {
	f := new(feed)
	for first := 0; first < j.Carry.laneCount; first += bandLanes {
		lanes := min(bandLanes, j.Carry.laneCount-first)
		f.bands = append(f.bands, band{queues: j.Family.NewQueues(j.Params, lanes), first: first, end: first + lanes})
	}
	return f
}

// forget says that the history has lost so many steps.
func (f *feed) forget(n int) {
	for i := range f.bands {
		f.bands[i].queues.Forget(n)
	}
	f.last, f.dropped = window.Span{Lo: f.last.Lo - n, Hi: f.last.Hi - n}, f.dropped+n
}

// runFeed gives the outputs of the history's last so many steps, in its first rows.
func (j *Job) runFeed(steps int) {
	h := &j.Carry.history
	from := h.steps - steps
	if h.feed == nil {
		h.feed, from = j.newFeed(), 0
	}
	f := h.feed
	f.spans = j.appendWindows(f.spans[:0], &lane{times: h.times, last: f.last, age: int64(from)}, from, h.steps)
	if len(f.bands) == 1 { // which then allocates nothing
		j.runBand(&f.bands[0], steps)
	} else {
		parallel.Each(j.workersFor(len(f.spans), laneCost), len(f.bands), func(_, i int) { j.runBand(&f.bands[i], steps) })
	}
	f.last = f.spans[len(f.spans)-1]
}

func (j *Job) runBand(b *band, shownSteps int) {
	h, second := &j.Carry.history, x
	if j.Y != nil {
		second = y
	}
	row := func(operand, step int) []uint64 { return j.rowsOf(h, operand, step, step+1)[b.first:b.end] }
	for i, operand := range [...]int{x, second} {
		at, lanes := j.lowestAmong(0, 1, h.room), j.Carry.laneCount
		b.inputs[i] = kernel.Plane{Data: mem.Cast[byte](h.of[operand]), At: at*lanes + b.first, Row: (j.lowestAmong(1, 1, h.room) - at) * lanes}
	}
	f, noted := h.feed, h.feed.last.Hi
	for i, span := range f.spans {
		for noted = max(noted, span.Lo); noted < span.Hi && !j.needsNoNaNCount(); noted++ {
			b.noteNaN(row(x, noted), row(second, noted), f.dropped+noted)
		}
		b.queues.Move(&b.inputs, span)
		if left := len(f.spans) - i; left <= shownSteps {
			out := row(dst, shownSteps-left)
			copy(out, b.queues.Show(span))
			b.spoil(out, f.dropped+span.Lo)
			if own := h.steps - left; j.Has(op.KeepGaps) && j.Has(op.SkipNaN) {
				eachNaN(row(x, own), row(second, own), func(lane int) { out[lane] = math.Float64bits(math.NaN()) })
			}
		}
	}
	b.inputs = [2]kernel.Plane{} // the history may move
}

func eachNaN(xs, ys []uint64, visit func(lane int)) {
	ys = ys[:len(xs)]
	for lane, bits := range xs {
		if math.IsNaN(math.Float64frombits(bits)) || math.IsNaN(math.Float64frombits(ys[lane])) {
			visit(lane)
		}
	}
}

func (b *band) noteNaN(xs, ys []uint64, step int) {
	eachNaN(xs, ys, func(lane int) {
		if b.afterNaN == nil {
			b.afterNaN = make([]int, len(xs))
		}
		b.afterNaN[lane], b.afterEachNaN = step+1, step+1
	})
}

// spoil makes NaN of the results whose windows, which have the given start, have one.
func (b *band) spoil(results []uint64, start int) {
	if start >= b.afterEachNaN {
		return
	}
	for lane, after := range b.afterNaN {
		if start < after {
			results[lane] = math.Float64bits(math.NaN())
		}
	}
}
