package grouping

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/whole"
	"github.com/cumulus/cumulus/internal/mem"
)

type selector struct {
	sorter  sorting.Sorter[float64]
	grouped mem.Buffer
	ends    []int
}

var selectors whole.Pool[selector]

// Quantile carries j out. It deals each lane's elements to their groups, and selects within each.
func (j *Job) Quantile(q float64) {
	const cost = 32
	rowKeys, groups := elementwise.Flat[int64](j.Keys), j.Dst.Shape[j.Axis]
	starts, fractions := make([]int, groups+1), []float64{q}
	for _, key := range rowKeys {
		starts[key+1]++
	}
	for g := range groups {
		starts[g+1] += starts[g]
	}
	const lanes, results, marks = 0, 1, 2
	job := whole.Job{Axis: j.Axis, Cost: cost}
	job.Operands[lanes], job.Operands[results], job.Operands[marks] = whole.In(j.Src, elem.Float64), whole.Out(j.Dst, elem.Float64), whole.Marks(j.Skip)
	selectors.Run(&job, func(own *selector, s *whole.Strip) {
		grouped := mem.Cast[float64](own.grouped.Take(elem.Float64.Bytes(len(rowKeys))))
		for lane := range s.Lanes {
			own.ends = append(own.ends[:0], starts[:groups]...)
			for i, x := range whole.Lane[float64](s, lanes, lane) {
				if end := &own.ends[rowKeys[i]]; !s.IsMarked(marks, lane, i) {
					grouped[*end] = x
					*end++
				}
			}
			quantiles := whole.Lane[float64](s, results, lane)
			for g, end := range own.ends {
				own.sorter.Quantiles(quantiles[g:], grouped[starts[g]:end], fractions, j.SkipsNaN)
			}
		}
	})
}
