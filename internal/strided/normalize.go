package strided

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/normal"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/parallel"
)

const (
	// closeTile is the bytes of a tile that repay the fixed costs of its passes,
	// and wholeTile the most that stay in the second-level cache beside their output.
	closeTile, wholeTile = 64 << 10, 128 << 10
	// tallLanes is how many neighbouring lanes are taken together when they do
	// not fit in a tile, which makes runs that memory delivers at full speed.
	tallLanes = 512
	// normalCost is the time of all passes over an element, in bytes of traffic.
	normalCost = 32
)

// A Normalization is the arguments of softmax or a norm, already checked.
type Normalization struct {
	Method       normal.Method
	Axis         int
	Dst, Src     View
	Weight, Bias View // lists along the axis, which may be missing

	outer              layout.Nest
	lanes, steps       layout.Loop
	laneTile, stepTile int
	across, inPlace    bool
	streams            bool
	loops              [2]layout.Loop // room for outer
}

// The neutral weight and bias, which keep even the sign of a zero.
var one, minusZero = Scalar(elem.Float32, elem.Int(1)), Scalar(elem.Float32, elem.NumberOf(math.Copysign(0, -1)))

// Run carries the normalization out.
func (n *Normalization) Run() {
	if n.Dst.Len() == 0 {
		return
	}
	n.Weight.Detach(&n.Dst)
	n.Bias.Detach(&n.Dst)
	n.inPlace = n.Src.detachUnlessSame(&n.Dst)
	n.streams = !n.inPlace && shouldStream(&n.Dst)
	n.plan()
	tiles := ceilDiv(n.lanes.Len, n.laneTile)
	units, workers, helpers := n.outer.Len()*tiles, parallel.Workers(int64(n.Dst.Len())*normalCost), 1
	if n.steps.Len > n.stepTile && units < 2*workers {
		workers, helpers = 1, workers
	}
	apportion(units, workers).run(func(w *workspace, _, lo, hi int) {
		t := &w.lanes
		for unit := lo; unit < hi; unit++ {
			first, end := cut(n.lanes.Len, tiles, unit%tiles)
			t.open(n, w, n.lanes.Move(n.outer.Move(layout.Offsets{}, unit/tiles), first), end-first, helpers)
			t.write(n.Method(t))
		}
	})
}

// plan does not look at the number of threads, so results cannot depend on it.
func (n *Normalization) plan() {
	shape, layouts := n.Dst.Shape, [...]*layout.Layout{src: &n.Src.Layout, dst: &n.Dst.Layout}
	n.steps.Len = 1
	if len(shape) > 0 {
		n.steps = layout.LoopOf(shape, n.Axis, layouts[:]...)
	}
	nest := layout.NestOf(n.loops[:], shape, 1<<n.Axis, layouts[:]...).InStorageOrder(src).Merged()
	n.outer, n.lanes = nest.Without(roomiest(nest, min(n.steps.Len, fewLanes)))
	size, steps := n.Dst.Kind.Computed().Size(), n.steps.Len
	n.across = n.lanes.Len >= normal.ShortestRow && (steps < normal.ShortestRow || n.lanes.Stride[src] < n.steps.Stride[src])
	switch whole := wholeTile / size; {
	case n.across && steps*narrowestShare <= whole:
		n.laneTile, n.stepTile = min(2*tallLanes, whole/steps)&^(normal.ShortestRow-1), steps
	case n.across:
		n.laneTile, n.stepTile = tallLanes, whole/min(tallLanes, n.lanes.Len)
	case n.lanes.Stride[src] < n.steps.Stride[src] && n.lanes.Len > 1:
		n.laneTile, n.stepTile = n.lanes.Len, whole/n.lanes.Len
	default:
		n.laneTile, n.stepTile = max(1, closeTile/size/steps), whole
	}
}

// cut returns part i of n elements cut into even parts, which start on whole
// vectors where they are long.
func cut(n, parts, i int) (lo, hi int) {
	start := func(i int) int {
		at := n/parts*i + min(i, n%parts)
		if i < parts && n/parts >= 2*normal.ShortestRow {
			at &^= normal.ShortestRow - 1
		}
		return at
	}
	return start(i), start(i + 1)
}
