package ordering

import (
	"sync/atomic"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/whole"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// bestOfColumns is Best for a matrix whose lanes lie side by side, if that saves turning them.
// It reports whether it has written the results.
func (l *loops[T]) bestOfColumns(values, positions, src *array.View, axis int, descends bool) bool {
	const narrowest, widest = 32, 1024
	if len(src.Shape) != 2 || src.Kind != elem.KindOf[T]() || src.Bands != nil || src.Strides[1-axis] != 1 {
		return false
	}
	rows, cols, k := src.Shape[axis], src.Shape[1-axis], positions.Shape[axis]
	if cols < narrowest || src.Strides[axis] < cols || !sorting.SuitsColumnPicker(rows, k) {
		return false
	}
	best, picked := make([]int64, cols*k), make([]T, cols*k)
	workers := parallel.Workers(int64(src.Len()) * selectCost)
	width := layout.RoundUp(layout.CeilDiv(cols, layout.RoundUp(layout.CeilDiv(cols, widest), workers)), narrowest)
	strips := layout.CeilDiv(cols, width)
	var hasFailed atomic.Bool
	l.Pool.Pool.Run(loop.Division{Workers: min(workers, strips), Tasks: strips, Size: width, Len: cols}, nil, func(s *whole.Scratch[scratch[T]], _, lo, hi int) {
		p := &s.Kernel.picker
		p.Prepare(1, descends)
		table := sorting.Table[T]{Data: mem.Cast[T](src.Data)[lo:], Rows: rows, Cols: hi - lo, Stride: src.Strides[axis]}
		if hasFailed.Load() || !p.Best(best[lo*k:hi*k], picked[lo*k:hi*k], table) {
			hasFailed.Store(true)
		}
	})
	if hasFailed.Load() {
		return false
	}
	byLanes := layout.Layout{Shape: positions.Shape, Strides: []int{k, k}}
	byLanes.Strides[axis] = 1
	elementwise.Copy(positions, &array.View{Layout: byLanes, Data: mem.Cast[byte](best), Kind: elem.Int64})
	if values != nil {
		elementwise.Copy(values, &array.View{Layout: byLanes, Data: mem.Cast[byte](picked), Kind: src.Kind})
	}
	return true
}
