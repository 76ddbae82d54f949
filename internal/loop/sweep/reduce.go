package sweep

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// Reduce carries a whole reduction out, over the axes on which out has length 1.
// A has elements, and may overlap out. An op that finds a position takes only one axis.
//
// Where the order that is fast gives a lane an infinity or NaN that may be its
// own doing, that lane is taken again in the order of the plain loop.
func Reduce(op lanes.Op, out, a *array.View) {
	if !reduceIfNarrow(op, out, a) {
		reduce(op, out, a)
	}
}

func reduce(op lanes.Op, out, a *array.View) {
	if reduceIfSmall(op, out, a) {
		return
	}
	switch isLone := op.Picks() && out.Len() == a.Len(); { // each lane has one element to pick
	case isLone && !op.Indexed:
		elementwise.Copy(out, a)
		return
	case isLone && !op.SkipNaN:
		elementwise.Fill(out, elem.Int(0))
		return
	}
	elementwise.Detach(a, out)
	c, o := calls.Get(), Operands{Src: [lanes.MaxInputs]*array.View{a}, Dst: out}
	c.PrepareReduction(op, loop.Policy{}, &o)
	isDoubtful := c.Run(&c.scratch, &o, 0)
	if isDoubtful {
		c.PrepareReduction(op.InOrder(), loop.Policy{}, &o)
		c.redoes = true
		c.Run(&c.scratch, &o, 0)
	}
	calls.Put(c)
}

// PrepareReduction plans a reduction of operands like these, which have elements.
func (l *Loop) PrepareReduction(op lanes.Op, p loop.Policy, o *Operands) {
	layouts, shape := l.begin(op, o), o.Src[0].Shape
	var kept layout.Axes
	for axis, n := range o.Dst.Shape {
		if n != 1 {
			kept |= 1 << axis
		}
	}
	steps := layout.NestOf(l.moreRoom[:], shape, kept, layouts[:]...)
	switch {
	case op.Split() == lanes.Nowhere:
		steps = steps.Merged()
		l.more = steps.Extract(len(steps)-1, &l.steps)
	case kept == 0:
		steps = steps.InStorageOrder(src).Merged()
		l.more = steps.Extract(len(steps)-1, &l.steps) // see packedRuns
	default:
		steps = steps.InStorageOrder(src).Merged()
		l.more = steps.Extract(steps.Roomiest(shortLane/fewLanes), &l.steps)
	}
	l.length = l.more.Len() * l.steps.Len
	l.pickLanes(layout.NestOf(l.outerRoom[:], shape, ^kept, layouts[:]...).InStorageOrder(src).Merged())
	if op.IsAsGoodInOrder() && o.Carry == nil && l.fillsVectorsInOrder(shape, kept) {
		l.op = op.InOrder()
	}
	l.finishPlan(p)
}

// fillsVectorsInOrder reports whether the fastest traversal is also the plain
// loop's: across the lanes, and along one axis.
func (l *Loop) fillsVectorsInOrder(shape []int, kept layout.Axes) bool {
	swept := 0
	for axis, n := range shape {
		if n != 1 && !kept.Has(axis) {
			swept++
		}
	}
	isAcross := l.lanes.Stride[src] < l.steps.Stride[src] || l.steps.Len < shortLane
	return swept <= 1 && l.lanes.Len >= fewLanes && isAcross
}

// reduce moves the tile's state past all the steps of its lanes.
func (s *Scratch) reduce(at *layout.Offsets) {
	l, t := s.loop, &s.tile
	switch {
	case l.redoes:
		s.redo(at)
	case l.length <= l.leafSteps:
		s.advance(at, 0, l.length, false)
	default:
		state := t.State
		total := s.total(at, 0, l.length, 0)
		t.State = state
		l.op.Merge(&l.op, state, total, t.Lanes)
	}
}

// total returns the state, begun empty, after the steps from "from" to "to". It
// combines leaves of leafSteps in pairs, so that a sum's error grows only with
// the logarithm of its length. The left side of a pair has a power of two of them:
//
//	((0 1) (2 3)) ((4 5) 6)
func (s *Scratch) total(at *layout.Offsets, from, to, depth int) lanes.State {
	l, t := s.loop, &s.tile
	if to-from > l.leafSteps {
		leaves := layout.CeilDiv(to-from, l.leafSteps)
		middle := from + l.leafSteps<<(bits.Len(uint(leaves-1))-1)
		left := s.total(at, from, middle, depth)
		l.op.Merge(&l.op, left, s.total(at, middle, to, depth+1), t.Lanes)
		return left
	}
	for len(s.subtotals) <= depth {
		s.subtotals = append(s.subtotals, mem.Buffer{})
	}
	t.State = l.op.StateIn(&s.subtotals[depth], t.Lanes)
	t.Clear()
	s.advance(at, from, to, false)
	return t.State
}

// reduceInChunks gives chunks of the same lanes to several goroutines. A chunk
// is a power of two of leaves, so the tree is the one that total makes.
func (t *team) reduceInChunks(at layout.Offsets) {
	op, n, chunks := &t.op, t.lanes.Len, layout.CeilDiv(t.length, t.chunkSteps)
	totals := t.own.chunkTotals.Take(chunks * op.StateBytes(n))
	totalOf := func(chunk int) lanes.State { return op.StateAt(totals[chunk*op.StateBytes(n):], n) }
	t.run(t.workers, chunks, func(s *Scratch, q *parallel.Queue, _ bool) {
		s.tile.Lanes = n
		for chunk := range q.Tasks {
			copy(totalOf(chunk).Data, s.total(&at, chunk*t.chunkSteps, min(t.length, (chunk+1)*t.chunkSteps), 0).Data)
		}
	})
	for span := 1; span < chunks; span *= 2 {
		for left := 0; left+span < chunks; left += 2 * span {
			op.Merge(op, totalOf(left), totalOf(left+span), n)
		}
	}
	t.run(1, 1, func(s *Scratch, _ *parallel.Queue, _ bool) {
		s.begin(&at, n)
		op.Merge(op, s.tile.State, totalOf(0), n)
		s.end(&at)
	})
}

// redo is reduce for the lanes whose results are not finite. It gives the others
// NaN, and stops when all have that, as they soon do if the cause is gaps in the data.
func (s *Scratch) redo(at *layout.Offsets) {
	l, t := s.loop, &s.tile
	running := lanes.Part[float64](t.State, 0)[:t.Lanes]
	for lane, earlier := range s.earlierResults(at) {
		if lanes.IsFinite(earlier) {
			running[lane] = math.NaN()
		}
	}
	for from := 0; from < l.length; from += l.stepTile {
		for len(running) > 0 && math.IsNaN(running[0]) {
			running = running[1:]
		}
		if len(running) == 0 {
			return
		}
		s.advance(at, from, min(l.length, from+l.stepTile), false)
	}
}

func (s *Scratch) earlierResults(at *layout.Offsets) []float64 {
	return mem.Cast[float64](s.stages[result].Read(s.perLane(result, at)))
}

// writeResults finishes the tile's state, and writes it to the lanes' results.
func (s *Scratch) writeResults(at *layout.Offsets) {
	l, steps := s.loop, s.position+int64(s.loop.length)
	isDoubtful := vet(&s.tile, steps, &s.marks)
	s.isDoubtful = s.isDoubtful || isDoubtful
	results, _ := s.tile.Results(steps)
	if l.redoes {
		redone := mem.Cast[float64](results)
		for lane, earlier := range s.earlierResults(at) {
			if lanes.IsFinite(earlier) {
				redone[lane] = earlier
			}
		}
	}
	s.stages[result].Write(s.perLane(result, at), results)
}

// vet looks at t's state after so many steps, and reports whether a result is doubtful; see Loop.Run.
func vet(t *lanes.Tile, steps int64, room *mem.Buffer) (isDoubtful bool) {
	if t.Op.Vet != nil {
		t.Op.Vet(t.State, t.Lanes)
	} else if steps == 1 { // there is no other order
		return false
	}
	return t.Op.MayLeaveRange() && !areFinite(lanes.Part[float64](t.State, 0)[:t.Lanes], room)
}

func areFinite(numbers []float64, room *mem.Buffer) bool {
	const few = 64 // numbers, which a loop tests before a kernel has started
	if len(numbers) > few {
		marks := room.Take(elem.Bit.Bytes(len(numbers)))
		logic.IsFinite.For(elem.Float64).Run(marks, mem.Cast[byte](numbers), nil, nil, len(numbers))
		return logic.Count(mem.Cast[uint64](marks), 0, len(numbers)) == len(numbers)
	}
	for _, x := range numbers {
		if !lanes.IsFinite(x) {
			return false
		}
	}
	return true
}
