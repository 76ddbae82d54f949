package gpu

import (
	"testing"

	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

func TestScanPlanSuitsTheShape(t *testing.T) {
	type method struct {
		laneThreads, tileLanes, period int
		across, looksBack, packed      bool
	}
	code, err := kernels.Find(cumSum.family, cumSum.of(elem.Float64).name)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name  string
		shape []int
		axis  int
		want  method
	}{
		{"one long lane looks back", []int{1 << 28}, 0, method{laneThreads: 128, tileLanes: 1, looksBack: true, packed: true}},
		{"so do many long rows", []int{1025, 4080}, 1, method{laneThreads: 128, tileLanes: 1, looksBack: true, packed: true}},
		{"a warp takes a middling row", []int{1 << 18, 512}, 1, method{laneThreads: 32, tileLanes: 4, packed: true}},
		{"short rows are joined", []int{1 << 20, 4}, 1, method{laneThreads: 128, tileLanes: 1, period: 4, packed: true}},
		{"odd rows cross tiles", []int{1 << 20, 3}, 1, method{laneThreads: 128, tileLanes: 1, period: 3, looksBack: true, packed: true}},
		{"a tall table is split", []int{1 << 20, 3}, 0, method{laneThreads: 32, tileLanes: 4, across: true, looksBack: true}},
		{"a wide table is cut into strips", []int{1400, 16_400}, 0, method{laneThreads: 16, tileLanes: 8, across: true, looksBack: true}},
		{"a thread takes a short column", []int{13, 131_080}, 0, method{laneThreads: 1, tileLanes: 128, across: true}},
	} {
		v := view{Layout: layout.RowMajor(c.shape), Kind: elem.Float64, Address: 256}
		s := scanning{ScanCall: op.ScanCall{Axis: c.axis}, operands: [scanOperands]view{scanSrc: v, scanDst: v}}
		p := s.plan(code)
		if got := (method{p.runs, p.tileLanes, p.period, p.across, p.looksBack(), p.isPacked(scanSrc, v, false)}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
