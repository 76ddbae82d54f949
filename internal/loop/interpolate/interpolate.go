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
	if j.Dst.Len() == 0 {
		return
	}
	out := *j.Dst
	if !out.IsFlat() {
		out = array.New(out.Kind, out.Shape)
	}
	switch out.Kind {
	case elem.Float64:
		run[float64](j, out, *j.Src)
	case elem.Float32:
		run[float32](j, out, *j.Src)
	default:
		run[uint16](j, out, *j.Src)
	}
	if !j.Dst.IsFlat() {
		elementwise.Copy(j.Dst, &out)
	}
}

// run takes a row-major result.
func run[T stored](j *Job, out, in array.View) {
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

	const cost = 32 // for an element, in bytes of memory traffic
	g, n, each := newGaps[T](j, &out, &in, &absent), out.Len(), layout.RoundUp(1+int(parallel.Grain/cost), 64)
	workers, overhanging := parallel.Workers(int64(n)*cost), make([][]int, layout.CeilDiv(n, each))
	parallel.Each(workers, len(overhanging), func(_, task int) {
		from, end := task*each, min(n, (task+1)*each)
		if tasksCopy {
			own := layout.RowMajor([]int{end - from})
			blankOut(out.With(own, from), absent.With(own, from), in.With(own, from))
		}
		overhanging[task] = g.fillWithin(from, end)
	})
	if slices.ContainsFunc(overhanging, func(starts []int) bool { return starts != nil }) {
		parallel.Each(workers, len(overhanging), func(_, task int) { g.fill(overhanging[task], n, nil) })
	}
}

func newGaps[T stored](j *Job, out, in, absent *array.View) *gaps[T] {
	n := out.Len()
	g := &gaps[T]{Job: j, out: mem.Cast[T](out.Data)[:n], in: mem.Cast[T](in.Data)[:n], absent: mem.Cast[uint64](absent.Data), width: 1, slab: 1}
	if len(out.Shape) > 0 {
		g.width, g.slab = layout.Len(out.Shape[j.Axis+1:]), layout.Len(out.Shape[j.Axis:])
	}
	if j.Restart != nil {
		restarts := *j.Restart
		if restarts.Layout = restarts.Stretched(out.Shape); !restarts.IsFlat() {
			restarts = elementwise.Clone(&restarts)
		}
		g.restarts = mem.Cast[uint64](restarts.Data)
	}
	return g
}
