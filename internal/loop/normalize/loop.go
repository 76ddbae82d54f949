// Package normalize is the traversal that goes several times over whole lanes,
// for softmax and the norms.
package normalize

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel/norm"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
)

const (
	// closeTile is the bytes of a tile that repay the fixed costs of its passes,
	// and wholeTile the most that stay in the second-level cache beside their output.
	closeTile, wholeTile = 64 << 10, 128 << 10
	// tallLanes is how many neighbouring lanes are taken together when they do
	// not fit in a tile, which makes runs that memory delivers at full speed.
	tallLanes = 512
	// fewestAcross is the number of neighbouring lanes that a tile should have if it is to hold them whole.
	fewestAcross = 64
	// elementCost is the time of all passes over an element, in bytes of traffic.
	elementCost = 32
)

// Operands are the arrays of softmax or a norm.
type Operands struct {
	Dst, Src     array.View
	Weight, Bias array.View // lists along the axis, or zero Views
}

// The slots of Src and Dst in a layout.Loop.
const src, dst = 0, 1

// A Loop is a prepared softmax or norm; see package loop.
type Loop struct {
	method              norm.Method
	outer               layout.Nest
	lanes, steps        layout.Loop
	laneTile, laneTiles int
	stepTile, chunks    int  // a lane that does not fit in a tile is cut into chunks
	across              bool // a tile's rows are steps, and not lanes
	inPlace             bool
	nonTemporal         bool
	division            loop.Division // of the tiles of lanes
	helpers             int           // goroutines that share the chunks of one tile
	outerRoom           [2]layout.Loop
}

// A call is pooled, so that one on a single goroutine allocates little.
type call struct {
	Loop
	scratch Scratch
}

var (
	calls     mem.Pool[call]
	scratches loop.Pool[Scratch, *Scratch]
)

// Apply carries a whole call out. The inputs may overlap the output.
func Apply(method norm.Method, axis int, o *Operands) {
	if o.Dst.Len() == 0 {
		return
	}
	elementwise.Detach(&o.Weight, &o.Dst)
	elementwise.Detach(&o.Bias, &o.Dst)
	inPlace := elementwise.DetachUnlessSame(&o.Src, &o.Dst)
	c := calls.Get()
	c.Prepare(method, axis, loop.PolicyFor(&o.Dst, inPlace), o, inPlace)
	c.Run(&c.scratch, o)
	calls.Put(c)
}

// Prepare plans a method along axis for operands like these, which have
// elements. InPlace says that Src may be Dst when it runs.
func (l *Loop) Prepare(method norm.Method, axis int, p loop.Policy, o *Operands, inPlace bool) {
	l.method, l.inPlace, l.nonTemporal = method, inPlace, p.IsNonTemporal()
	l.pickTiles(axis, o)
	l.laneTiles, l.chunks = layout.CeilDiv(l.lanes.Len, l.laneTile), layout.CeilDiv(l.steps.Len, l.stepTile)
	tiles, workers := l.outer.Len()*l.laneTiles, p.Workers(int64(o.Dst.Len())*elementCost)
	l.helpers = 1
	if l.chunks > 1 && tiles < 2*workers {
		workers, l.helpers = 1, workers
	}
	l.division = loop.Apportion(tiles, workers)
}

// Run carries l out on operands with the layouts and kinds that it was prepared
// for. Src is exactly Dst, or all inputs are apart from it.
func (l *Loop) Run(own *Scratch, o *Operands) {
	own.operands = *o
	if l.division.Tasks == 1 {
		l.runTiles(own, &own.operands, 0, l.division.Len)
		own.Close()
	} else {
		scratches.Run(l.division, own, func(s *Scratch, _, lo, hi int) { l.runTiles(s, &own.operands, lo, hi) })
	}
	own.operands = Operands{}
}

func (l *Loop) runTiles(s *Scratch, o *Operands, lo, hi int) {
	for i := lo; i < hi; i++ {
		first, end := cut(l.lanes.Len, l.laneTiles, i%l.laneTiles)
		at := l.outer.Move(layout.Offsets{}, i/l.laneTiles)
		l.lanes.Advance(&at, first)
		s.lanes.open(l, o, s, &at, end-first)
		s.lanes.write(l.method(&s.lanes))
	}
}

// pickTiles does not look at the number of threads, so results cannot depend on it.
func (l *Loop) pickTiles(axis int, o *Operands) {
	shape, layouts := o.Dst.Shape, [...]*layout.Layout{src: &o.Src.Layout, dst: &o.Dst.Layout}
	l.steps = layout.Loop{Len: 1}
	if len(shape) > 0 {
		l.steps = layout.LoopOf(shape, axis, layouts[:]...)
	}
	const shortLane = 4 // steps, from which a tile of few lanes is still worth its costs
	nest := layout.NestOf(l.outerRoom[:], shape, 1<<axis, layouts[:]...).InStorageOrder(src).Merged()
	l.outer = nest.Extract(nest.Roomiest(min(l.steps.Len, shortLane)), &l.lanes)
	size, steps, hasLanesInner := o.Dst.Kind.Computed().Size(), l.steps.Len, l.lanes.Stride[src] < l.steps.Stride[src]
	l.across = l.lanes.Len >= norm.ShortestRow && (steps < norm.ShortestRow || hasLanesInner)
	switch whole := wholeTile / size; {
	case l.across && steps <= whole/fewestAcross:
		l.laneTile, l.stepTile = min(2*tallLanes, whole/steps)&^(norm.ShortestRow-1), steps
	case l.across:
		l.laneTile, l.stepTile = tallLanes, min(whole/min(tallLanes, l.lanes.Len), norm.SubtotalSteps*8/size)
	case hasLanesInner && l.lanes.Len > 1:
		l.laneTile, l.stepTile = l.lanes.Len, whole/l.lanes.Len
	default:
		l.laneTile, l.stepTile = max(1, closeTile/size/steps), whole
	}
}

// cut returns part i of n elements cut into even parts, which start on whole
// vectors where they are long.
func cut(n, parts, i int) (lo, hi int) {
	start := func(i int) int {
		at := n/parts*i + min(i, n%parts)
		if i < parts && n/parts >= 2*norm.ShortestRow {
			at &^= norm.ShortestRow - 1
		}
		return at
	}
	return start(i), start(i + 1)
}
