package marks

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// HasLongRows reports whether a running count along axis into dst suits CumCount.
func HasLongRows(dst *array.View, axis int) bool {
	shape := dst.Shape
	return len(shape) > 0 && shape[axis] >= tile.LongRow && layout.Len(shape[axis+1:]) == 1 && dst.Len() > 0 && dst.IsContiguous()
}

// CumCount sets dst to the running count of m's marks.
func CumCount(dst, m array.View, course sweep.Course) {
	// Counting bits is so quick that along a row each task can find its own
	// start, and a reverse count can run forward, down from the row's total.
	words, out, length, p := mem.Cast[uint64](m.Data), mem.Cast[int64](dst.Data), m.Shape[course.Axis], loop.PolicyFor(&dst, false)
	counter := logic.Counter{Down: course.Reverse, Late: course.Reverse != course.Exclusive, NonTemporal: p.IsNonTemporal()}
	scratches.Run(p.Divide(m.Len(), elem.Int64.Bits()), nil, func(_ *noScratch, _, lo, hi int) {
		for lo < hi {
			rowStart := lo - lo%length
			var count int64
			if counter.Down {
				count = int64(logic.Count(words, lo, rowStart+length-lo))
			} else {
				count = int64(logic.Count(words, rowStart, lo-rowStart))
			}
			for end := min(hi, rowStart+length); lo < end; {
				n := min(tile.Direct, end-lo)
				count = counter.Run(out[lo:][:n], words, lo, count)
				lo += n
			}
		}
		if counter.NonTemporal {
			move.Fence()
		}
	})
}
