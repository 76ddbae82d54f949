package window

import (
	"math"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// Queues is a Queue for each of some lanes that share their windows, and so can
// take a row at a time in vectors. It applies MinCount, and every NaN is absent.
type Queues interface {
	// Move goes on to the next window, which counts the rows of the inputs. Those are the same for a statistic of one.
	Move(inputs *[2]kernel.Plane, span Span)
	// Show returns the results of that window, until the next call.
	Show(span Span) []uint64
	// Forget is that of a Queue.
	Forget(n int)
}

// RowSlack is how many elements after a row Queues may read.
const RowSlack = wideVector - 1

// longestSortedRows is about where a Queue for each lane becomes the faster.
var longestSortedRows = [isa.Levels]int64{isa.Go: 64, isa.AVX2: 256, isa.AVX512: 384}

// SuitsQueues reports whether f's are the quickest way to take windows of about so many elements a row at a time.
func (f *Family) SuitsQueues(length int64) bool {
	return !f.IsQuantile() || length <= longestSortedRows[isa.Active]
}

// NewQueues returns those of so many lanes.
func (f *Family) NewQueues(p *Params, lanes int) Queues {
	if !f.IsQuantile() {
		return newStackedRows(f, p, lanes)
	}
	return &sortedRows{tile: Tile{Params: *p, Length: -1}, shown: make([]float64, lanes)}
}

func rowOf[T uint64 | float64](p *kernel.Plane, step, lanes int) []T {
	return mem.Cast[T](p.Data)[p.At+step*p.Row:][:lanes]
}

// sortedRows is the Queues of quantiles. Its inserter grows with the windows, and has their elements
// in its history, since the inputs may have lost one that has yet to leave.
type sortedRows struct {
	inserter
	tile           Tile
	held           Span
	forgotten      int
	leaving, shown []float64
}

func (q *sortedRows) Move(inputs *[2]kernel.Plane, span Span) {
	t, lanes := &q.tile, len(q.shown)
	if n := span.Hi - span.Lo; n > t.Length || span.Lo > q.held.Hi {
		if t.Length = n + n/4 + 1; !t.Params.goesByTimes() {
			t.Length = int(t.Params.length)
		}
		q.Start(t, lanes)
		q.held = Span{span.Lo, span.Lo}
	}
	width := len(q.entering)
	q.leaving = sized(q.leaving, width)
	kept := func(step int) []float64 { return q.history[(q.forgotten+step)%t.Length*width:][:width] }
	for q.held != span {
		if q.held.Lo < span.Lo {
			copy(q.leaving, kept(q.held.Lo))
			q.held.Lo++
		} else {
			move.Fill(q.leaving, math.NaN())
		}
		if q.held.Hi < span.Hi {
			copy(q.entering, rowOf[float64](&inputs[0], q.held.Hi, lanes))
			copy(kept(q.held.Hi), q.entering)
			q.held.Hi++
		} else {
			move.Fill(q.entering, math.NaN())
		}
		q.replace(t, q.leaving, lanes)
	}
}

func (q *sortedRows) Show(Span) []uint64 {
	q.results(&q.tile, q.shown)
	return mem.Cast[uint64](q.shown)
}

func (q *sortedRows) Forget(n int) {
	q.held, q.forgotten = Span{q.held.Lo - n, q.held.Hi - n}, q.forgotten+n
}
