package rolling

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// A feed has summarised a history, so that a further row does not cost a window.
type feed struct {
	queues  window.Queues
	spans   []window.Span
	last    window.Span
	dropped int // steps, which the history has lost since
	// afterNaN is where a lane's windows begin to be free of NaN, counting those too. It is nil if no lane has had one.
	afterNaN     []int
	afterEachNaN int // is the greatest
}

// canBeFed reports whether the lanes fill a vector, and so repay the calls that a feed makes for each row.
func (j *Job) canBeFed() bool {
	return j.Carry.laneCount >= narrowStrip && j.Family.SuitsQueues(j.heldLength())
}

// forget says that the history has lost so many steps.
func (f *feed) forget(n int) {
	f.queues.Forget(n)
	f.last, f.dropped = window.Span{Lo: f.last.Lo - n, Hi: f.last.Hi - n}, f.dropped+n
}

// runFeed gives the outputs of the history's last so many steps, in its first rows.
func (j *Job) runFeed(steps int) {
	h := &j.Carry.history
	first, lanes := h.steps-steps, j.Carry.laneCount
	from := first
	if h.feed == nil {
		h.feed, from = &feed{queues: j.Family.NewQueues(j.Params, lanes)}, 0
	}
	f, operands := h.feed, [...]int{x, x}
	if j.Y != nil {
		operands[1] = y
	}
	var inputs [2]kernel.Plane
	for i, operand := range operands {
		at := j.lowestAmong(0, 1, h.room)
		inputs[i] = kernel.Plane{Data: mem.Cast[byte](h.of[operand]), At: at * lanes, Row: (j.lowestAmong(1, 1, h.room) - at) * lanes}
	}
	rowsAt := func(step int) (xs, ys []uint64) {
		return j.rowsOf(h, x, step, step+1), j.rowsOf(h, operands[1], step, step+1)
	}

	f.spans = j.appendWindows(f.spans[:0], &lane{times: h.times, last: f.last, age: int64(from)}, from, h.steps)
	for i, span := range f.spans {
		for step := max(f.last.Hi, span.Lo); step < span.Hi && !j.needsNoNaNCount(); step++ {
			xs, ys := rowsAt(step)
			f.noteNaN(xs, ys, step)
		}
		f.queues.Move(&inputs, span)
		f.last = span
		if own := from + i; own >= first {
			out := j.rowsOf(h, dst, own-first, own-first+1)
			copy(out, f.queues.Show(span))
			f.spoil(out, span)
			if j.Has(op.KeepGaps) && j.Has(op.SkipNaN) {
				xs, ys := rowsAt(own)
				eachNaN(xs, ys, func(lane int) { out[lane] = math.Float64bits(math.NaN()) })
			}
		}
	}
}

func eachNaN(xs, ys []uint64, visit func(lane int)) {
	ys = ys[:len(xs)]
	for lane, bits := range xs {
		if math.IsNaN(math.Float64frombits(bits)) || math.IsNaN(math.Float64frombits(ys[lane])) {
			visit(lane)
		}
	}
}

func (f *feed) noteNaN(xs, ys []uint64, step int) {
	eachNaN(xs, ys, func(lane int) {
		if f.afterNaN == nil {
			f.afterNaN = make([]int, len(xs))
		}
		f.afterEachNaN = f.dropped + step + 1
		f.afterNaN[lane] = f.afterEachNaN
	})
}

// spoil makes NaN of the results whose windows have one.
func (f *feed) spoil(results []uint64, span window.Span) {
	start := f.dropped + span.Lo
	if start >= f.afterEachNaN {
		return
	}
	for lane, after := range f.afterNaN {
		if start < after {
			results[lane] = math.Float64bits(math.NaN())
		}
	}
}
