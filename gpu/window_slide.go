package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
)

// mostSideBySide leaves each lane of a tile 8 runs, the fewest that its threads move in turns.
const mostSideBySide = 8

// A sliding is the plan for windows of one length; slide_tile.cuh describes its fields.
type sliding struct {
	runSteps, length, lead      int
	tileLanes                   int
	usedRuns, blockRuns, ragged int
	tailRuns, coreBlocks        int
	blocks                      int
	words                       elem.Kind
	hasMarks                    bool
	nodes, cores, unfinished    uint64
}

// planBlocks cuts so many lanes of so many outputs into tiles. The window of output 0 ends at
// position lead. A tile has at least sideBySide lanes, if there are that many.
func planBlocks(code *kernels.Kernel, lanes, steps, lead int, length int64, sideBySide int) sliding {
	runs := min(code.Threads/powerOfTwoFor(min(lanes, sideBySide)), powerOfTwoFor(ceilDiv(steps, code.RunSteps)+1))
	s := sliding{runSteps: code.RunSteps, lead: lead, tileLanes: code.Threads / runs, usedRuns: runs, blockRuns: 1}
	// Windows that all reach back past the start may as well fill the tile.
	if longest := max(1, steps+lead); length >= int64(longest) {
		length = int64(max(longest, runs*s.runSteps))
	}
	s.length = int(length)
	if s.length < s.runSteps {
		return s
	}
	whole, room := s.length/s.runSteps, runs
	s.ragged = s.length % s.runSteps
	if s.ragged > 0 {
		room-- // the last block's ragged end is in the next run
	}
	s.blockRuns, s.usedRuns = whole, room/whole*whole
	// A quarter of a tile left idle costs about what the pass for cores does.
	if isWasteful := 4*s.usedRuns < 3*room && s.usedRuns*s.runSteps < steps; isWasteful {
		s.blockRuns = room / ceilDiv(room, whole)
		s.usedRuns = room / s.blockRuns * s.blockRuns
		s.coreBlocks, s.tailRuns = whole/s.blockRuns-1, whole%s.blockRuns
	}
	s.blocks = ceilDiv(steps, s.blockRuns*s.runSteps)
	return s
}

func (s *sliding) hasCores() bool { return s.coreBlocks > 0 || s.tailRuns > 0 }

func (r *rolling) slider(job string) kernel { return kernel{"slide", job + r.kernelName()} }

// slide queues the windows by van Herk's method, whose work does not grow with their length.
func (r *rolling) slide() {
	steps := r.positions - r.inherited
	s := planBlocks(r.lookUp(r.slider("slide_")), r.lanes, steps, r.lead(), r.Length, r.sideBySide())
	r.readyToRead(&s)
	if s.hasCores() {
		// The nodes start with the block that has position 0.
		parts, blockSteps := s, s.blockRuns*s.runSteps
		earlier := ceilDiv(max(0, s.lead), blockSteps)
		parts.lead, parts.blocks = s.lead-earlier*blockSteps, earlier+s.blocks
		nodes, top := r.sumUpParts(parts, 2*s.coreBlocks+1)
		s.cores = r.scratch(r.lanes * s.blocks * r.lookUp(r.slider("build_")).StateBytes)
		nodes.stride(r.slider("cores_"), s.params(0), top, r.lanes*s.blocks)
	}
	r.startTiles(r.slider("slide_"), &s, steps)
}

// sideBySide returns how many lanes a tile needs to use whole sectors.
func (r *rolling) sideBySide() int {
	if !r.across {
		return 1
	}
	return min(2*sectorBytes/r.operands[scanDst].Kind.Size(), mostSideBySide)
}

// readyToRead readies s for the copy or, if there is none, for the inputs.
func (r *rolling) readyToRead(s *sliding) {
	s.words, s.hasMarks = elem.Int64, r.Has(op.Skip|op.SkipNaN|op.Restart) || r.isCopied()
	if !r.isCopied() {
		s.words = r.operands[scanSrc].Kind
	}
}

// sumUpParts returns a series of the summaries of the heads and tails of some blocks,
// with a tree for ranges of at most so many of them, and its highest level.
func (r *rolling) sumUpParts(parts sliding, longest int) (nodes rolling, top int) {
	build := r.slider("build_")
	parts.nodes = r.scratch(r.lanes * 2 * parts.blocks * r.lookUp(build).StateBytes)
	r.startTiles(r.slider("slide_"), &parts, parts.blocks*parts.blockRuns*parts.runSteps)

	nodes = *r
	nodes.series[seriesX], nodes.positions = view{Kind: elem.Int64, Address: parts.nodes}, 2*parts.blocks
	// The levels have a quarter as many nodes, a sixteenth, and so on.
	nodes.tree = r.scratch(r.lanes * (nodes.positions / 3) * r.lookUp(build).StateBytes)
	top = log2(min(longest, nodes.positions)) / 2
	for level := 1; level <= top; level++ {
		nodes.launch(build, level, r.lanes*(nodes.positions>>(2*level)))
	}
	return nodes, top
}

func (r *rolling) startTiles(k kernel, s *sliding, steps int) {
	r.startWindows(k, s.params(ceilDiv(r.lanes, s.tileLanes)), 0, s.tiles(r.lanes, steps))
}

func (s *sliding) tiles(lanes, steps int) int {
	return ceilDiv(steps, s.usedRuns*s.runSteps) * ceilDiv(lanes, s.tileLanes)
}

func (s *sliding) params(groups int) params {
	p := newParams()
	p.ints(s.length, s.lead, log2(s.tileLanes), groups, s.usedRuns, s.blockRuns, s.ragged, s.tailRuns, s.coreBlocks, s.blocks)
	p.ints(slices.Index(windowKinds, s.words))
	p.flags(s.hasMarks)
	p.words(s.nodes, s.cores, s.unfinished)
	return p
}
