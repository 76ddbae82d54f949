package marks

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// HasFewMarks reports whether a running count into dst suits CumCountFew.
func HasFewMarks(dst *array.View) bool {
	const few = 256 // which a loop counts before a sweep has been planned
	n := dst.ContiguousLen()
	return n > 0 && n <= few && len(dst.Shape) > 0
}

// CumCountFew is CumCount by a plain loop.
func CumCountFew(dst, m *array.View, course sweep.Course) {
	words, out := mem.Cast[uint64](m.Data), mem.Cast[int64](dst.Data)[:m.Len()]
	steps, width := m.Shape[course.Axis], layout.Len(m.Shape[course.Axis+1:])
	first, stride, own := 0, width, -int64(kernel.BitOf(course.Exclusive))
	if course.Reverse {
		first, stride = (steps-1)*width, -width
	}
	for corner := first; corner < len(out); corner += steps * width {
		for lane := range width {
			at, count := corner+lane, int64(0)
			for range steps {
				mark := int64(kernel.Bit(words, at))
				count += mark
				out[at], at = count-mark&own, at+stride
			}
		}
	}
}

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

// HasWideColumns reports whether a running count into dst suits CumCountDown. That
// reads each row of counts again, so they must not be written around the cache.
func HasWideColumns(dst *array.View, course sweep.Course) bool {
	narrowest := 64
	if course.Reverse { // which takes a call for each row
		narrowest = 512
	}
	return len(dst.Shape) > 0 && layout.Len(dst.Shape[course.Axis+1:]) >= narrowest && dst.Len() > 0 && dst.IsContiguous() && !loop.PolicyFor(dst, false).IsNonTemporal()
}

// CumCountDown is CumCount that adds a row of marks to the row of counts before it.
func CumCountDown(dst, m array.View, course sweep.Course) {
	const widest = 4096 // counts, which stay in cache for the next row
	steps, width, tally := m.Shape[course.Axis], layout.Len(m.Shape[course.Axis+1:]), logic.Tally()
	strips := layout.CeilDiv(width, widest)
	d := loop.Apportion(m.Len()/(steps*width)*strips, loop.Policy{}.Workers(int64(len(dst.Data))))
	stages.Run(d, nil, func(marks *tile.Stage, _, lo, hi int) {
		marks.Open(&m, elem.Bit)
		for strip := lo; strip < hi; strip++ {
			column := strip % strips * widest
			at, stride, n := strip/strips*steps*width+column, width, min(widest, width-column)
			if course.Reverse {
				at, stride = at+(steps-1)*width, -width
			}
			counts := func(step int) []byte { return dst.Data[elem.Int64.Bytes(at+step*stride):] }
			clear(counts(0)[:elem.Int64.Bytes(n)])
			for step, rows := int(kernel.BitOf(course.Exclusive)), 1; step < steps; step += rows {
				if n == stride && step > 0 { // whole rows that follow each other are one run
					rows = min(steps-step, tile.Direct/n)
				}
				first := at + (step-int(kernel.BitOf(course.Exclusive)))*stride
				tally.Run(counts(step), marks.Read(tile.Run(first, 1, rows*n)), counts(max(0, step-1)), nil, rows*n)
			}
		}
	})
}

var stages loop.Pool[tile.Stage, *tile.Stage]
