package gpu

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A grouping is a call on groups that has passed its checks. The keys are a contiguous list.
type grouping struct {
	*scanning
	*op.Grouping
	out, src, skip, keys view
	groups               int
}

func byKey[T mat.Element](d *op.Grouping, dst *Dense[T], a resident, axis int, keys resident, groups int, q float64, opts []scan.Option) (*Dense[T], error) {
	c := begin(d.Name)
	g := grouping{Grouping: d, src: c.source(a), keys: c.operand("keys", keys), groups: groups}
	g.scanning = c.configureCall(&d.Scan, g.src, axis, op.ScanCall{Fraction: q}, opts)
	shape, list := d.Groups(&c.Check, g.src.Shape, g.keys.Layout, groups, &g.ScanCall)
	c.Size(shape, dst.kind())
	c.checkIndices(g.keys, groups)
	dst, g.out = output(c, dst, shape)
	if c.Err != nil || g.out.Len() == 0 {
		return finish(c, dst)
	}
	g.keys, g.skip = c.contiguous(g.keys.with(list, 0)), g.operands[scanSkip]
	g.skip.Layout = g.skip.Stretched(g.src.Shape)
	switch {
	case c.Err != nil:
	case g.src.Len() == 0:
		c.fill(g.out, scalar(g.out.Kind, d.Nothing(g.out.Kind, &g.ScanCall)))
	case d.Statistic == op.Quantile:
		c.quantileByKey(&g)
	default:
		c.foldByKey(&g)
	}
	return finish(c, dst)
}

// rowMajorMarks returns a copy of a mask that may have been left out.
func (c *call) rowMajorMarks(m view) view {
	if m.Address == 0 {
		return view{}
	}
	return c.clone(m)
}

// quantileByKey sorts each lane by its elements, and then stably by their keys.
func (c *call) quantileByKey(g *grouping) {
	src, keyBits := c.detach(c.contiguous(lanesLast(g.src, g.Axis)), g.out), bits.Len(uint(g.groups))+1
	sorted, skip := c.sortLanes(src, false, true), c.rowMajorMarks(lanesLast(g.skip, g.Axis))
	sorted.keys = c.temporary(keyKind(keyBits+1), src.Shape) // with room for a sign
	p := newParams()
	p.anyArray(sorted.keys, g.keys, skip)
	p.words(sorted.positions.Address, uint64(src.Len()))
	p.divisor(g.keys.Len())
	c.each(kernel{"order", "regroup"}, src.Len(), p)
	q := quantiling{src, c.sortKeys(sorted, keyBits), g.groups, 1, g.Has(op.SkipNaN)}
	c.inRowMajor(lanesLast(g.out, g.Axis), func(flat view) { c.quantile(flat, q, 0, g.Fraction) })
}

// groupFanInBits mirrors group.cu.
const groupFanInBits = 4

var groupKernels = map[op.Statistic]string{
	op.Total: "sum", op.Largest: "max", op.Smallest: "min", op.Earliest: "first", op.Latest: "last",
	op.Average: "mean", op.Variance: "spread", op.Deviation: "spread",
}

// findStarts returns where each group starts among sorted keys, and where the last ends.
func (c *call) findStarts(keys view, groups int) view {
	starts := c.temporary(elem.Int64, []int{groups + 1})
	p := params{starts.Address}
	p.anyArray(keys)
	p.ints(keys.Len(), groups+1)
	c.each(kernel{"group", "find_starts"}, groups+1, p)
	return starts
}

// foldByKey sorts the keys alone, builds the tree of group.cu a level at a time, and queries it.
func (c *call) foldByKey(g *grouping) {
	steps, keyBits, wide := g.keys.Len(), bits.Len(uint(g.groups-1)), elem.Float64
	if g.out.Kind.IsInt() {
		wide = elem.Int64
	}
	sorted := sortedLanes{c.clone(g.keys), c.temporary(elem.Int64, g.keys.Shape)}
	c.apply(kernel{"cast", "arange"}.of(elem.Int64), sorted.positions, numbering(g.keys.Shape))
	sorted = c.sortKeys(sorted, keyBits)
	starts := c.findStarts(sorted.keys, g.groups)

	src, skip, lanes := c.detach(c.contiguous(g.src), g.out), c.rowMajorMarks(g.skip), g.src.Len()/steps
	k := kernel{"group", groupKernels[g.Statistic]}.of(wide)
	stateBytes := c.lookUp(k).StateBytes
	nodes := c.scratch(stateBytes * lanes * (steps / (1<<groupFanInBits - 1)))
	rounded := scalar(g.out.Kind, g.Nothing(g.out.Kind, &g.ScanCall))
	c.inRowMajor(g.out, func(flat view) {
		launch := func(level, eachLane int) {
			p := newParams()
			p.anyArray(flat, src, skip, sorted.keys)
			p.words(sorted.positions.Address, starts.Address, nodes)
			p.ints(stateBytes, steps, g.groups, level, lanes*eachLane)
			p.flags(g.Has(op.SkipNaN))
			p.words(rounded.as(wide).value, math.Float64bits(g.LostDegrees()))
			p.flags(g.Statistic == op.Deviation)
			p.divisor(lanes)
			p.divisor(layout.Len(src.Shape[g.Axis+1:]))
			c.each(k, lanes*eachLane, p)
		}
		for level := 1; steps>>(groupFanInBits*level) > 0; level++ {
			launch(level, steps>>(groupFanInBits*level))
		}
		launch(0, g.groups)
	})
}
