package fuse

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
)

// cutAxes is how many leading axes a pass may cut.
const cutAxes = 4

// A grid cuts a pass into blocks. Where that shapes the results, it does not depend on the number of threads.
//
// The blocks of a stripe follow each other along the axis of travel, and hand
// their states on. Stripes have nothing in common.
//
//	 stripe 0   stripe 1
//	┌─────────┬─────────┐
//	│ block 0 │ block 0 │ │
//	├─────────┼─────────┤ │ travel
//	│ block 1 │ block 1 │ ▼
//	└─────────┴─────────┘
type grid struct {
	extent, size [cutAxes]int // of the whole and of a block; 1 on an axis that is not cut
	travel       int          // or graph.None, and then each block is a stripe
}

func (g *grid) count(axis int) int { return layout.CeilDiv(g.extent[axis], g.size[axis]) }

func (g *grid) blocks() int {
	n := 1
	for axis := range cutAxes {
		n *= g.count(axis)
	}
	return n
}

// length returns the number of blocks in a stripe.
func (g *grid) length() int {
	if g.travel == graph.None {
		return 1
	}
	return g.count(g.travel)
}

func (g *grid) stripes() int { return g.blocks() / g.length() }

// locate returns the start and the size of a block.
func (g *grid) locate(stripe, block int) (origin, size [cutAxes]int) {
	for axis := cutAxes - 1; axis >= 0; axis-- {
		i := block
		if n := g.count(axis); axis != g.travel {
			i, stripe = stripe%n, stripe/n
		}
		origin[axis] = i * g.size[axis]
		size[axis] = min(g.size[axis], g.extent[axis]-origin[axis])
	}
	return origin, size
}

// BlockLen is the number of elements in a block: three of float64 fit in a
// second-level cache, and each repays the start of a loop. Only tests change it.
var BlockLen = 1 << 14

const (
	// A block has at least so many steps of a scan or a reduction, whose state is loaded and stored for each.
	fewestSteps = 16
	// It has so many lanes, for the kernels that take several rows along together.
	fewestRows = 8
	// Its rows are at least so long, and a multiple of that, which fills the words of a mask.
	shortestRow = 64
)

// pickGrid decides which axes are cut, and into what sizes.
func (p *pass) pickGrid() {
	p.grid = grid{[cutAxes]int{1, 1, 1, 1}, [cutAxes]int{1, 1, 1, 1}, graph.None}
	for i := range p.steps {
		s := &p.steps[i]
		isEmpty := func(value int) bool { return p.Values[value].Len() <= 0 }
		if isEmpty(s.Out) || slices.ContainsFunc(s.In, isEmpty) || s.IsDeferred {
			return
		}
	}
	var isSequential [cutAxes]bool
	for axis := range cutAxes {
		p.extent[axis], isSequential[axis] = p.tryAxis(axis)
	}
	// Only one axis can be travelled. The first reads memory in order, unless it is short.
	for axis := range cutAxes {
		if isSequential[axis] && (p.travel == graph.None || p.extent[axis] > max(BlockLen, p.extent[p.travel])) {
			p.travel = axis
		}
	}
	for axis := range cutAxes {
		if isSequential[axis] && axis != p.travel || p.extent[axis] == 1 {
			p.leaveWhole(axis)
		}
	}
	p.pickSizes()
	for axis := range cutAxes {
		if p.size[axis] == p.extent[axis] {
			p.leaveWhole(axis)
		}
	}
}

func (p *pass) leaveWhole(axis int) {
	p.extent[axis], p.size[axis] = 1, 1
	if p.travel == axis {
		p.travel = graph.None
	}
	for o := range p.operands {
		o.along[axis] = graph.None
	}
}

func (p *pass) operands(yield func(*operand) bool) {
	for i := range p.steps {
		for _, list := range [...][]operand{p.steps[i].in, p.steps[i].out} {
			for j := range list {
				if !yield(&list[j]) {
					return
				}
			}
		}
	}
}

// tryAxis cuts the operands on an axis, and returns its length, or 1 if a step needs it whole.
func (p *pass) tryAxis(axis int) (extent int, isSequential bool) {
	extent = 1
	for i := range p.steps {
		s := &p.steps[i]
		p.along = resized(p.along, len(s.in))
		role := s.RoleOf(axis, p.along)
		if !role.AllowsBlocks() {
			return 1, false
		}
		n := s.Extent(axis, role)
		if n == 1 {
			// It is the same in each block, which may repeat it but not write it.
			s.roles[axis] = graph.Free
			if slices.ContainsFunc(s.out, func(out operand) bool { return out.isKept }) || !s.takesAsCut(axis) {
				return 1, false
			}
			continue
		}
		for j, along := range p.along {
			if along != graph.None && s.Node.In(j).Shape[along] == n {
				s.in[j].along[axis] = along
			}
		}
		for j := range s.out {
			if role != graph.Folded {
				s.out[j].along[axis] = axis
			} else if s.out[j].lastUse != nil {
				return 1, false
			}
		}
		if extent > 1 && n != extent || !s.takesAsCut(axis) {
			return 1, false
		}
		s.roles[axis], extent, isSequential = role, n, isSequential || role.IsSequential()
	}
	return extent, isSequential
}

// takesAsCut reports whether s wants the results of other steps cut on an axis as those are.
func (s *step) takesAsCut(axis int) bool {
	return !slices.ContainsFunc(s.in, func(in operand) bool { return in.from != nil && in.from.along[axis] != in.along[axis] })
}

// pickSizes fills a block from its innermost axis, which lies together in memory, outward.
func (p *pass) pickSizes() {
	uncutLen := 1
	for o := range p.operands {
		if o.along != uncut {
			uncutLen = max(uncutLen, o.blockLen(p.Values[o.value].Shape, &p.size))
		}
	}
	var least, unit [cutAxes]int
	reserved := 1
	for axis := range cutAxes {
		least[axis], unit[axis] = p.batch(axis)
		reserved *= least[axis]
	}
	room, inner := max(1, p.pickBlockLen()/uncutLen), uncutLen
	for axis := cutAxes - 1; axis >= 0; axis-- {
		reserved /= least[axis]
		n, most := p.extent[axis], max(least[axis], room/reserved)
		if inner < shortestRow && BlockLen >= shortestRow*shortestRow {
			most = max(most, shortestRow/inner)
			if unit[axis] == 1 && most >= shortestRow {
				unit[axis] = shortestRow
			}
		}
		// A block may be half as large again, which spares a small one at the end.
		parts := max(1, (n+most/2)/most)
		p.size[axis] = min(n, layout.RoundUp(layout.CeilDiv(n, parts), unit[axis]))
		room, inner = max(1, room/p.size[axis]), inner*p.size[axis]
	}
}

// pickBlockLen returns BlockLen, or more for a pass that is one formula on contiguous arrays. That keeps
// only tiles in cache, and has the same results in any blocks, so it needs them only for threads and to be cancelled.
func (p *pass) pickBlockLen() int {
	const mostTimes = 4
	if p.ctx.Done() != nil {
		return BlockLen
	}
	shape := p.steps[0].Shape
	isScattered := func(in operand) bool {
		v := &p.whole[in.value]
		return in.from == nil && v.Len() != 1 && runLen(v, shape) != layout.Len(shape)
	}
	for i := range p.steps {
		s := &p.steps[i]
		if s.formulaEnd != len(p.steps) || s.out[0].isKept && s.Kind == elem.Bit || slices.ContainsFunc(s.in, isScattered) {
			return BlockLen
		}
	}
	if workers := p.workersFor(layout.Len(shape)); workers > 1 {
		return max(BlockLen, min(mostTimes*BlockLen, layout.Len(shape)/workers))
	}
	return mostTimes * BlockLen
}

// batch is Batcher.Batch for the whole pass.
func (p *pass) batch(axis int) (least, unit int) {
	least, unit = 1, 1
	if p.extent[axis] == 1 {
		return least, unit
	}
	switch axis {
	case p.travel:
		least = fewestSteps
	case p.travel - 1:
		least = fewestRows
	}
	for i := range p.steps {
		if b, batches := p.steps[i].Operation.(Batcher); batches {
			l, u := b.Batch(p.steps[i].Node, axis)
			least, unit = max(least, l), commonUnit(unit, u)
		}
	}
	return min(least, p.extent[axis]), unit
}

// commonUnit returns the least common multiple of two units or, if that would make blocks much larger, the greater.
func commonUnit(a, b int) int {
	const mostMultiples = 8
	for n := max(a, b); n <= mostMultiples*max(a, b); n += max(a, b) {
		if n%min(a, b) == 0 {
			return n
		}
	}
	return max(a, b)
}
