package gpu

import (
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

const (
	// foldLanes is how many neighbouring lanes a block takes when lanes lie side
	// by side: a cache line of halves.
	foldLanes = 64
	// A thread folds at least fewestFoldPacks before its lane is split for speed,
	// and at most mostFoldPacks, which bounds the rounding error of a sum.
	fewestFoldPacks, mostFoldPacks = 8, 1024
	// foldStateBytes is the size of the largest state, LayerNorm's.
	foldStateBytes = 24
)

// A reduction is one launch of a kernel that folds lanes; fold.cuh describes its fields.
type reduction struct {
	dst, src, states        uint64
	merges, skipNaN, across bool
	lanes, rows             layout.Nest
	row                     layout.Loop
	width                   int
	blockLanes, chunks      int
}

// fold queues the reduction of a over the axes on which out has length 1, by the named kernel.
func (c *call) fold(d *op.Reduction, name string, out, a view) {
	a = c.detach(a, out)
	if c.Err != nil || out.Len() == 0 {
		return
	}
	if a.Len() == 0 {
		c.fill(out, scalar(out.Kind, d.Empty.Number()))
		return
	}
	var folded layout.Axes
	for axis, n := range out.Shape {
		if n == 1 {
			folded |= 1 << axis
		}
	}
	k, r := kernel{"reduce", name}.of(a.Kind), newReduction(out, a, folded)
	r.skipNaN = d.SkipsNaN
	if r.chunks > 1 {
		r.states = c.foldStates(&r, r.chunks)
		c.startReduction(k, newParams(), &r)
		r = r.merger()
	}
	c.startReduction(k, newParams(), &r)
}

// foldStates returns scratch for so many states of each of r's lanes.
func (c *call) foldStates(r *reduction, each int) uint64 {
	return c.scratch(r.lanes.Len() * each * foldStateBytes)
}

// merger returns the launch that folds the states of r's chunks.
func (r *reduction) merger() reduction {
	return reduction{
		dst: r.dst, src: r.states, merges: true, lanes: r.lanes, row: layout.Loop{Len: r.chunks},
		width: 1, blockLanes: blockThreads / powerOfTwoFor(r.chunks), chunks: 1,
	}
}

func newReduction(out, a view, folded layout.Axes) reduction {
	loops := func(skip layout.Axes) layout.Nest {
		return layout.NestOf(nil, a.Shape, skip, &a.Layout, &out.Layout).InStorageOrder(0).Merged()
	}
	r := reduction{dst: out.Address, src: a.Address, lanes: loops(folded), rows: loops(^folded), width: packWidth(a.Kind)}
	r.rows, r.row = r.rows.Without(len(r.rows) - 1)
	r.across = len(r.lanes) > 0 && r.lanes[len(r.lanes)-1].Stride[0] < r.row.Stride[0]

	r.blockLanes = blockThreads / powerOfTwoFor(ceilDiv(r.packs(), 2))
	if r.across {
		r.blockLanes = max(r.blockLanes, powerOfTwoFor(min(r.lanes.Len(), foldLanes)))
	}
	threadPacks := ceilDiv(r.packs(), blockThreads/r.blockLanes)
	// Twice busyBlocks, as these blocks are light enough for eight to share a multiprocessor.
	forSpeed := min(2*busyBlocks/r.groups(), threadPacks/fewestFoldPacks)
	r.chunks = max(forSpeed, ceilDiv(threadPacks, mostFoldPacks))
	return r
}

// powerOfTwoFor returns the least power of two that covers n, up to a block's threads.
func powerOfTwoFor(n int) int { return 1 << bits.Len(uint(min(n, blockThreads)-1)) }

func (r *reduction) packs() int  { return r.rows.Len() * ceilDiv(r.row.Len, r.width) }
func (r *reduction) groups() int { return ceilDiv(r.lanes.Len(), r.blockLanes) }

// startReduction queues k, whose parameter has the fields p and then r's.
func (c *call) startReduction(k kernel, p params, r *reduction) {
	p.words(r.dst, r.src, r.states)
	p.flags(r.merges, r.skipNaN)
	p.ints(r.lanes.Len(), r.blockLanes)
	p.flags(r.across)
	p.ints(r.chunks, ceilDiv(r.packs(), r.chunks), r.packs(), r.row.Len, r.row.Stride[0])
	p.divisor(ceilDiv(r.row.Len, r.width))
	p.ints(len(r.rows))
	p.nest(slices.Concat(r.lanes, r.rows))
	c.start(k, r.groups()*r.chunks, p)
}
