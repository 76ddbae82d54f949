// Package interpolate fills the gaps of each lane with a line. A gap may be as
// long as its lane, so it takes whole lanes, a few at a time.
package interpolate

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/loop/whole"
	"github.com/cumulus/cumulus/internal/mem"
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

// The operands.
const (
	dst = iota
	src
	skip
	restart
)

// A strip's scratch marks its NaNs.
var strips whole.Pool[mem.Buffer]

// Run carries j out.
func (j *Job) Run() {
	const cost = 16
	job := whole.Job{Axis: j.Axis, Cost: cost, Operands: [...]whole.Operand{
		dst: whole.Out(j.Dst, elem.Float64), src: whole.In(j.Src, elem.Float64), skip: whole.Marks(j.Skip), restart: whole.Marks(j.Restart),
	}}
	strips.Run(&job, func(room *mem.Buffer, s *whole.Strip) {
		copy(s.Data[dst], s.Data[src])
		if j.Skip != nil {
			kernel.SetMarked(mem.Cast[float64](s.Data[dst]), mem.Cast[uint64](s.Data[skip]), math.NaN())
		}
		j.fillGaps(room, s)
	})
}

// fillGaps goes from each gap of a strip straight to the next.
func (j *Job) fillGaps(room *mem.Buffer, s *whole.Strip) {
	elements := mem.Cast[float64](s.Data[dst])
	steps, number, end := len(elements)/s.Lanes, 0, 0
	for from := 0; from < len(elements); from += tile.Staged {
		n := min(tile.Staged, len(elements)-from)
		nans := room.Take(elem.Bit.Bytes(n))
		clear(nans) // the kernel leaves the bits past the last element
		logic.IsNaN.For(elem.Float64).Run(nans, mem.Cast[byte](elements[from:]), nil, nil, n)
		for i, word := range mem.Cast[uint64](nans) {
			for ; word != 0; word &= word - 1 {
				start := from + 64*i + bits.TrailingZeros64(word)
				if start < end {
					continue
				}
				for start >= (number+1)*steps {
					number++
				}
				end = number*steps + j.fill(s, number, elements[number*steps:][:steps], start-number*steps)
			}
		}
	}
}

// fill takes the gap that starts at lo, and returns where it ends.
func (j *Job) fill(s *whole.Strip, number int, lane []float64, lo int) (hi int) {
	for hi = lo; hi < len(lane) && math.IsNaN(lane[hi]); hi++ {
		lane[hi] = math.NaN()
	}
	if lo == 0 || hi == len(lane) || int64(hi-lo) > j.Limit {
		return hi
	}
	last, next, entered := lo-1, hi, lo
	if j.Reverse {
		last, next, entered = hi, lo-1, lo-1
	}
	for i := entered; j.Restart != nil && i <= entered+hi-lo; i++ {
		if s.IsMarked(restart, number, i) {
			return hi
		}
	}
	for i, span := lo, j.distance(last, next); i < hi; i++ {
		lane[i] = lane[last]
		if span > 0 {
			lane[i] = sorting.Between(lane[last], lane[next], j.distance(last, i)/span)
		}
	}
	return hi
}

// distance subtracts as integers, so that large times lose no digits.
func (j *Job) distance(from, to int) float64 {
	from, to = min(from, to), max(from, to)
	if j.Times == nil {
		return float64(to - from)
	}
	return float64(uint64(j.Times[to] - j.Times[from]))
}
