package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// cuts are where the segments of a series start; window_series.cuh describes the fields.
type cuts struct {
	words, latest uint64
	pitch         int
}

func (p *params) cuts(c cuts) {
	p.words(c.words, c.latest)
	p.ints(c.pitch)
}

// lanesWithCuts returns how many lanes have segments of their own, and so windows too.
func (r *rolling) lanesWithCuts() int {
	if r.cuts.pitch == 0 {
		return 1
	}
	return r.lanes
}

// clearCuts returns room without any, for each lane or for all to share.
func (r *rolling) clearCuts(isShared bool) cuts {
	words := ceilDiv(r.positions, 64)
	if isShared || r.lanes == 1 {
		return cuts{words: r.zeroedScratch(elem.Int64.Bytes(words))}
	}
	return cuts{words: r.zeroedScratch(elem.Int64.Bytes(r.lanes * words)), pitch: words}
}

// findCuts lets a kernel find the start of any position's segment. It does nothing twice, or without restarts.
func (r *rolling) findCuts() {
	if r.cuts.latest != 0 || !r.Has(op.Restart) && r.series[seriesMarks].Address == 0 {
		return
	}
	if r.cuts.words == 0 {
		mask := r.operands[scanRestart].Layout
		lanes := layout.NestOf(nil, r.shape(), 1<<r.scanning.Axis, &mask).Merged()
		r.cuts = r.clearCuts(len(lanes) == 0 || len(lanes) == 1 && lanes[0].Stride[0] == 0)
	}
	r.spreadCuts(r.temporary(elem.Int64, []int{r.lanesWithCuts(), ceilDiv(r.positions, 64)}))
}

// spreadCuts leaves the latest cut for each word that has new positions.
func (r *rolling) spreadCuts(latest view) {
	r.cuts.latest = latest.Address
	own, first, end := *r, r.indexed/64, ceilDiv(r.positions, 64)
	own.lanes = r.lanesWithCuts()
	own.launch(kernel{"window", "find_cuts"}, 0, own.lanes*(end-first))
	if r.Err == nil {
		latest = r.positionsOf(latest, max(0, first-1), end)
		r.scan(cumMax, plainScan(latest, latest, 1, 0))
	}
}
