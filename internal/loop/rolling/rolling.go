// Package rolling is the traversal that moves a window along each lane of an array.
//
// Windows of one length go through a window.Roller, in strips of lanes. Windows by Times
// that the lanes share go in strips too. Long lanes that share no windows are each a job of their own.
// The ends of pieces, and what is too short for those ways, go a lane at a time through a window.Queue.
// A Carry holds those queues, or else the last inputs, from which short pieces go on a row at a time.
package rolling

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
)

// A Job is one call. Its arrays broadcast to Dst, and the inputs may overlap it.
type Job struct {
	Family *window.Family
	Params *window.Params
	op.Extent
	op.Options
	Axis int

	Dst, X           *array.View
	Y, Skip, Restart *array.View // may be nil
	Times            []int64     // nil unless the option is given
	Carry            *Carry      // may be nil

	views        [operands]*array.View
	outer        layout.Nest
	lanes, steps layout.Loop
	strips       stripPlan

	// These spare a small call its allocations.
	firstLoop [1]layout.Loop
	whole     [1]stretch
}

// The operands, in the order of their strides.
const (
	dst = iota
	x
	y
	skip
	restart
	carried // has no elements, but numbers the lanes
	operands
)

// Run carries j out.
func (j *Job) Run() {
	if j.Dst.Len() == 0 {
		return
	}
	j.plan()
	if j.Carry != nil {
		j.Params = j.Carry.lasting(j.Params)
	}
	switch {
	case j.Carry == nil || j.Carry.lanes != nil:
	case !j.keepsHistory():
		j.queueHistory()
	case j.Has(op.Times):
		j.runDurationsAfterHistory()
		return
	default:
		j.runAfterHistory()
		return
	}
	if j.looksBackAlone() { // no window has more than the lane
		j.Length = min(j.Length, int64(j.steps.Len)+1)
	}
	if j.runsLanesAlone() {
		j.runLanesAlone()
		return
	}
	r := j.route()
	hasStrips := r.stretches != nil || r.crowds != nil || r.edges != nil || r.turns != nil
	j.detachInputs(!hasStrips)
	var spoilt *array.View
	if hasStrips {
		spoilt = j.findSpoilt()
	}
	if r.turns != nil {
		j.runDurations(r.times, r.turns)
	}
	if r.stretches != nil {
		j.runStrips(r.stretches)
	}
	if r.crowds != nil {
		j.runCrowds(r.crowds)
	}
	if r.edges != nil {
		j.runEdges(r.edges)
	}
	if hasStrips {
		j.addNaN(spoilt)
	}
	if r.passages != nil {
		j.runLanes(r.passages)
	}
}

// detachInputs copies those that overlap the result. With inPlace, one that is exactly the result stays.
func (j *Job) detachInputs(inPlace bool) {
	for _, in := range [...]*array.View{j.X, j.Y} {
		if in == nil || !in.Overlaps(j.Dst) {
			continue
		}
		if inPlace {
			elementwise.DetachUnlessSame(in, j.Dst)
		} else {
			elementwise.Detach(in, j.Dst)
		}
		j.plan() // the input may have moved
	}
}

func (j *Job) plan() {
	shape := j.Dst.Shape
	j.views = [operands]*array.View{j.Dst, j.X, j.Y, j.Skip, j.Restart}
	var layouts [operands]*layout.Layout
	if j.Carry != nil {
		numbers := layout.RowMajor(layout.WithLength(shape, j.Axis, 1))
		layouts[carried] = &numbers
	}
	for i, v := range j.views {
		if v != nil {
			layouts[i] = &v.Layout
		}
	}
	j.steps = layout.Loop{Len: 1}
	if len(shape) > 0 {
		j.steps = layout.LoopOf(shape, j.Axis, layouts[:]...)
	}
	if j.outer == nil {
		j.outer = j.firstLoop[:]
	}
	nest := layout.NestOf(j.outer, shape, 1<<j.Axis, layouts[:]...).InStorageOrder(dst).Merged()
	j.outer = nest.Extract(len(nest)-1, &j.lanes)
}

// looksBackAlone reports whether windows go by count, end at their own step or before, and have no pieces around them.
func (j *Job) looksBackAlone() bool { return j.Carry == nil && j.Ahead == 0 && !j.Has(op.Times) }

func (j *Job) isFloat() bool { return !j.Dst.Kind.IsInt() }

// wide returns the kind that the kernels take.
func (j *Job) wide() elem.Kind {
	if j.isFloat() {
		return elem.Float64
	}
	return elem.Int64
}

// A worker is one goroutine's way to the operands, and its scratch.
type worker struct {
	*Job
	stages [operands]tile.Stage

	own       [lanesTogether]lane // for a job without a Carry
	cursors   []cursor
	spans     []window.Span
	spansFrom *turn   // where those begin, for windows by Times that the lanes share
	joined    []int64 // the times of short segments, as one
	results   mem.Buffer

	strip            stripState
	bundler          bundler
	ends             []int // of the segments in a tile
	absents, present mem.Buffer
	padded           [skip]mem.Buffer // a centered segment of each operand
}

func (w *worker) open(j *Job) {
	w.Job = j
	for i, v := range j.views {
		switch {
		case v == nil:
		case i >= skip:
			w.stages[i].Open(v, elem.Bit)
		default:
			w.stages[i].Open(v, j.wide())
		}
	}
}

// Close implements loop.Scratch.
func (w *worker) Close() {
	for i := range w.stages {
		w.stages[i].Close()
	}
	for i := range w.own {
		w.own[i].queue = nil
	}
	w.strip.release()
	w.Job, w.spansFrom = nil, nil
}

var workers loop.Pool[worker, *worker]

// workersFor returns how many goroutines so many steps of every lane deserve.
func (j *Job) workersFor(steps, costBytes int) int {
	return parallel.Workers(int64(j.Dst.Len()/j.steps.Len) * int64(steps) * int64(costBytes))
}

// share runs tasks, which take so many steps of every lane.
func (j *Job) share(tasks, steps, costBytes int, work func(w *worker, task int)) {
	d := loop.Apportion(tasks, j.workersFor(steps, costBytes)) // neighbours stay together, and prefetch for each other
	if d.Tasks > 1 {
		workers.Run(d, nil, func(w *worker, _, lo, hi int) { w.take(j, lo, hi, work) })
	} else {
		workers.Use(nil, func(w *worker) { w.take(j, 0, tasks, work) })
	}
}

func (w *worker) take(j *Job, lo, hi int, work func(w *worker, task int)) {
	w.open(j)
	for task := lo; task < hi; task++ {
		work(w, task)
	}
}

// lowest returns the position of the lowest of so many steps from first on, which count in the order of travel.
func (j *Job) lowest(first, steps int) int { return j.lowestAmong(first, steps, j.steps.Len) }

// lowestAmong is lowest where all the positions are only so many.
func (j *Job) lowestAmong(first, steps, all int) int {
	if j.Has(op.Reverse) {
		return all - first - steps
	}
	return first
}
