package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

const (
	// foldLanes is how many neighbouring lanes a block takes when lanes lie side
	// by side: a cache line of halves.
	foldLanes = 64
	// A thread is given about foldShare elements, which pays for setting it up and
	// for its part in the tree. It folds at most mostFoldShare, which bounds the
	// rounding error of a sum.
	foldShare, mostFoldShare = 64, 4096
	// A lane of up to loneLane elements is one thread's, whose next load finds the rest of a sector in the cache.
	loneLane = 16
)

// The operands of a reduction's nest.
const (
	foldSrc = iota
	foldDst
	foldOperands
)

// A reduction is one launch of a kernel that folds lanes; fold.cuh describes its fields.
type reduction struct {
	dst, src, states                uint64
	merges, skipNaN, across, packed bool
	lanes, rows                     layout.Nest
	row                             layout.Loop
	rowUnits                        int
	blockLanes, chunkUnits          int
	statePacks                      int // the whole packs in a state, if known
}

// fold queues the reduction of a over the axes on which out has length 1, by the named kernel.
func (c *call) fold(d *op.Reduction, name string, out, a view) {
	c.foldBy(d, kernel{"reduce", name}, out, a)
}

// foldBy is fold for a kernel of any family, whose parameter may begin with some flags.
func (c *call) foldBy(d *op.Reduction, k kernel, out, a view, flags ...bool) {
	start := func(r *reduction) {
		p := newParams()
		p.flags(flags...)
		c.startReduction(k, p, r)
	}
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
	r := newReduction(out, a, folded)
	k, r.skipNaN = k.of(a.Kind), d.SkipsNaN
	r.statePacks = c.lookUp(k).StateBytes / packBytes
	r.cut(a, r.isPacked(foldSrc, a))
	if r.chunks() > 1 {
		r.states = c.foldStates(k, &r)
		start(&r)
		r = r.merger()
	}
	start(&r)
}

// foldStates returns scratch for the state of each of r's chunks.
func (c *call) foldStates(k kernel, r *reduction) uint64 {
	return c.scratch(r.lanes.Len() * r.chunks() * c.lookUp(k).StateBytes)
}

// newReduction returns a reduction that has yet to be cut.
func newReduction(out, a view, folded layout.Axes) reduction {
	loops := func(skip layout.Axes) layout.Nest {
		return layout.NestOf(nil, a.Shape, skip, &a.Layout, &out.Layout).InStorageOrder(foldSrc).Merged()
	}
	r := reduction{dst: out.Address, src: a.Address, lanes: loops(folded), rows: loops(^folded)}
	r.rows, r.row = r.rows.Without(len(r.rows) - 1)
	r.across = len(r.lanes) > 0 && r.lanes[len(r.lanes)-1].Stride[foldSrc] < r.row.Stride[foldSrc]
	return r
}

// isPacked reports whether an operand's rows are aligned packs. A lane of one row may end in a part of one.
func (r *reduction) isPacked(operand int, v view) bool {
	width := packWidth(v.Kind)
	return v.isPackedAlong(operand, r.row, slices.Concat(r.lanes, r.rows)) && r.row.Len >= width && (len(r.rows) == 0 || r.row.Len%width == 0)
}

// cut divides the lanes of a among threads and blocks.
func (r *reduction) cut(a view, packed bool) {
	unitLen, unitBytes := 1, packBytes/packWidth(a.Kind)
	r.packed, r.rowUnits = packed, r.row.Len
	switch {
	case a.Kind == elem.Bit: // a word is about as much work as a pack
		unitLen, unitBytes, r.rowUnits = 4, 8, ceilDiv(r.row.Len, packWidth(elem.Bit))
	case packed:
		unitLen, unitBytes, r.rowUnits = packWidth(a.Kind), packBytes, r.row.Len/packWidth(a.Kind)
	}
	work := r.units() * unitLen
	threads := min(powerOfTwoWithin(work/foldShare), blockThreads)
	if r.across {
		threads = min(threads, blockThreads/powerOfTwoFor(min(r.lanes.Len(), foldLanes)))
	} else if !r.isLone() {
		threads = max(threads, powerOfTwoWithin(min(r.units(), sectorBytes/unitBytes)))
	}
	r.blockLanes = blockThreads / threads

	// Twice busyBlocks, as these blocks are light enough for many to share a multiprocessor.
	forSpeed := min(2*busyBlocks/r.groups(), work/(threads*foldShare))
	forSpeed /= max(1, r.statePacks) // or the chunks' states would be much of the traffic
	chunks := max(forSpeed, ceilDiv(work, threads*mostFoldShare))
	r.chunkUnits = ceilDiv(r.units(), chunks*threads) * threads
}

// merger returns the launch that folds the states of r's chunks.
func (r *reduction) merger() reduction {
	const sideBySide = 4 // states, which about fill a sector
	n, lanes := r.chunks(), powerOfTwoFor(min(r.lanes.Len(), sideBySide))
	return reduction{
		dst: r.dst, src: r.states, merges: true, across: true, lanes: r.lanes, row: layout.Loop{Len: r.laneLen()},
		rowUnits: n, chunkUnits: n, blockLanes: max(lanes, blockThreads/powerOfTwoFor(ceilDiv(n, 8))),
	}
}

func (r *reduction) isLone() bool { return !r.merges && len(r.rows) == 0 && r.row.Len <= loneLane }
func (r *reduction) laneLen() int { return r.rows.Len() * r.row.Len }
func (r *reduction) units() int   { return r.rows.Len() * r.rowUnits }
func (r *reduction) chunks() int  { return ceilDiv(r.units(), r.chunkUnits) }
func (r *reduction) groups() int  { return ceilDiv(r.lanes.Len(), r.blockLanes) }

// jobGroups returns how many groups a block takes: more if lanes are short, while the card stays busy.
func (r *reduction) jobGroups() int {
	return max(1, min(foldShare*blockThreads/r.blockLanes/r.laneLen(), r.groups()/busyBlocks))
}

// startReduction queues k, whose parameter has the fields p and then r's.
func (c *call) startReduction(k kernel, p params, r *reduction) {
	p.words(r.dst, r.src, r.states)
	p.ints(c.lookUp(k).StateBytes)
	p.flags(r.merges, r.skipNaN)
	p.ints(r.lanes.Len(), r.laneLen(), log2(r.blockLanes))
	p.flags(r.across, r.isLone())
	p.ints(r.groups(), r.jobGroups(), r.chunks(), r.chunkUnits)
	p.flags(r.packed)
	p.ints(r.units(), r.row.Len, r.row.Stride[foldSrc])
	p.divisor(r.rowUnits)
	p.ints(len(r.rows))
	p.nest(slices.Concat(r.lanes, r.rows), foldOperands)
	c.start(k, ceilDiv(r.groups(), r.jobGroups())*r.chunks(), p)
}
