package sweep

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
)

// A restartList is a mask that all lanes share. Its positions count in the order of storage.
type restartList struct {
	words []uint64
	at    int
}

func restartListOf(v *array.View) restartList { return restartList{mem.Cast[uint64](v.Data), v.At} }

// meanSegment returns about how long those of so many positions from lo on are.
func (r restartList) meanSegment(lo, n int) int { return n / (1 + logic.Count(r.words, r.at+lo, n)) }

// first returns the lowest marked position from lo to hi, or hi.
func (r restartList) first(lo, hi int) int {
	return kernel.FirstBit(r.words, r.at+lo, r.at+hi, 1) - r.at
}

// last returns the highest, or lo-1.
func (r restartList) last(lo, hi int) int {
	for ; hi > lo; hi -= 64 {
		from := max(lo, hi-64)
		if marks := kernel.GetBits(r.words, r.at+from, hi-from); marks != 0 {
			return from + bits.Len64(marks) - 1
		}
	}
	return lo - 1
}

// canTakeSegmentsUnmarked reports whether the lanes share their restarts, and a segment has the same bits without them.
// Positions would need more care, and a tree or a costly operation gives other bits by the length of its lanes.
func (o *Operands) canTakeSegmentsUnmarked(op *lanes.Op, axis int) bool {
	return o.Restart != nil && !op.Indexed && op.Split() != lanes.AtFixedPlaces && o.Restart.IsListAlong(o.Src[0].Shape, axis)
}

// fewestInSegment is the elements, of all its lanes, from which one repays a tile of its own.
const fewestInSegment = 160

// repaysEndingTilesAt reports whether the segments of such restarts are long enough to be tiles, whose kernels then read no mask.
func (p *plan) repaysEndingTilesAt(restarts *array.View) bool {
	const fewestAcross, fewestAlong = 4, 32 // steps
	steps := restartListOf(restarts).meanSegment(0, p.length)
	return steps*p.lanes.Len >= fewestInSegment && (steps >= fewestAlong || steps >= fewestAcross && !p.hasStepsInner(src))
}

// nextRestart returns the first from one step to another, or the latter. Both count in the order of travel.
func (s *Scratch) nextRestart(from, to int) int {
	marks, n := s.stages[restart].Plane(tile.Rect{}), s.loop.length
	list := restartList{mem.Cast[uint64](marks.Data), marks.At}
	if s.loop.reverse {
		return n - 1 - list.last(n-to, n-from)
	}
	return list.first(from, to)
}

// enterSegment empties the states if a step is a restart. It returns how many of the next so many steps come before another.
func (s *Scratch) enterSegment(step, steps int) int {
	if s.nextRestart(step, step+1) == step {
		s.tile.Clear()
		s.tile.Follows = false
	}
	return s.nextRestart(step+1, step+steps) - step
}

// shareSegments gives each goroutine those of a rectangle that start within a chunk.
func (t *team) shareSegments(at layout.Offsets) {
	t.run(t.workers, layout.CeilDiv(t.length, t.chunkSteps), func(s *Scratch, q *parallel.Queue, _ bool) {
		for chunk := range q.Tasks {
			from, to := chunk*t.chunkSteps, min(t.length, (chunk+1)*t.chunkSteps)
			if chunk > 0 {
				from = s.nextRestart(from, to)
			}
			if from < to {
				s.begin(&at, t.lanes.Len)
				s.advance(&at, from, s.nextRestart(to, t.length), false)
			}
		}
	})
}
