// Package rolling is the traversal that moves a window along each lane of an array.
//
// Windows of one length, with no masks, go through the assembly in strips of
// lanes. Every other kind goes a lane at a time through a window.Queue.
package rolling

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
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
	inStrips := j.Family.HasVectors() && j.suitsStrips()
	for _, in := range [...]*array.View{j.X, j.Y} {
		switch {
		case in == nil:
		case inStrips:
			elementwise.Detach(in, j.Dst)
		default:
			elementwise.DetachUnlessSame(in, j.Dst)
		}
	}
	j.plan()
	if inStrips {
		j.runStrips()
	} else {
		j.runLanes()
	}
}

func (j *Job) plan() {
	shape := j.Dst.Shape
	numbers := layout.RowMajor(layout.WithLength(shape, j.Axis, 1))
	j.views = [operands]*array.View{j.Dst, j.X, j.Y, j.Skip, j.Restart}
	layouts := [operands]*layout.Layout{carried: &numbers}
	for i, v := range j.views {
		if v != nil {
			layouts[i] = &v.Layout
		}
	}
	j.steps = layout.Loop{Len: 1}
	if len(shape) > 0 {
		j.steps = layout.LoopOf(shape, j.Axis, layouts[:]...)
	}
	nest := layout.NestOf(nil, shape, 1<<j.Axis, layouts[:]...).InStorageOrder(dst).Merged()
	j.outer, j.lanes = nest.Without(len(nest) - 1)
}

func (j *Job) isFloat() bool { return !j.Dst.Kind.IsInt() }

// A worker is one goroutine's way to the operands.
type worker struct {
	*Job
	stages [operands]tile.Stage
}

// share runs so many tasks on as many goroutines as the job deserves, each with work of its own from start.
func (j *Job) share(tasks, costBytes int, start func(*worker) (work func(task int))) {
	parallel.Run(parallel.Workers(int64(j.Dst.Len())*int64(costBytes)), tasks, func(q *parallel.Queue, _ bool) {
		w, wide := &worker{Job: j}, elem.Int64
		if j.isFloat() {
			wide = elem.Float64
		}
		for i, v := range j.views {
			switch {
			case v == nil:
			case i >= skip:
				w.stages[i].Open(v, elem.Bit)
			default:
				w.stages[i].Open(v, wide)
			}
		}
		work := start(w)
		for task := range q.Tasks {
			work(task)
		}
	})
}

// lowest returns the position of the lowest of so many steps from first on, which count in the order of travel.
func (j *Job) lowest(first, steps int) int {
	if j.Has(op.Reverse) {
		return j.steps.Len - first - steps
	}
	return first
}
