package sweep

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A plan is what a Loop decides when it is prepared. Only the part in threads.go
// looks at the number of threads, and that changes no result.
type plan struct {
	op                  lanes.Op
	reverse, exclusive  bool
	keepsGaps           bool
	inPlace             bool // an input may be an output
	sharesRestarts      bool // all lanes have the same
	endsTilesAtRestarts bool // so that the kernels need not read them
	fillsSkips          bool // an element that counts for nothing takes the place of a skipped one
	marked              bool // the kernels read masks
	isPlain             bool // those are the plain kernels, which read them as bits
	isApart             bool // the kernels gather the lanes of the first input, and scatter those of dst
	redoes              bool // only the lanes whose results are not finite are wanted

	has, isDirect [slots]bool // a direct operand is used where it lies
	hasBands      [slots]bool
	kinds         [slots]elem.Kind

	outer        layout.Nest
	lanes, steps layout.Loop
	more         layout.Nest // further steps, for a reduction over axes that do not merge
	length       int         // all the steps of a lane

	carriedLanes, carriedParts int

	traversal           traversal
	nonTemporal         bool
	laneTile, stepTile  int  // the size of a tile
	laneTiles           int  // in a rectangle
	stripSteps          int  // see lanes.Tile
	leafSteps           int  // see Scratch.total
	warmUp              int  // the steps before a chunk from which its state is guessed, or 0
	takesSegments       bool // a chunk is the segments that start in it
	workers, chunkSteps int  // without chunks, threads take whole lanes
}

// A traversal is the way that a kernel goes through a tile.
type traversal uint8

const (
	across   traversal = iota // vectors of neighbouring lanes
	along                     // vectors of neighbouring steps
	serial                    // one element at a time, with any strides
	endToEnd                  // vectors over short lanes that follow one another
)

const (
	// fewLanes is the number of lanes that does not fill a vector.
	fewLanes = 4
	// shortLane is the number of steps below which a lane's fixed costs
	// outweigh vectors along it.
	shortLane = 16
	// costlyOp is the Cost from which only full vectors will do.
	costlyOp = 64
	// longCostlyLane is the number of steps from which such an operation loses
	// less to its last, scalar steps than to transposing its lanes.
	longCostlyLane = 1024
	// page is how far the processor follows a run of memory, in bytes.
	page = 4096
)

// begin starts a plan, and returns the layouts of the operands.
func (p *plan) begin(op lanes.Op, o *Operands) (layouts [slots]*layout.Layout) {
	views := o.bySlot(op.Reduces)
	*p = plan{}
	p.op = op
	for slot, v := range &views {
		if v != nil {
			p.has[slot], p.hasBands[slot], p.kinds[slot], layouts[slot] = true, v.Bands != nil, v.Kind, &v.Layout
		}
	}
	// Under SkipNaN a NaN serves the moments, whose kernels are quicker without masks.
	p.fillsSkips = o.Skip != nil && (!op.ReadsSkip || op.Guessing != nil && op.SkipNaN && o.Restart == nil)
	if o.Carry != nil {
		p.carriedLanes, p.carriedParts = o.Carry.parts.Len(), o.Carry.count
	}
	return layouts
}

// finishPlan comes when the steps and the lanes are known.
func (p *plan) finishPlan(policy loop.Policy) {
	p.traversal = p.pickTraversal()
	if p.guessesInVectors() {
		p.op.Stored = elem.Float64
	}
	p.isPlain = p.marked && (!p.op.HasAssembly(p.traversal == across) || p.restartsIntegerRows())
	p.isApart = p.traversal == across && p.takesLanesApart()
	for slot := range initial {
		p.isDirect[slot] = p.has[slot] && p.liesAsWanted(slot)
	}
	p.nonTemporal = policy.IsNonTemporal() && p.writesWholeLines()
	p.pickTiles()
	p.pickThreads(policy)
}

// pickLanes takes the lanes out of nest, which is in storage order. They are
// its innermost loop, unless that would leave tiles of only a few elements.
func (p *plan) pickLanes(nest layout.Nest) {
	p.outer = nest.Extract(nest.Roomiest(p.steps.Len), &p.lanes)
}

// guessesInVectors reports whether a lone lane's chunks gain more than it costs to stage them as float64.
func (p *plan) guessesInVectors() bool {
	return p.op.Guessing != nil && p.lanes.Len == 1 && !p.marked && lanes.RepaysGuessing(min(p.length, guessedTile), p.op.Guessing.WarmUp(&p.op))
}

func (p *plan) isCostly() bool { return p.op.Cost() >= costlyOp }

// restartsIntegerRows reports whether a step is one instruction, which plain Go takes sooner than the tile is turned.
func (p *plan) restartsIntegerRows() bool {
	isRow := p.steps.Len >= shortLane && p.steps.Stride[src] == 1 && p.steps.Stride[dst] == 1 && p.steps.Stride[restart] == 1
	return isRow && p.op.Stored == elem.Int64 && !p.op.ReadsSkip && !p.has[skip] && !p.reverse && !p.exclusive
}

func (p *plan) takesLanesApart() bool {
	isRows := func(slot int) bool {
		return p.steps.Stride[slot] == 1 && p.lanes.Stride[slot] == p.lanes.Stride[dst] && p.kinds[slot] == p.op.Stored && !p.hasBands[slot]
	}
	return p.op.TakesLanesApart() && !p.marked && !p.has[skip] && !p.keepsGaps && p.lanes.Len >= fewLanes && p.steps.Len >= shortLane && isRows(src) && isRows(dst)
}

// hasStepsInner reports whether an operand's steps are closer together than its lanes.
func (p *plan) hasStepsInner(slot int) bool {
	return p.lanes.Len == 1 || p.steps.Len > 1 && p.steps.Stride[slot] < p.lanes.Stride[slot]
}

func (p *plan) pickTraversal() traversal {
	output := dst
	if p.op.Reduces {
		output = src
	}
	few, costly := p.lanes.Len < fewLanes, p.isCostly()
	// The order of a tree is that of its kernel along a lane, and a costly operation needs full vectors.
	needsPrefix := few && p.op.Split() == lanes.AtFixedPlaces && (costly || !p.op.Reduces)
	isLongAndCostly := costly && p.steps.Len >= longCostlyLane && p.hasStepsInner(src) && !isa.IsNEON()
	repaysTurning := costly && p.lanes.Len > 1 // though it leaves a vector part empty
	switch {
	case p.op.OnlyAcross && few && !repaysTurning && (p.lanes.Stride[src] != 1 || p.lanes.Stride[output] != 1):
		return serial
	case p.op.OnlyAcross:
		return across
	case !p.marked && (needsPrefix || isLongAndCostly):
		return along
	case costly && !few:
		return across
	case !p.hasStepsInner(src) || !p.hasStepsInner(output):
		if few && (p.lanes.Stride[src] != 1 || p.lanes.Stride[output] != 1) {
			return serial
		}
		return across
	case p.liesEndToEnd():
		return endToEnd
	case p.turnsShortLanes():
		return across
	case p.steps.Len < shortLane || few && (p.marked || p.steps.Stride[src] != 1):
		return serial
	case p.marked && (!isa.IsX86() || p.restartsIntegerRows()): // without a vector transpose, turning the tile costs more than it gains
		return serial
	case p.marked:
		return across
	}
	return along
}

// turnsShortLanes reports whether a reduction of many short rows repays a vector transpose of each tile.
func (p *plan) turnsShortLanes() bool {
	areShortRows := p.steps.Len < shortLane && p.steps.Stride[src] == 1 && p.lanes.Len >= narrowestShare && p.lanes.Stride[src] > 1
	keepsUpInScalars := p.op.Parts == 1 && !p.op.Picks() && p.op.Stored.Size() == 8 && p.steps.Len > 2 // a step is one instruction
	return p.op.Reduces && isa.IsX86() && areShortRows && !keepsUpInScalars
}

func (p *plan) liesEndToEnd() bool {
	n := p.steps.Len
	isPacked := func(slot int) bool { return p.steps.Stride[slot] == 1 && p.lanes.Stride[slot] == n }
	hasOwnState := p.has[initial] || p.has[carried]
	return n >= 2 && n <= lanes.ShortSteps && p.lanes.Len >= narrowestShare && isPacked(src) && isPacked(dst) &&
		!p.op.Reduces && !p.marked && !p.has[restart] && !p.inPlace && !hasOwnState && !p.keepsGaps
}

// wanted returns the kind that the kernel takes an operand in.
func (p *plan) wanted(slot int) elem.Kind {
	switch {
	case slot <= dst:
		return p.op.Stored
	case slot == index || slot == result && p.op.Reduces && p.op.Indexed:
		return elem.Int64
	case slot == skip && p.fillsSkips, slot == restart && p.endsTilesAtRestarts, p.isPlain && (slot == skip || slot == restart):
		return elem.Bit
	}
	return p.op.Running
}

// liesAsWanted reports whether the kernel can use an operand where it lies.
func (p *plan) liesAsWanted(slot int) bool {
	switch {
	case p.kinds[slot] != p.wanted(slot) || p.hasBands[slot] || slot == dst && p.keepsGaps:
		return false
	case slot == restart && p.endsTilesAtRestarts:
		return true
	case p.traversal == across:
		return p.lanes.Stride[slot] == 1 || p.isApart && (slot == src || slot == dst)
	case p.traversal == along:
		return p.steps.Stride[slot] == 1
	}
	return true
}

// repeatsRow reports whether a further input is the same at every step, so that one row of it serves a tile.
func (p *plan) repeatsRow(slot int) bool {
	return slot < src && p.traversal == across && p.steps.Stride[slot] == 0
}

// writesWholeLines reports whether the kernel's vectors fill long runs of whole
// cache lines. A lone ordered lane and a costly operation leave memory time to spare.
func (p *plan) writesWholeLines() bool {
	const longRun = 256
	switch {
	case !p.isDirect[dst] || p.isCostly() || p.length == 0:
		return false
	case p.traversal == across:
		return p.lanes.Len >= longRun && p.op.Stored.Bytes(p.steps.Stride[dst])%mem.CacheLine == 0
	case p.traversal == along:
		return p.steps.Len >= longRun && (p.lanes.Len > 1 || p.op.Split() != lanes.Nowhere)
	}
	return p.traversal == endToEnd
}

// scansRows reports whether a scan goes down rows where they lie, at the pace of their storage.
func (p *plan) scansRows() bool {
	return p.traversal == across && !p.op.Reduces && !p.isCostly() && p.lanes.Stride[src] == 1
}

func (p *plan) scansRowsInMemory() bool { return p.scansRows() && p.isInMemory() }

func (p *plan) isInMemory() bool {
	return !parallel.FitsCaches(int64(p.op.Stored.Bytes(p.outer.Len() * p.lanes.Len * p.length)))
}
