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
	nodes, cores, bounds        uint64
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
		r.findCores(&s, parts, 2*s.coreBlocks+1)
	}
	r.startTiles(r.slider("slide_"), &s, steps)
}

// slideWithinSegments queues centered windows that Restart cuts, as windows that look only back along a padded copy.
func (r *rolling) slideWithinSegments() {
	padded, arrays := *r, newParams()
	padded.positions, padded.Ahead = 2*r.positions, 0
	padded.series[seriesX] = padded.newWords(r.lanes)
	if r.second.Address != 0 {
		padded.series[seriesY] = padded.newWords(r.lanes)
	}
	padded.cuts, padded.results = padded.clearCuts(r.cuts.pitch == 0), padded.newWords(r.lanes).Address
	arrays.words(padded.series[seriesX].Address, padded.series[seriesY].Address)
	arrays.cuts(padded.cuts)
	r.startWindows(kernel{"window", "pad_segments"}, arrays, 0, stridingBlocks(r.lanes*padded.positions))
	padded.slide()
	r.pick("pick_centered", padded.results)
}

// pick queues a kernel that gives each output one of the results.
func (r *rolling) pick(name string, results uint64) {
	p := newParams()
	p.words(results)
	r.startWindows(kernel{"window", name}, p, 0, stridingBlocks(r.operands[scanDst].Len()))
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
	s.words, s.hasMarks = elem.Int64, r.Has(op.Skip|op.SkipNaN|op.Restart|op.Resume)
	if !r.isCopied() {
		s.words = r.operands[scanSrc].Kind
	}
}

// findCores gives s, for each block of outputs, the summary of the whole runs that all its windows have.
// Those are at most so many nodes, which are the heads and tails of the blocks of parts.
func (r *rolling) findCores(s *sliding, parts sliding, longest int) {
	build := r.slider("build_")
	bytes := r.lookUp(build).StateBytes
	parts.nodes = r.scratch(r.lanes * 2 * parts.blocks * bytes)
	r.startTiles(r.slider("slide_"), &parts, parts.blocks*parts.blockRuns*parts.runSteps)

	nodes := *r
	nodes.series[seriesX], nodes.positions = view{Kind: elem.Int64, Address: parts.nodes}, 2*parts.blocks
	top := nodes.buildTree(build, min(longest, nodes.positions))
	s.cores = r.scratch(r.lanes * s.blocks * bytes)
	nodes.startWindows(r.slider("cores_"), s.params(0), top, stridingBlocks(r.lanes*s.blocks))
}

func (r *rolling) startTiles(k kernel, s *sliding, steps int) {
	tiles := ceilDiv(steps, s.usedRuns*s.runSteps)
	r.startWindows(k, s.params(ceilDiv(r.lanes, s.tileLanes)), 0, tiles*ceilDiv(r.lanes, s.tileLanes))
}

func (s *sliding) params(groups int) params {
	p := newParams()
	p.ints(s.length, s.lead, log2(s.tileLanes), groups, s.usedRuns, s.blockRuns, s.ragged, s.tailRuns, s.coreBlocks, s.blocks)
	p.ints(slices.Index(windowKinds, s.words))
	p.flags(s.hasMarks)
	p.words(s.nodes, s.cores, s.bounds)
	return p
}
