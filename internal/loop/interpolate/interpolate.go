// Package interpolate fills the gaps of each lane with a line. It marks the absent elements
// first, so that goroutines can share the gaps in the order of storage, whatever the axis.
package interpolate

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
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
	if !j.Dst.Kind.IsHalf() && j.Dst.IsFlat() {
		j.runInto(*j.Dst, *j.Src)
		return
	}
	wide := array.New(elem.Float64, j.Dst.Shape)
	elementwise.Copy(&wide, j.Src)
	j.runInto(wide, wide)
	elementwise.Copy(j.Dst, &wide)
}

// runInto takes a row-major result.
func (j *Job) runInto(out, in array.View) {
	absent, nan := array.New(elem.Bit, out.Shape), array.Scalar(out.Kind, elem.Float(math.NaN()))
	elementwise.Map(logic.IsNaN.For(in.Kind), &absent, &in)
	if j.Skip != nil {
		elementwise.Map(logic.Or.For(elem.Bit), &absent, &absent, j.Skip)
	}
	elementwise.Map(logic.Where(out.Kind), &out, &absent, &nan, &in)
	if len(out.Shape) == 0 {
		return
	}

	g := gaps{Job: j, absent: mem.Cast[uint64](absent.Data), width: layout.Len(out.Shape[j.Axis+1:])}
	g.slab = out.Shape[j.Axis] * g.width
	if j.Restart != nil {
		restarts := array.New(elem.Bit, out.Shape)
		elementwise.Copy(&restarts, j.Restart)
		g.restarts = mem.Cast[uint64](restarts.Data)
	}
	if out.Kind == elem.Float32 {
		fillAll(&g, elementwise.Flat[float32](&out))
	} else {
		fillAll(&g, elementwise.Flat[float64](&out))
	}
}

// gaps are those of row-major elements. A lane's steps are width apart, within one slab.
type gaps struct {
	*Job
	absent, restarts []uint64
	width, slab      int
}

// fillAll gives each gap to the task that has its first element. No task writes what another reads.
func fillAll[T float32 | float64](g *gaps, elements []T) {
	const cost = 16 // for an element, in bytes of memory traffic
	taskElements := layout.RoundUp(1+int(parallel.Grain/cost), 64)
	parallel.Run(parallel.Workers(int64(len(elements))*cost), layout.CeilDiv(len(elements), taskElements), func(q *parallel.Queue, _ bool) {
		var room [2 * batch]int
		for task := range q.Tasks {
			for from, end := task*taskElements, min(len(elements), (task+1)*taskElements); from < end; {
				var starts []int
				starts, from = g.findStarts(&room, from, end)
				fill(g, elements, starts)
			}
		}
	})
}

// batch is about how many gaps are found before they are filled.
const batch = 128

// findStarts returns a batch of the absent elements that follow a present one, and where it stopped. From starts a word.
func (g *gaps) findStarts(room *[2 * batch]int, from, end int) (starts []int, next int) {
	const together = 8 // are written at once, since the number in a word cannot be foreseen
	found := 0
	for ; from < end && found < batch; from += 64 {
		word, hasEarlier := g.absent[from/64], from+64-g.width // so many of its elements have one a step before them
		if word == 0 || hasEarlier <= 0 {
			continue
		}
		n := min(64, hasEarlier)
		word &= ^kernel.GetBits(g.absent, hasEarlier-n, n) << (64 - n)
		at := found
		for found += bits.OnesCount64(word); at < found; at += together {
			for i := range together {
				room[uint(at+i)%uint(len(room))], word = from+bits.TrailingZeros64(word), word&(word-1)
			}
		}
	}
	return room[:found], from
}

// fill takes the gaps that start at some elements, unless they lie at an end of their lanes.
func fill[T float32 | float64](g *gaps, elements []T, starts []int) {
	width, isPlain, slabStart, slabEnd := g.width, g.Times == nil && g.restarts == nil && g.Limit > 0, 0, 0
	for _, first := range starts {
		if first >= slabEnd {
			slabStart = first - first%g.slab
			slabEnd = slabStart + g.slab
		}
		last, next := first-width, first+width
		if last < slabStart || next >= slabEnd {
			continue
		}
		if isPlain && kernel.Bit(g.absent, next) == 0 { // most gaps are of one element
			a, b := float64(elements[last]), float64(elements[next])
			if g.Reverse {
				a, b = b, a
			}
			elements[first] = T(sorting.Between(a, b, 0.5))
			continue
		}
		steps := 2
		for ; next < slabEnd && kernel.Bit(g.absent, next) != 0; next += width {
			steps++
		}
		if next < slabEnd && int64(steps-1) <= g.Limit {
			join(g, elements, last, steps, slabStart)
		}
	}
}

// join draws the line between an element and the one so many steps on, unless a segment starts on the way.
func join[T float32 | float64](g *gaps, elements []T, lowest, steps, slabStart int) {
	origin, position, direction := lowest, 0, 1 // in the order of travel
	if g.Reverse {
		origin, direction = lowest+steps*g.width, -1
	}
	hop := direction * g.width
	for step := 1; g.restarts != nil && step <= steps; step++ {
		if kernel.Bit(g.restarts, origin+step*hop) != 0 {
			return
		}
	}
	if g.Times != nil {
		position = (origin - slabStart) / g.width
	}
	// Times are subtracted as integers, so that large ones lose no digits.
	distance := func(step int) float64 {
		if g.Times == nil {
			return float64(step)
		}
		return float64(uint64(int64(direction) * (g.Times[position+step*direction] - g.Times[position])))
	}
	a, b, span := float64(elements[origin]), float64(elements[origin+steps*hop]), distance(steps)
	for step := 1; step < steps; step++ {
		value := a
		if span > 0 {
			value = sorting.Between(a, b, distance(step)/span)
		}
		elements[origin+step*hop] = T(value)
	}
}
