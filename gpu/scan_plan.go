package gpu

import (
	"github.com/cumulus/cumulus/internal/cuda/kernels"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// A scanPlan cuts a scan into tiles; scan_tile.cuh describes them.
type scanPlan struct {
	lanes  layout.Nest
	steps  layout.Loop
	period int // the length of the rows that have been joined into lanes, or 0

	across                    bool // whether neighbouring threads take neighbouring lanes
	tileLanes, runs, runSteps int
	groups, tiles             int
}

// sideBySideBytes is the width of a tile whose lanes are long and lie side by
// side: what a card's memory gives at a time. More would be more to look back at.
const sideBySideBytes = 64

func (s *scanning) plan(code *kernels.Kernel) scanPlan {
	var layouts [scanOperands]*layout.Layout
	for i := range s.operands {
		layouts[i] = &s.operands[i].Layout
	}
	p := scanPlan{steps: layout.Loop{Len: 1}, runSteps: code.RunSteps}
	p.lanes = layout.NestOf(nil, s.shape(), 1<<s.Axis, layouts[:]...).InStorageOrder(scanDst).Merged()
	if len(s.shape()) > 0 {
		p.steps = layout.LoopOf(s.shape(), s.Axis, layouts[:]...)
	}
	elementBytes := s.operands[scanDst].Kind.Size()
	p.cut(code.Threads, elementBytes)
	if p.gainsFromJoining() && !s.Has(op.From|op.Resume) && (s.isPaired || s.operands[scanIndex].Address == 0) && p.join() {
		p.cut(code.Threads, elementBytes)
	}
	return p
}

// cut shapes the tiles, for blocks of so many threads and elements of so many bytes.
func (p *scanPlan) cut(threads, elementBytes int) {
	p.across = p.liesAcross(scanSrc) || p.liesAcross(scanDst)
	sideBySide := 1
	if p.across {
		sideBySide = min(sideBySideBytes/elementBytes, powerOfTwoFor(p.neighbours().Len))
	}
	p.runs = min(threads/sideBySide, powerOfTwoFor(ceilDiv(p.steps.Len, p.runSteps)))
	p.tileLanes = threads / p.runs
	p.groups, p.tiles = ceilDiv(p.lanes.Len(), p.tileLanes), max(1, ceilDiv(p.steps.Len, p.tileSteps()))
}

func (p *scanPlan) tileSteps() int { return p.runs * p.runSteps }

// gainsFromJoining reports whether rows leave an eighth of the threads idle, start
// in the middle of a run, or are too short for neighbouring threads to share.
func (p *scanPlan) gainsFromJoining() bool {
	n := p.steps.Len
	return len(p.lanes) > 0 && (8*n < 7*p.tiles*p.tileSteps() || n%p.runSteps != 0 || p.runs == 1)
}

// join makes one lane of the rows that follow one another in every operand, and reports whether any do.
func (p *scanPlan) join() bool {
	joined := layout.Nest{*p.neighbours(), p.steps}.Merged()
	if len(joined) > 1 {
		return false
	}
	p.lanes, p.steps, p.period = p.lanes[:len(p.lanes)-1], joined[0], p.steps.Len
	return true
}

// startsRows reports whether every stretch of so many steps begins afresh.
func (p *scanPlan) startsRows(steps int) bool {
	return p.steps.Len <= steps || p.period > 0 && steps%p.period == 0
}

// looksBack reports whether blocks wait for one another.
func (p *scanPlan) looksBack() bool { return !p.startsRows(p.tileSteps()) }

// neighbours returns the innermost loop over lanes, of which there is one.
func (p *scanPlan) neighbours() *layout.Loop { return &p.lanes[len(p.lanes)-1] }

// liesAcross reports whether an operand's lanes are closer together than its steps.
func (p *scanPlan) liesAcross(operand int) bool {
	return len(p.lanes) > 0 && (p.steps.Len == 1 || p.neighbours().Stride[operand] < p.steps.Stride[operand])
}

// isPacked reports whether each lane of an array starts, in the order of travel,
// with an aligned pack. The kernel sees for itself whether it ends in part of one.
func (p *scanPlan) isPacked(operand int, v view, reverse bool) bool {
	return v.isPackedAlong(operand, p.steps, p.lanes) && (!reverse || p.steps.Len%packWidth(v.Kind) == 0)
}
