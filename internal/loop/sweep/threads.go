package sweep

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/parallel"
)

const (
	// fixedChunk and fixedChunksAbove are part of the order that Reassociate
	// promises. A chunk stays in the second-level cache between its two passes.
	fixedChunk       = 1 << 14
	fixedChunksAbove = 1 << 17
	// narrowestShare keeps threads that share rows out of each other's cache lines.
	narrowestShare = 64
)

// pickThreads decides how many goroutines run, and whether each takes whole
// lanes or chunks of the same ones.
func (p *plan) pickThreads(policy loop.Policy) {
	rectangles := p.outer.Len()
	p.workers = policy.Workers(int64(rectangles) * int64(p.lanes.Len) * int64(p.length) * int64(p.op.Cost()))
	switch {
	case p.op.Reduces:
		p.chunkSteps = p.reductionChunk(rectangles)
	case p.sharesRestarts && !p.has[carried] && p.lacksLanes(rectangles):
		p.chunkSteps, p.takesSegments = layout.CeilDiv(p.length, p.workers*loop.TasksPerWorker), true
	case p.gainsFromGuessing(rectangles):
		p.warmUp, p.chunkSteps = int(p.op.Guessing.WarmUp(&p.op)), layout.CeilDiv(p.length, p.workers)
	default:
		p.chunkSteps = p.scanChunk(rectangles)
	}
	switch {
	case p.chunkSteps == 0 && p.workers > 1:
		p.narrowTiles(rectangles)
	case p.chunkSteps > 0 && p.op.Split() == lanes.Nowhere && p.warmUp == 0 && !p.takesSegments:
		p.workers = 2 // more would only wait for their turn
	}
	p.laneTiles = layout.CeilDiv(p.lanes.Len, p.laneTile)
}

// shares returns how many threads whole lanes can keep busy.
func (p *plan) shares(rectangles int) int { return rectangles * max(1, p.lanes.Len/p.smallestShare()) }

// lacksLanes reports whether threads would be idle unless they took chunks of steps.
func (p *plan) lacksLanes(rectangles int) bool {
	return p.workers > 1 && p.lanes.Len <= p.laneTile && p.shares(rectangles) < p.workers
}

// scanChunk returns how many steps a thread takes at a time, or 0 for whole lanes.
func (p *plan) scanChunk(rectangles int) int {
	split := p.op.Split()
	switch {
	case p.has[restart]:
		return 0
	case split == lanes.AtFixedPlaces:
		if rectangles*p.lanes.Len < fewLanes && p.length > fixedChunksAbove {
			return fixedChunk
		}
		return 0
	case !p.lacksLanes(rectangles), split == lanes.Nowhere && !p.gainsFromSharedWriting(rectangles):
		return 0
	}
	elements := int(parallel.Grain / 64) // stay in cache between the two passes
	return layout.RoundUp(elements/p.lanes.Len+1, 64)
}

// gainsFromSharedWriting reports whether memory would set the pace of one thread
// that worked alone, so that a second pass pays though the first cannot be shared.
func (p *plan) gainsFromSharedWriting(rectangles int) bool {
	return p.shares(rectangles) == 1 && p.scansRowsInMemory() && p.kinds[src].Size() == 8
}

// gainsFromGuessing reports whether each thread should take a chunk from a guess. One wrong lane spoils that, so they must be few.
func (p *plan) gainsFromGuessing(rectangles int) bool {
	const warmUpsInAChunk = 16
	return p.op.Guessing != nil && !p.inPlace && p.lanes.Len <= fewLanes && p.lacksLanes(rectangles) &&
		float64(p.length/p.workers) >= warmUpsInAChunk*p.op.Guessing.WarmUp(&p.op)
}

// reductionChunk is scanChunk for a reduction.
func (p *plan) reductionChunk(rectangles int) int {
	if p.op.Split() == lanes.Nowhere || !p.lacksLanes(rectangles) && !p.hasManyShortRows(rectangles) {
		return 0
	}
	chunk := layout.CeilDiv(p.length, p.workers*loop.TasksPerWorker)
	if p.op.Split() == lanes.Anywhere {
		return layout.RoundUp(chunk, 64)
	}
	if p.length <= p.leafSteps {
		return 0
	}
	leaves := p.leafSteps
	for 2*leaves <= chunk {
		leaves *= 2
	}
	return leaves
}

// hasManyShortRows reports whether threads that shared each row of a reduction would fetch each other's parts of it.
func (p *plan) hasManyShortRows(rectangles int) bool {
	const rowsEach = 4096 // make several leaves
	areShort := p.traversal == across && p.lanes.Stride[src] == 1 && p.lanes.Len <= p.laneTile && p.kinds[src].Bytes(p.lanes.Len) < p.workers*page
	return areShort && rectangles < p.workers && p.length >= p.workers*rowsEach
}

// smallestShare returns the fewest lanes that are worth a thread.
func (p *plan) smallestShare() int {
	// The processor fetches ahead into the next thread's part of a row, and has to give it back.
	size := p.kinds[src].Size()
	if p.kinds[src] == elem.Bit || p.op.Stored == elem.Float64 || p.marked || p.has[skip] { // the kernel's elements then set the pace
		size = p.op.Stored.Size()
	}
	run := int(min(page, parallel.Grain)) / size
	switch {
	case p.scansRowsInMemory():
		return run - run/4
	case p.scansRows():
		return 2 * run
	case p.traversal == across && p.lanes.Stride[src] == 1:
		return narrowestShare
	}
	return fewLanes
}

// narrowTiles gives the workers as many tiles of lanes as each other.
func (p *plan) narrowTiles(rectangles int) {
	tiles, unit := layout.CeilDiv(p.lanes.Len, p.laneTile), p.smallestShare()
	if rectangles*tiles < p.workers*loop.TasksPerWorker && p.lanes.Len >= unit*3/2 {
		tiles = layout.RoundUp(tiles, layout.CeilDiv(p.workers, rectangles))
		p.laneTile = min(p.laneTile, layout.RoundUp(layout.CeilDiv(p.lanes.Len, tiles), min(unit, narrowestShare)))
	}
}
