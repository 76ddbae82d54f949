package sweep

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// widestTile keeps the states of a tile's lanes in the first-level cache.
	widestTile = 2048
	// fewestSteps spreads the load and store of a state over several rows,
	// without more of them than a cache set holds.
	fewestSteps = 4
	// conflictStride is a multiple of elements that puts rows into few cache
	// sets. A few times that, the processor also prefetches each row on its own.
	conflictStride = 128
	// mostPacked is the number of steps that short runs are packed into.
	mostPacked = 2 * tile.Staged
	// guessedTile is long enough for a lone lane to be cut into chunks, and stays in the second cache.
	guessedTile = 32 * tile.Staged

	// A kernel adds the steps of a strip, or of a run along a lane, on their own
	// and then to the state. A leaf has at most leafSubtotals of those, which
	// keeps the error of any sum of like terms below 128 ulp.
	leafSubtotals = 128
	// longestLeaf repays the setting up of a leaf, and is as long as a kernel's own subtotals allow.
	longestLeaf = 1 << 15
	// costlyLeaf is that for the kernels along a lane that have no subtotals.
	costlyLeaf = 1 << 12
	// longestStrip is the most steps of a lone lane that go into one subtotal.
	longestStrip = 64
)

// costlyStrip is the number of lanes whose chains a costly operation overlaps.
var costlyStrip = [isa.Levels]int{isa.Go: 16, isa.AVX2: 16, isa.AVX512: 32}

func (p *plan) pickTiles() {
	capacity, isCrosswise := tile.Direct, false
	for slot := range initial {
		if p.has[slot] && (slot == skip && p.fillsSkips || !p.isDirect[slot] && !p.repeatsRow(slot)) {
			stepStride := p.steps.Stride[slot]
			capacity, isCrosswise = tile.Staged, isCrosswise || stepStride > 0 && stepStride < p.lanes.Stride[slot]
		}
	}
	switch {
	case p.op.Guessing != nil && p.lanes.Len == 1 && !p.marked:
		p.laneTile, p.stepTile = 1, max(capacity, guessedTile)
	case p.traversal == across && isCrosswise && p.isCostly():
		// Its own work hides nothing of the memory's, so the runs must be long.
		p.laneTile = min(p.lanes.Len, layout.RoundUp(layout.CeilDiv(capacity, p.steps.Len), costlyStrip[isa.Active]))
		p.stepTile = 4 * capacity / p.laneTile
	case p.isApart || p.traversal == across && isCrosswise && p.op.OnlyAcross:
		// Few lanes, which are then long enough for the processor to fetch ahead.
		const together, elements, longRow = 8, 8 * tile.Staged, tile.Staged / 2
		p.laneTile = min(p.lanes.Len, max(together, (elements/p.steps.Len)&^(together-1)))
		if p.isApart && p.steps.Len >= longRow && !p.isCostly() && p.isInMemory() {
			p.laneTile = min(p.laneTile, fewLanes) // a second vector of lanes would only add streams
		}
		p.stepTile = elements / p.laneTile
	case p.traversal == across && p.turnsShortLanes():
		p.laneTile, p.stepTile = min(p.lanes.Len, min(widestTile/2/p.op.Parts, 2*capacity/p.steps.Len)&^(narrowestShare-1)), p.steps.Len
	case p.traversal == across && isCrosswise:
		p.laneTile = min(p.lanes.Len, max(tile.SquareSide, capacity/p.steps.Len))
		p.stepTile = max(tile.SquareSide, capacity/p.laneTile)
	case p.traversal == across:
		parts := p.op.Parts
		if !p.op.Reduces {
			parts = min(parts, p.steps.Len) // a lone step keeps no state
		}
		p.laneTile = min(p.lanes.Len, max(narrowestShare, widestTile/parts))
		if capacity == tile.Staged {
			capacity *= elem.Float64.Size() / p.op.Stored.Size()
			if !p.has[skip] || !p.has[restart] { // those two would fill the first-level cache
				capacity *= 2 // each tile loads and stores the states
			}
		}
		p.stepTile = max(fewestSteps, capacity/p.laneTile)
	case p.traversal == endToEnd && capacity == tile.Direct:
		// Its kernel reads no states, and each tile's first and last lanes are slow.
		p.laneTile, p.stepTile = min(p.lanes.Len, capacity/p.steps.Len), p.steps.Len
	default:
		if capacity == tile.Staged {
			capacity *= 4 // each of its rows has fixed costs
		}
		together := min(p.lanes.Len, fewLanes)
		p.stepTile = min(p.steps.Len, (capacity/together)&^63)
		p.laneTile = min(p.lanes.Len, widestTile, max(together, (capacity/p.stepTile)&^(fewLanes-1)))
	}
	p.stripSteps = p.pickStripSteps()
	p.leafSteps = p.pickLeafSteps()
}

// isPairwise reports whether a reduction rounds, and so is added up in a fixed tree.
func (p *plan) isPairwise() bool { return p.op.Reduces && p.op.Split() == lanes.AtFixedPlaces }

// pickStripSteps returns how many steps a strip of lanes takes before the next strip's turn.
func (p *plan) pickStripSteps() int {
	stride := p.steps.Stride[src]
	if p.lanes.Len >= shortLane && p.scansRowsInMemory() {
		// Memory keeps up with rows that share a page only if they are read in
		// order, and rows that start in one cache set evict each other.
		row := p.op.Stored.Bytes(stride)
		switch conflict := row%(page/2) == 0; {
		case row < page || conflict && p.op.Indexed:
			return 1
		case conflict:
			return 2
		}
	}
	switch {
	case p.lanes.Len == 1 && p.isPairwise():
		return longestStrip
	case p.marked && p.lanes.Len == 3:
		return shortLane // they are strips of two and one, whose long steps then overlap
	case p.lanes.Len == 1, p.isApart, p.traversal == across && p.lanes.Len <= fewLanes && isa.IsX86() && !p.op.Reduces: // one strip
		return p.stepTile
	case p.traversal != across || p.lanes.Len < narrowestShare || p.turnsShortLanes():
		return shortLane // short enough for the processor to overlap its strips
	case p.op.Reduces || p.op.Indexed && p.nonTemporal || stride < 4*conflictStride && stride%conflictStride != 0:
		return 2 * fewestSteps
	}
	return fewestSteps
}

func (p *plan) pickLeafSteps() int {
	if !p.isPairwise() {
		return math.MaxInt
	}
	perCall := min(p.stepTile, p.steps.Len)
	if runs := p.packedRuns(0, p.length); runs > 1 {
		perCall = runs * p.steps.Len
	} else if p.traversal != along {
		return leafSubtotals * min(perCall, p.stripSteps)
	}
	longest := longestLeaf
	if p.isCostly() {
		longest = costlyLeaf
	}
	if perCall >= longest {
		return longest
	}
	// A call may end in a few steps on their own, and so adds twice.
	return perCall * min(leafSubtotals/2, longest/perCall)
}

// packedRuns returns how many whole runs of steps, from step "from" on, are best
// packed together. Only a lone lane has nothing else to fill its tiles with.
func (p *plan) packedRuns(from, to int) int {
	if len(p.more) == 0 || p.lanes.Len > 1 || p.steps.Len >= tile.LongRow || p.traversal == across || from%p.steps.Len != 0 {
		return 0
	}
	around := p.more[len(p.more)-1].Len
	return min(mostPacked, to-from, (around-from/p.steps.Len%around)*p.steps.Len) / p.steps.Len
}
