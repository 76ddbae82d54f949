package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// longestJoined is the steps from which a row fills its tiles well enough to gain nothing by restarts in their place.
const longestJoined = 2048

// joinRows makes one lane, which restarts at each, of short rows that follow one another.
func (r *rolling) joinRows() {
	arrays, shape := [...]*view{&r.operands[scanDst], &r.operands[scanSrc], &r.second}, r.shape()
	isScattered := func(v *view) bool { return v.Address != 0 && (!v.IsContiguous() || v.Len() < r.lanes*r.positions) }
	if r.lanes == 1 || r.positions >= longestJoined || r.stepLen() > 1 || r.Has(op.Times) || slices.ContainsFunc(arrays[:], isScattered) {
		return
	}
	if r.operands[scanRestart] = r.restartingRows(r.scanning); r.Has(op.Skip) {
		r.operands[scanSkip] = r.whole(r.operands[scanSkip], shape)
	}
	for _, v := range append(arrays[:], &r.operands[scanSkip], &r.operands[scanRestart]) {
		v.Layout = layout.RowMajor([]int{r.lanes * r.positions})
	}
	// No window needs more than its row.
	r.Length = min(r.Length, r.Ahead+int64(r.positions))
	r.Options, r.scanning.Axis = r.Options|op.Restart, 0
	r.lanes, r.positions, r.across = 1, r.lanes*r.positions, false
}
