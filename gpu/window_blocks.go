package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// blocks are those of windows of varying length; window_blocks.cuh describes the fields.
type blocks struct {
	stretches, stretchLength  int
	parts, partBits, runs     int
	isShared                  bool
	boundaries, marks, starts uint64
}

// The sizes of that file's types, in bytes and in steps, and the room of window_times.cuh's Searcher.
const (
	boundaryBytes, blockMarksBytes, startBytes = 32, 8, 2
	markedSteps, searchedSteps                 = 16, 2048
)

func (b *blocks) params() params {
	p := newParams()
	p.ints(b.stretches, b.stretchLength, b.parts, b.partBits, b.runs)
	p.flags(b.isShared)
	p.words(b.boundaries, b.marks, b.starts)
	return p
}

// A marking is the launches that find blocks. They have one lane for all that restart alike.
type marking struct {
	rolling
	blocks    blocks
	found     uint64
	lanesEach int
}

// findBlocks queues those, for stretches of a given length. It checks the Times, and returns the first
// position that a later piece may need, and a bound on how far before its own a window starts.
func (r *rolling) findBlocks(stretchLength int) (b blocks, oldest, farthest int) {
	r.findCuts()
	m := marking{rolling: *r}
	m.lanes = r.lanesWithCuts()
	m.plan(stretchLength)
	if r.Has(op.Times) {
		oldest, farthest = m.markByTimes()
		return m.blocks, oldest, farthest
	}
	m.boundStretches()
	m.stride(kernel{"window_blocks", "mark_centered"}, m.params(), 0, m.lanes*m.blocks.runs)
	oldest, farthest = r.reachByCount()
	return m.blocks, oldest, farthest
}

func (m *marking) plan(stretchLength int) {
	b := &m.blocks
	b.stretches, b.stretchLength = 2*ceilDiv(m.positions, stretchLength), stretchLength
	b.runs, b.isShared = ceilDiv(m.positions, markedSteps), m.lanes == 1
	b.boundaries, b.marks = m.scratch(m.lanes*(b.stretches+1)*boundaryBytes), m.scratch(m.lanes*b.runs*blockMarksBytes)
}

func (m *marking) params() params {
	p := m.blocks.params()
	p.words(m.found)
	p.ints(m.lanesEach)
	return p
}

func (m *marking) boundStretches() {
	m.stride(kernel{"window_blocks", "bound_stretches"}, m.params(), 0, m.lanes*(m.blocks.stretches+1))
}

func (m *marking) markByTimes() (oldest, farthest int) {
	k, found := kernel{"window_blocks", "mark_by_times"}, m.temporary(elem.Int64, []int{2})
	m.fill(found, scalar(elem.Int64, elem.Int(math.MaxInt64)))
	m.found, m.lanesEach = found.Address, 1
	b := &m.blocks
	b.partBits = log2(searchedSteps / b.stretchLength)
	b.parts = ceilDiv(b.stretches, 1<<b.partBits)
	b.starts = m.scratch(2 * ceilDiv(m.lanes*(b.runs+b.parts), 2) * markedSteps * startBytes)
	if b.parts == 1 {
		m.lanesEach = max(1, m.lookUp(k).Threads/b.runs)
	}
	m.boundStretches()
	m.startWindows(k, m.params(), 0, ceilDiv(m.lanes, m.lanesEach)*b.parts)
	var least [2]int64
	m.read(mem.Cast[byte](least[:]), found.Address)
	if m.Err == nil && least[0] == 0 {
		m.descriptor.TimesDecrease(&m.Check)
	}
	return int(least[0] - 1), int(math.MaxInt64 - least[1])
}
