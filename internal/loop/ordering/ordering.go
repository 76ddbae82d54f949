// Package ordering takes each lane of an array through the kernels of package sorting.
package ordering

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/whole"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// Loops are the operations on one kind of element. Their inputs may overlap their outputs.
type Loops interface {
	Sort(dst, src *array.View, axis int, descends bool)
	// Best gives the first positions of each lane's stable order and, if values is not nil, their elements.
	Best(values, positions, src *array.View, axis int, descends bool)
	Rank(dst, src *array.View, axis int, ties op.Ties)
	Quantiles(dst, src *array.View, axis int, fractions []float64, skipsNaN bool)
	// Search takes one list, or one for each lane on the last axis.
	Search(dst, lists, values *array.View, isRight bool)
	// Unique fills in inverse, which is flat.
	Unique(inverse, src *array.View) (values, counts array.View)
}

// For returns the loops for elements of kind k.
func For(k elem.Kind) Loops {
	return [...]Loops{elem.Float64: &float64s, elem.Float32: &float32s, elem.Int32: &int32s, elem.Int64: &int64s}[k.Computed()]
}

var (
	float64s loops[float64]
	float32s loops[float32]
	int32s   loops[int32]
	int64s   loops[int64]
)

type loops[T elem.Native] struct{ whole.Pool[scratch[T]] }

type scratch[T elem.Native] struct {
	sorter  sorting.Sorter[T]
	columns sorting.ColumnSorter[T]
	picker  sorting.ColumnPicker[T]
	finder  sorting.Finder[T]
	order   mem.Buffer
	counts  []int64
}

// The time for an element, in bytes of memory traffic.
const selectCost, sortCost = 16, 64

// The operands of every job.
const input, output, secondOutput = 0, 1, 2

func (*loops[T]) job(src *array.View, axis, cost int, out whole.Operand) *whole.Job {
	return &whole.Job{Operands: [whole.MaxOperands]whole.Operand{input: whole.In(src, elem.KindOf[T]()), output: out}, Axis: axis, Cost: cost}
}

// columnsJob is job for a kernel that can take short lanes side by side. It also returns their length.
func (l *loops[T]) columnsJob(src *array.View, axis, cost int, out whole.Operand) (j *whole.Job, n int) {
	j = l.job(src, axis, cost, out)
	if len(src.Shape) > 0 {
		n = src.Shape[axis]
	}
	j.TakesColumns = sorting.SuitsColumns(n)
	return j, n
}

func (l *loops[T]) Sort(dst, src *array.View, axis int, descends bool) {
	elementwise.DetachUnlessSame(src, dst)
	j, n := l.columnsJob(src, axis, sortCost, whole.Out(dst, elem.KindOf[T]()))
	l.Run(j, func(own *scratch[T], s *whole.Strip) {
		if s.IsColumns {
			for i, row := range own.columns.Sort(mem.Cast[T](s.Data[input]), n, descends) {
				copy(mem.Cast[T](s.Data[output])[i*s.Lanes:], row)
			}
			return
		}
		own.sorter.Workers = s.Workers
		for lane := range s.Lanes {
			sorted, elements := whole.Lane[T](s, output, lane), whole.Lane[T](s, input, lane)
			numbers := len(sorted)
			if !own.sortByCounting(sorted, elements) {
				numbers = own.sorter.Sort(sorted, elements)
			}
			if descends {
				slices.Reverse(sorted[:numbers])
			}
		}
	})
}

func (l *loops[T]) Best(values, positions, src *array.View, axis int, descends bool) {
	elementwise.Detach(src, positions)
	j, isAll := l.job(src, axis, selectCost, whole.Out(positions, elem.Int64)), positions.Len() == src.Len()
	if isAll {
		j.Cost = sortCost
	}
	if values != nil {
		elementwise.Detach(src, values)
		j.Operands[secondOutput] = whole.Out(values, elem.KindOf[T]())
	}
	if l.bestOfColumns(values, positions, src, axis, descends) {
		return
	}
	l.Run(j, func(own *scratch[T], s *whole.Strip) {
		p := &own.picker.Picker
		p.Prepare(s.Workers, descends)
		for lane := range s.Lanes {
			best, elements := whole.Lane[int64](s, output, lane), whole.Lane[T](s, input, lane)
			if isAll {
				p.Rank(best, elements)
			} else {
				p.Best(best, elements)
			}
			picked := whole.Lane[T](s, secondOutput, lane)
			for i := range picked {
				picked[i] = elements[best[i]]
			}
		}
	})
}

// ranked returns the ascending order of elements, with its ties marked.
func (own *scratch[T]) ranked(elements []T, workers int) []int64 {
	order, r := mem.Cast[int64](own.order.Take(elem.Int64.Bytes(len(elements)))), &own.picker.Ranker
	r.Workers, r.Descending, r.MarksTies = workers, false, true
	r.Rank(order, elements)
	return order
}

// runEnd returns where the run of ties ends that has order[i].
func runEnd(order []int64, i int) int {
	for i++; i < len(order) && order[i] < 0; {
		i++
	}
	return i
}

// inRuns shares a ranked order between goroutines, in chunks that split no run of ties.
func inRuns(chunks int, order []int64, work func(chunk, from, to int)) {
	sorting.InRuns(chunks, len(order), func(i int) int { return runEnd(order, i-1) }, work)
}

func (l *loops[T]) Rank(dst, src *array.View, axis int, ties op.Ties) {
	elementwise.DetachUnlessSame(src, dst)
	if dst.Kind != src.Kind {
		elementwise.Detach(src, dst)
	}
	l.Run(l.job(src, axis, sortCost, whole.Out(dst, elem.Float64)), func(own *scratch[T], s *whole.Strip) {
		for lane := range s.Lanes {
			elements, ranks := whole.Lane[T](s, input, lane), whole.Lane[float64](s, output, lane)
			order := own.ranked(elements, s.Workers)
			for last := elements[order[len(order)-1]&^sorting.Tied]; last != last; {
				position := order[len(order)-1]
				ranks[position&^sorting.Tied], order = math.NaN(), order[:len(order)-1]
				if position >= 0 {
					break
				}
			}
			assignRanks(ranks, order, ties, s.Workers)
		}
	})
}

// assignRanks scatters, which for a long lane misses the cache and is worth sharing.
func assignRanks(ranks []float64, order []int64, ties op.Ties, workers int) {
	if workers == 1 || ties == op.ConsecutiveRank || len(order) == 0 {
		assignRuns(ranks, order, 0, ties)
		return
	}
	inRuns(workers, order, func(_, from, to int) { assignRuns(ranks, order[:to], from, ties) })
}

// assignDistinct stops before a tie or the last position, and returns where.
func assignDistinct(ranks []float64, order []int64, i int) int {
	for ; uint(i+1) < uint(len(order)) && order[i+1] >= 0; i++ {
		ranks[order[i]] = float64(i + 1)
	}
	return i
}

func assignRuns(ranks []float64, order []int64, lo int, ties op.Ties) {
	for runs := 1; lo < len(order); runs++ {
		if ties != op.ConsecutiveRank {
			lo = assignDistinct(ranks, order, lo)
		}
		hi := runEnd(order, lo)
		rank, step := float64(lo+1), 0.0
		switch ties {
		case op.MeanRank:
			rank = float64(lo+1+hi) / 2
		case op.HighestRank:
			rank = float64(hi)
		case op.OrdinalRank:
			step = 1
		case op.ConsecutiveRank:
			rank = float64(runs)
		}
		for ; lo < hi; lo++ {
			ranks[order[lo]&^sorting.Tied], rank = rank, rank+step
		}
	}
}

func (l *loops[T]) Quantiles(dst, src *array.View, axis int, fractions []float64, skipsNaN bool) {
	elementwise.Detach(src, dst)
	j, n := l.columnsJob(src, axis, selectCost, whole.Out(dst, elem.Float64))
	l.Run(j, func(own *scratch[T], s *whole.Strip) {
		if s.IsColumns {
			own.columns.Quantiles(mem.Cast[float64](s.Data[output]), mem.Cast[T](s.Data[input]), n, fractions, skipsNaN)
			return
		}
		own.sorter.Workers = s.Workers
		for lane := range s.Lanes {
			own.sorter.Quantiles(whole.Lane[float64](s, output, lane), whole.Lane[T](s, input, lane), fractions, skipsNaN)
		}
	})
}
