package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// Count carries out the scan as a running count of Src, a mask.
func (a *Scan) Count() {
	shape := a.Src.Shape
	if a.Skip != nil || a.Restart != nil || a.From != nil || a.Src.Len() == 0 || len(shape) == 0 ||
		shape[a.Axis] < longRow || layout.Len(shape[a.Axis+1:]) != 1 || !a.Dst.IsContiguous() {
		a.Run(lanes.CumSum.For(elem.Int64, false))
		return
	}
	// Counting bits is so quick that along a row each task can find its own
	// start, and a reverse count can run forward, down from the row's total.
	words, out, length := mem.Cast[uint64](a.Src.Data), a.Dst, shape[a.Axis]
	tally := logic.Tally{Down: a.Reverse, Late: a.Reverse != a.Exclusive, Stream: shouldStream(&a.Dst)}
	divide(out.Len(), 64).run(func(w *workspace, _, lo, hi int) {
		stage := &w.stages[0]
		stage.open(&out, elem.Int64)
		stage.streams = tally.Stream
		for lo < hi {
			rowStart := lo - lo%length
			var count int64
			if tally.Down {
				count = int64(logic.Count(words, lo, rowStart+length-lo))
			} else {
				count = int64(logic.Count(words, rowStart, lo-rowStart))
			}
			for end := min(hi, rowStart+length); lo < end; {
				part := window{at: lo, col: 1, rows: 1, cols: min(directTile, end-lo)}
				count = tally.Run(mem.Cast[int64](stage.inPlace(part)), words, lo, count)
				lo += part.cols
			}
		}
	})
}
