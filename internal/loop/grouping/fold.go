// Package grouping has the traversals that send each element to the group of its key.
package grouping

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/bins"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
)

// A Job is one call. Dst has elements, and overlaps no input. The keys are in range, unless it ChecksKeys.
type Job struct {
	Dst, Src, Keys *array.View
	Skip           *array.View // may be nil
	Axis           int
	SkipsNaN       bool
}

// ChecksKeys reports whether Fold finds a key that is out of range, at no cost and before it writes.
func (j *Job) ChecksKeys() bool { return j.isWhole() && j.Src.Len() == j.Keys.Len() }

func (j *Job) isWhole() bool { return j.Skip == nil && !j.SkipsNaN }

// The operands, in the order of their strides.
const (
	dst = iota
	src
	skip
	keys
	operands
)

// A folding takes strips of lanes. It cuts their steps into blocks, whose summaries it merges
// pairwise. That order depends only on the numbers of steps and of groups, and keeps long sums accurate.
type folding struct {
	*Job
	statistic     bins.Statistic
	params        *bins.Params
	wide          elem.Kind
	steps         layout.Loop
	groups, block int
	hasStrayKey   atomic.Bool
}

const (
	// A block has enough steps for each group to repay its merging.
	stepsPerGroup, shortestBlock = 64, 512
	// stripSlots keeps the table of a strip in the second cache, and its rows long enough to be prefetched.
	stripSlots = 1 << 17
	// foldCost is the time for an element, in bytes of memory traffic.
	foldCost = 16
)

// Fold carries j out, unless it finds a key that is out of range.
func (j *Job) Fold(statistic bins.Statistic, params *bins.Params) (isDone bool) {
	f := &folding{Job: j, statistic: statistic, params: params, wide: elem.Float64, groups: j.Dst.Shape[j.Axis]}
	if j.Dst.Kind.IsInt() {
		f.wide = elem.Int64
	}
	f.block = max(shortestBlock, stepsPerGroup*min(f.groups, math.MaxInt/stepsPerGroup))
	layouts := [...]*layout.Layout{dst: &j.Dst.Layout, src: &j.Src.Layout, skip: nil}
	if j.Skip != nil {
		layouts[skip] = &j.Skip.Layout
	}
	f.steps = layout.LoopOf(j.Src.Shape, j.Axis, layouts[:]...)
	nest := layout.NestOf(nil, j.Src.Shape, 1<<j.Axis, layouts[:]...).InStorageOrder(src).Merged()
	outer, lanes := nest.Without(len(nest) - 1)

	width := max(1, min(tile.Staged/max(1, f.steps.Len), stripSlots/f.groups))
	if lanes.Stride[src] < f.steps.Stride[src] { // side by side
		width = min(max(mem.CacheLine/8, stripSlots/f.groups), tile.Staged)
	}
	workers, eachStrip := parallel.Workers(int64(j.Src.Len())*foldCost), 1
	strips := layout.CeilDiv(lanes.Len, width)
	if f.steps.Len < workers*f.block { // too few to share
		strips = layout.RoundUp(strips, layout.CeilDiv(workers, outer.Len()))
	}
	width = min(width, layout.RoundUp(layout.CeilDiv(lanes.Len, strips), 64)) // which leaves no end to a chain
	strips = layout.CeilDiv(lanes.Len, width)
	if outer.Len()*strips < workers {
		workers, eachStrip = 1, workers
	}
	parallel.Run(workers, outer.Len()*strips, func(q *parallel.Queue, _ bool) {
		w := f.newWorker()
		for task := range q.Tasks {
			first := task % strips * width
			w.at, w.lanes = lanes.Move(outer.Move(layout.Offsets{}, task/strips), first), lanes
			w.lanes.Len = min(width, lanes.Len-first)
			w.runStrip(eachStrip)
		}
		w.release()
	})
	return !f.hasStrayKey.Load()
}

// A worker is one goroutine's way to a strip.
type worker struct {
	*folding
	stages      [operands]tile.Stage
	at          layout.Offsets
	lanes       layout.Loop
	tables      []bins.Table // one for each level of the merging
	slots, nans mem.Buffer
}

func (f *folding) newWorker() *worker {
	w := &worker{folding: f}
	w.stages[dst].Open(f.Dst, f.wide)
	w.stages[src].Open(f.Src, f.wide)
	w.stages[keys].Open(f.Keys, elem.Int64)
	if f.Skip != nil {
		w.stages[skip].Open(f.Skip, elem.Bit)
	}
	return w
}

func (w *worker) release() {
	for _, t := range w.tables {
		t.Release()
	}
}

func (w *worker) runStrip(workers int) {
	r := tile.RectOf(w.at[dst], w.steps.Stride[dst], w.lanes.Stride[dst], w.groups, w.lanes.Len)
	if sums := w.stages[dst].Spaced(r); sums != nil && w.addsRows() && w.steps.Len <= w.block { // no table need be merged
		for group := range w.groups {
			clear(sums[w.wide.Bytes(group*r.Row):][:w.wide.Bytes(r.Cols)])
		}
		w.addSteps(kernel.Plane{Data: sums, Row: r.Row, Col: 1}, 0, w.steps.Len)
		return
	}
	t := w.mergedBy(workers)
	if w.hasStrayKey.Load() {
		return
	}
	results := bins.Sums(t)
	if results == nil {
		results = w.stages[dst].Target(r)
		t.Results(results)
	} else {
		results = results[:w.wide.Bytes(r.Rows*r.Cols)]
		if w.wide == elem.Float64 && w.steps.Len > w.block {
			w.mendOverflow(mem.Cast[float64](results))
		}
	}
	w.stages[dst].Write(r, results)
}

// mendOverflow replaces sums that are not finite by those of a plain loop, which may be.
func (w *worker) mendOverflow(sums []float64) {
	var plain []float64
	for i, sum := range sums {
		if sum-sum == 0 {
			continue
		}
		if plain == nil {
			plain = mem.Cast[float64](bins.Sums(w.folded(0, w.steps.Len, 1)))
		}
		sums[i] = plain[i]
	}
}

// merged returns the summaries of the steps from lo to hi, in the table of the given level.
func (w *worker) merged(lo, hi, level int) bins.Table {
	if hi-lo <= w.block {
		return w.folded(lo, hi, level)
	}
	earlier := w.merged(lo, middle(lo, hi), level)
	earlier.Merge(w.merged(middle(lo, hi), hi, level+1))
	return earlier
}

func middle(lo, hi int) int { return lo + (hi-lo)/2 }

// mergedBy is merged for all the steps. Its goroutines take the lower branches of the same tree.
func (w *worker) mergedBy(workers int) bins.Table {
	if workers == 1 || w.steps.Len <= w.block {
		return w.merged(0, w.steps.Len, 0)
	}
	starts := []int{0, w.steps.Len}
	for len(starts) <= workers*loop.TasksPerWorker && starts[1] > w.block { // the first branch is the shortest
		for i := len(starts) - 1; i > 0; i-- {
			starts = slices.Insert(starts, i, middle(starts[i-1], starts[i]))
		}
	}
	branches := make([]bins.Table, len(starts)-1)
	parallel.Run(workers, len(branches), func(q *parallel.Queue, _ bool) {
		own := w.newWorker()
		defer own.release()
		own.at, own.lanes = w.at, w.lanes
		for i := range q.Tasks {
			branches[i], own.tables = own.merged(starts[i], starts[i+1], 0), own.tables[1:]
		}
	})
	for span := 1; span < len(branches); span *= 2 {
		for i := 0; i < len(branches); i += 2 * span {
			branches[i].Merge(branches[i+span])
			branches[i+span].Release()
		}
	}
	w.tables = slices.Insert(w.tables, 0, branches[0])
	return branches[0]
}

// folded is merged for one block. A last slot of the table takes any absent elements.
func (w *worker) folded(lo, hi, level int) bins.Table {
	for len(w.tables) <= level {
		w.tables = append(w.tables, w.statistic.NewTable(w.params))
	}
	t, width := w.tables[level], w.lanes.Len
	t.Reset(w.groups*width + int(kernel.BitOf(!w.isWhole())))
	if laneKeys, lane := w.laneInPlace(lo, hi); len(laneKeys) > 0 {
		w.foldLane(t, laneKeys, lane)
		return t
	}
	if w.addsRows() {
		w.addSteps(kernel.Plane{Data: bins.Sums(t), Row: width, Col: 1}, lo, hi)
		return t
	}
	for rows := w.stagedRows(); lo < hi; lo += rows {
		end := min(lo+rows, hi)
		rowKeys, elements := w.keysOf(lo, end), w.stages[src].Read(w.rect(src, lo, end))
		if w.isWhole() && width == 1 {
			w.foldLane(t, rowKeys, elements)
		} else {
			t.Fold(w.slotsOf(rowKeys, elements, lo, end), elements)
		}
	}
	return t
}

func (w *worker) stagedRows() int { return max(1, 4*tile.Staged/w.lanes.Len) }

// rect returns an operand's part of the strip's steps from lo to hi.
func (w *worker) rect(operand, lo, hi int) tile.Rect {
	stride := w.steps.Stride[operand]
	return tile.RectOf(w.at[operand]+lo*stride, stride, w.lanes.Stride[operand], hi-lo, w.lanes.Len)
}

func (w *worker) keysOf(lo, hi int) []int64 {
	stride := w.Keys.Strides[0]
	return mem.Cast[int64](w.stages[keys].Read(tile.Run(lo*stride, stride, hi-lo)))
}

// laneInPlace returns some steps of a lone lane that needs no staging, whose fixed costs would show, and else nil.
func (w *worker) laneInPlace(lo, hi int) (laneKeys []int64, elements []byte) {
	isDirect := func(v *array.View, k elem.Kind, stride int) bool { return v.Kind == k && stride == 1 && v.Bands == nil }
	if w.lanes.Len > 1 || !w.isWhole() || !isDirect(w.Src, w.wide, w.steps.Stride[src]) || !isDirect(w.Keys, elem.Int64, w.Keys.Strides[0]) {
		return nil, nil
	}
	return mem.Cast[int64](w.Keys.Data)[lo:hi], w.Src.Data[8*(w.at[src]+lo):]
}

func (w *worker) foldLane(t bins.Table, laneKeys []int64, elements []byte) {
	if !t.Fold(laneKeys, elements) {
		w.hasStrayKey.Store(true)
	}
}

// slotsOf takes the keys and the elements of the steps from lo to hi.
func (w *worker) slotsOf(rowKeys []int64, elements []byte, lo, hi int) []int64 {
	width := w.lanes.Len
	slots := mem.Cast[int64](w.slots.Take(len(elements)))
	if width == 1 {
		copy(slots, rowKeys)
	}
	for i := 0; width > 1 && i < len(rowKeys); i++ {
		row, first := slots[i*width:][:width], rowKeys[i]*int64(width)
		for lane := range row {
			row[lane] = first + int64(lane)
		}
	}
	w.setAbsent(slots, int64(w.groups*width), elements, lo, hi)
	return slots
}

// setAbsent gives one value to the words that stand for absent elements, of the steps from lo to hi.
func (w *worker) setAbsent(words []int64, value int64, elements []byte, lo, hi int) {
	if w.SkipsNaN {
		nans := w.nans.Take(elem.Bit.Bytes(len(words)))
		logic.IsNaN.For(elem.Float64).Run(nans, elements, nil, nil, len(words))
		kernel.SetMarked(words, mem.Cast[uint64](nans), value)
	}
	if w.Skip != nil {
		kernel.SetMarked(words, mem.Cast[uint64](w.stages[skip].Read(w.rect(skip, lo, hi))), value)
	}
}
