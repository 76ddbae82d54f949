package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// Number sets the elements of dst, which is contiguous, to 0, 1, 2 and so on.
func Number(dst *View) {
	out := *dst
	divide(out.Len(), 64).run(func(w *workspace, _, lo, hi int) {
		stage := &w.stages[0]
		stage.open(&out, elem.Int64)
		for ; lo < hi; lo += stagedTile {
			part := window{at: lo, col: 1, rows: 1, cols: min(stagedTile, hi-lo)}
			result := stage.target(part)
			numbers := mem.Cast[int64](result)
			for i := range numbers {
				numbers[i] = int64(lo + i)
			}
			stage.write(part, result)
		}
	})
}
