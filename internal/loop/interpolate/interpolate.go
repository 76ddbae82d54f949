// Package interpolate fills the gaps of each lane with a line. A gap may be as
// long as its lane, so it takes whole lanes, a few at a time.
package interpolate

import (
	"math"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/loop/whole"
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

var strips whole.Pool[struct{}]

// Run carries j out.
func (j *Job) Run() {
	const cost = 16
	job := whole.Job{Axis: j.Axis, Cost: cost, Operands: [...]whole.Operand{
		dst: whole.Out(j.Dst, elem.Float64), src: whole.In(j.Src, elem.Float64), skip: whole.Marks(j.Skip), restart: whole.Marks(j.Restart),
	}}
	strips.Run(&job, func(_ *struct{}, s *whole.Strip) {
		copy(s.Data[dst], s.Data[src])
		for number := range s.Lanes {
			j.fill(s, number)
		}
	})
}

func (j *Job) fill(s *whole.Strip, number int) {
	lane := whole.Lane[float64](s, dst, number)
	i, direction := 0, 1
	if j.Reverse {
		i, direction = len(lane)-1, -1
	}
	for last := -1; i >= 0 && i < len(lane); i += direction {
		if s.IsMarked(restart, number, i) {
			last = -1
		}
		if math.IsNaN(lane[i]) || s.IsMarked(skip, number, i) {
			lane[i] = math.NaN()
			continue
		}
		if gap := (i-last)*direction - 1; last >= 0 && gap > 0 && int64(gap) <= j.Limit {
			span := j.distance(last, i)
			for k := last + direction; k != i; k += direction {
				lane[k] = lane[last]
				if span > 0 {
					lane[k] = sorting.Between(lane[last], lane[i], j.distance(last, k)/span)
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
