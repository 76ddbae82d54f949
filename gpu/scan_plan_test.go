package gpu

import (
	"testing"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

func TestScanPlanSuitsTheShape(t *testing.T) {
	type method struct {
		laneThreads, tileLanes    int
		across, looksBack, packed bool
	}
	for _, c := range []struct {
		name  string
		shape []int
		axis  int
		want  method
	}{
		{"one long lane looks back", []int{1 << 28}, 0, method{256, 1, false, true, true}},
		{"a block walks a long row", []int{513, 4100}, 1, method{256, 1, false, false, true}},
		{"a warp takes a middling row", []int{1 << 18, 512}, 1, method{32, 8, false, false, true}},
		{"a thread takes a short row", []int{1 << 20, 3}, 1, method{1, 256, false, false, false}},
		{"a tall table is split", []int{1 << 20, 3}, 0, method{85, 3, true, true, false}},
		{"a block walks neighbouring lanes", []int{140, 16_400}, 0, method{8, 32, true, false, true}},
		{"a thread takes one of very many lanes", []int{19, 131_080}, 0, method{1, 256, true, false, true}},
	} {
		v := view{Layout: layout.RowMajor(c.shape), Kind: elem.Float64, Address: 256}
		s := scanning{ScanCall: op.ScanCall{Axis: c.axis}, operands: [maxOperands]view{scanSrc: v, scanDst: v}}
		p := s.plan()
		if got := (method{p.runs, p.tileLanes, p.across, p.looksBack(), p.isPacked(scanSrc, v)}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
