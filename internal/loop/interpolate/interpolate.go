// Package interpolate fills the gaps of each lane with a line. A gap may be as
// long as its lane, so it takes whole lanes, a few at a time.
package interpolate

import (
	"math"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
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

// The operands, in the order of their strides.
const (
	dst = iota
	src
	skip
	restart
	operands
)

// lanesTogether fills a cache line where lanes lie side by side.
const lanesTogether = 8

// Run carries j out.
func (j *Job) Run() {
	if j.Src.Len() == 0 {
		return
	}
	views := [operands]*array.View{j.Dst, j.Src, j.Skip, j.Restart}
	var layouts [operands]*layout.Layout
	for i, v := range views {
		if v != nil {
			layouts[i] = &v.Layout
		}
	}
	shape, steps := j.Src.Shape, layout.Loop{Len: 1}
	if len(shape) > 0 {
		steps = layout.LoopOf(shape, j.Axis, layouts[:]...)
	}
	nest := layout.NestOf(nil, shape, 1<<j.Axis, layouts[:]...).InStorageOrder(dst).Merged()
	outer, lanes := nest.Without(len(nest) - 1)
	together := max(lanesTogether, tile.Staged/steps.Len)
	strips := layout.CeilDiv(lanes.Len, together)

	workers := parallel.Workers(int64(2 * elem.Float64.Bytes(j.Src.Len())))
	parallel.Run(workers, outer.Len()*strips, func(q *parallel.Queue, _ bool) {
		var stages [operands]tile.Stage
		for i, v := range views {
			if v != nil {
				stages[i].Open(v, [...]elem.Kind{dst: elem.Float64, src: elem.Float64, skip: elem.Bit, restart: elem.Bit}[i])
			}
		}
		for task := range q.Tasks {
			first := task % strips * together
			at, count := lanes.Move(outer.Move(layout.Offsets{}, task/strips), first), min(together, lanes.Len-first)
			rect := func(i int) tile.Rect { return tile.RectOf(at[i], lanes.Stride[i], steps.Stride[i], count, steps.Len) }
			var read [operands][]byte
			for i := src; i < operands; i++ {
				if views[i] != nil {
					read[i] = stages[i].Read(rect(i))
				}
			}
			results := stages[dst].Target(rect(dst))
			copy(results, read[src])
			for lane := range count {
				first := lane * steps.Len
				j.fill(mem.Cast[float64](results)[first:][:steps.Len], marks{read[skip], first}, marks{read[restart], first})
			}
			stages[dst].Write(rect(dst), results)
		}
	})
}

// marks are one lane of a packed mask, which may be missing.
type marks struct {
	bits  []byte
	first int
}

func (m marks) has(i int) bool { return m.bits != nil && m.bits[(m.first+i)/8]>>((m.first+i)%8)&1 != 0 }

func (j *Job) fill(lane []float64, skips, restarts marks) {
	i, direction := 0, 1
	if j.Reverse {
		i, direction = len(lane)-1, -1
	}
	for last := -1; i >= 0 && i < len(lane); i += direction {
		if restarts.has(i) {
			last = -1
		}
		if math.IsNaN(lane[i]) || skips.has(i) {
			lane[i] = math.NaN()
			continue
		}
		if gap := (i-last)*direction - 1; last >= 0 && gap > 0 && int64(gap) <= j.Limit {
			span := j.distance(last, i)
			for k := last + direction; k != i; k += direction {
				lane[k] = lane[last]
				if span > 0 {
					lane[k] = window.Between(lane[last], lane[i], j.distance(last, k)/span)
				}
			}
		}
		last = i
	}
}

// distance subtracts as integers, so that large times lose no digits.
func (j *Job) distance(from, to int) float64 {
	from, to = min(from, to), max(from, to)
	if j.Times == nil {
		return float64(to - from)
	}
	return float64(uint64(j.Times[to] - j.Times[from]))
}
