// Package interpolate fills the gaps of each lane with a line. It marks the absent elements
// first, so that goroutines can share the gaps in the order of storage, whatever the axis.
package interpolate

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A Job is one call. Src is exactly Dst or apart from it.
type Job struct {
	Dst, Src      *array.View
	Skip, Restart *array.View // may be nil
	Times         []int64     // nil for positions
	Axis          int
	Reverse       bool
	Limit         int64
}

// Run carries j out.
func (j *Job) Run() {
	switch {
	case j.Dst.Len() == 0:
	case j.Dst.Kind == elem.Float64 && j.Dst.IsFlat():
		run[float64](j, *j.Dst, *j.Src)
	case j.Dst.Kind == elem.Float32 && j.Dst.IsFlat():
		run[float32](j, *j.Dst, *j.Src)
	default:
		wide := array.New(elem.Float64, j.Dst.Shape)
		elementwise.Copy(&wide, j.Src)
		run[float64](j, wide, wide)
		elementwise.Copy(j.Dst, &wide)
	}
}

// run takes a row-major result.
func run[T float32 | float64](j *Job, out, in array.View) {
	absent, nan := array.New(elem.Bit, out.Shape), array.Scalar(out.Kind, elem.Float(math.NaN()))
	elementwise.Map(logic.IsNaN.For(in.Kind), &absent, &in)
	if j.Skip != nil {
		elementwise.Map(logic.Or.For(elem.Bit), &absent, &absent, j.Skip)
	}
	blankOut := func(out, absent, in array.View) { elementwise.Map(logic.Where(out.Kind), &out, &absent, &nan, &in) }
	tasksCopy := in.IsFlat() && !array.Meet(in.Data, out.Data) // each its own elements, which are then in cache
	if !tasksCopy {
		blankOut(out, absent, in)
		in = out
	}

	g := gaps[T]{Job: j, out: elementwise.Flat[T](&out), in: elementwise.Flat[T](&in), absent: mem.Cast[uint64](absent.Data), width: 1, slab: 1}
	if len(out.Shape) > 0 {
		g.width, g.slab = layout.Len(out.Shape[j.Axis+1:]), layout.Len(out.Shape[j.Axis:])
	}
	if j.Restart != nil {
		restarts := array.New(elem.Bit, out.Shape)
		elementwise.Copy(&restarts, j.Restart)
		g.restarts = mem.Cast[uint64](restarts.Data)
	}

	const cost = 32 // for an element, in bytes of memory traffic
	n, each := len(g.out), layout.RoundUp(1+int(parallel.Grain/cost), 64)
	overhanging := make([][]int, layout.CeilDiv(n, each))
	share := func(work func(task int)) {
		parallel.Run(parallel.Workers(int64(n)*cost), len(overhanging), func(q *parallel.Queue, _ bool) {
			for task := range q.Tasks {
				work(task)
			}
		})
	}
	share(func(task int) {
		from, end := task*each, min(n, (task+1)*each)
		if tasksCopy {
			own := layout.RowMajor([]int{end - from})
			blankOut(out.With(own, from), absent.With(own, from), in.With(own, from))
		}
		overhanging[task] = g.fillWithin(from, end)
	})
	if slices.ContainsFunc(overhanging, func(starts []int) bool { return starts != nil }) {
		share(func(task int) { g.fill(overhanging[task], n, nil) })
	}
}
