package gpu

import (
	"testing"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

func TestConvolutionPlanSuitsTheShape(t *testing.T) {
	for _, c := range []struct {
		name          string
		input, weight []int
		groups        int
		kernel        string
		teamThreads   int
	}{
		{"many channels fill a square tile", []int{8, 64, 1000}, []int{128, 64, 3}, 1, "tile64", 128},
		{"small groups take a flat tile", []int{8, 64, 1000}, []int{64, 16, 3}, 4, "tile16", 128},
		{"a block slides along a long channel", []int{8, 64, 5000}, []int{64, 1, 4}, 64, "slide", 128},
		{"short channels share a block", []int{8, 4096, 19}, []int{4096, 1, 4}, 4096, "slide", 4},
	} {
		v := op.Conv1D.Check(new(layout.Check), elem.Float32, layout.RowMajor(c.input), c.weight, new(layout.Layout), op.ConvOptions{Groups: c.groups})
		if p := planConvolution(&v, c.weight[2]); p.name != c.kernel || p.teamThreads != c.teamThreads {
			t.Errorf("%s: got %+v", c.name, p)
		}
	}
}

func TestSlidingKeepsToItsRoom(t *testing.T) {
	steps := []int{1, 2, 3, 8, 9, 17, 100, 2176, 2177, 4352, 100_000}
	for _, outputs := range steps {
		for _, stride := range steps {
			for _, dilation := range steps {
				for _, taps := range []int{1, 4, 5000} {
					p := planSliding(&op.Geometry{Full: []int{1, 1, outputs}, Stride: stride, Dilation: dilation}, taps)
					stretch := (p.span-1)*stride + (p.stretchTaps-1)*dilation + 1
					if p.span < 1 || p.stretchTaps < 1 || p.span > p.teamThreads*slideOutputs || stretch > p.teamThreads*slideRoom {
						t.Fatalf("%d outputs, stride %d, dilation %d, %d taps: %+v", outputs, stride, dilation, taps, p)
					}
				}
			}
		}
	}
}

func TestFoldsFillACard(t *testing.T) {
	for _, shape := range [][]int{{1, 1 << 26}, {3, 1 << 24}, {1 << 24, 3}, {1 << 12, 1 << 14}, {1 << 20, 64}} {
		for axis := range shape {
			a := view{Layout: layout.RowMajor(shape), Kind: elem.Float32}
			r := newReduction(a, a, 1<<axis)
			r.cut(a, r.isPacked(foldSrc, a))
			share := ceilDiv(r.laneLen(), r.chunks()*blockThreads/r.blockLanes)
			if blocks := r.groups() / r.jobGroups() * r.chunks(); blocks < busyBlocks || share > mostFoldShare {
				t.Errorf("axis %d of %v has %d blocks, and %d elements to a thread", axis, shape, blocks, share)
			}
		}
	}
}
