package gpu

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A rolling is one call on windows; window_series.cuh describes its fields.
type rolling struct {
	*call
	*scanning
	op.Extent
	statistic     op.Statistic
	second, times view

	last                                 *carriedSeries
	past, series                         [seriesArrays]view // lanes by positions; those that the call lacks have no address
	lanes, positions, inherited, indexed int
	across                               bool
	cuts                                 cuts
	tree                                 uint64
}

// The arrays of a series.
const (
	seriesX = iota
	seriesY
	seriesMarks
	seriesTimes
	seriesArrays
)

func roll[T mat.Element](d *op.Window, dst *Dense[T], a, b resident, axis, n int, q float64, opts []scan.Option) (*Dense[T], error) {
	c := begin(d.Name)
	r, src := &rolling{call: c, statistic: d.Statistic}, c.source(a)
	if d.Statistic.IsPaired() {
		r.second = c.operand("b", b)
		if shape := c.Broadcast(src.Shape, r.second.Shape); c.Err == nil {
			src.Layout = src.Stretched(shape)
		}
	}
	r.scanning = c.configureCall(&d.Scan, src, axis, op.ScanCall{Parameter: elem.Int(int64(n)), Fraction: q}, opts)
	r.Extent, r.times = d.Extent(&c.Check, src.Shape, &r.ScanCall), c.optionArray(r.scanning, op.Times)
	r.inherit()
	dst, r.operands[scanDst] = output(c, dst, src.Shape)
	switch {
	case c.Err != nil:
	case src.Len() > 0:
		r.run()
	case r.Has(op.Resume):
		r.bequeath(r.last)
	}
	return finish(c, dst)
}

func (r *rolling) run() {
	r.measure()
	if r.canBeFed() && r.feed() {
		return
	}
	if r.Has(op.Resume) && r.isShortPiece() {
		r.runCopied()
		return
	}
	out := r.operands[scanDst]
	r.operands[scanSrc], r.second, r.times = r.detach(r.operands[scanSrc], out), r.detach(r.second, out), r.detach(r.times, out)
	if r.Has(op.Resume) {
		r.runLongPiece()
		return
	}
	r.joinRows()
	r.rollWindows(r.surveyOperands())
}

// A survey is what is known of the windows before any is written.
type survey struct {
	oldest   int // the first position that a later piece may need
	farthest int // that a window starts before its own position
	plan     reaching
}

// varies reports whether the windows are for window_reach.cu.
func (r *rolling) varies() bool {
	return r.statistic != op.Quantile && (r.Has(op.Times) || r.Ahead > 0 && r.Has(op.Restart))
}

// surveyOperands is survey where there is no copy.
func (r *rolling) surveyOperands() survey {
	r.turnMasks(r.scanning, r.operands[scanSkip:scanFrom])
	return r.survey()
}

// survey also checks the Times.
func (r *rolling) survey() (s survey) {
	switch {
	case r.varies():
		// Fewer lanes lie side by side than for one length, since each pays for the carries of its tiles.
		const mostLanes = 4
		tiles, stretchLength := r.planStretches(r.lookUp(r.reacher("reach_")), min(r.sideBySide(), mostLanes))
		s.plan.tiles = tiles
		s.plan.blocks, s.oldest, s.farthest = r.findBlocks(stretchLength)
	case r.Has(op.Times):
		_, stretchLength := r.planStretches(r.lookUp(selector), 1)
		_, s.oldest, s.farthest = r.findBlocks(stretchLength)
	default:
		s.oldest, s.farthest = r.reachByCount()
	}
	return s
}

func (r *rolling) rollWindows(s survey) {
	switch {
	case r.Err != nil:
	case r.statistic == op.Quantile:
		r.findQuantiles(s.farthest)
	case r.varies():
		r.reach(s.plan, s.farthest)
	default:
		r.slide()
	}
}

// reachByCount returns the first position that a later piece may need, and the farthest that a window starts before its own, without Times.
func (r *rolling) reachByCount() (oldest, farthest int) {
	return int(max(0, int64(r.positions)-r.Length)), int(min(r.Length-r.Ahead, int64(r.positions)))
}

// lead returns the position at which the window of output 0 ends. A kernel of quantiles takes Exclusive into account itself.
func (r *rolling) lead() int {
	if r.Has(op.Exclusive) && r.statistic != op.Quantile {
		return r.inherited - 1
	}
	return r.inherited + r.ahead()
}

// ahead returns how far a window ends after its own position, as far as that matters within a lane.
func (r *rolling) ahead() int { return int(min(r.Ahead, int64(r.positions))) }

func (r *rolling) isCopied() bool { return r.series[seriesX].Address != 0 }

func (r *rolling) kernelName() string {
	name := [...]string{
		op.Total: "sum", op.Largest: "best", op.Smallest: "best", op.Average: "mean", op.Variance: "spread", op.Deviation: "spread",
		op.Covariance: "pair", op.Correlation: "pair",
	}[r.statistic]
	switch {
	case r.operands[scanDst].Kind.IsInt():
		return "int_" + name
	case r.isNarrowMean():
		return "sum"
	}
	return name
}

func (r *rolling) isNarrowMean() bool {
	return r.statistic == op.Average && r.operands[scanDst].Kind != elem.Float64
}

func (r *rolling) positionsOf(v view, start, end int) view {
	return v.with(r.Slice(v.Layout, 1, start, end))
}

// measure finds the size and the order of the series, which is the piece behind what is inherited.
func (r *rolling) measure() {
	src, steps := r.operands[scanSrc], r.Steps(r.shape())
	r.inherited = r.last.positions
	r.lanes, r.positions = src.Len()/steps, r.inherited+steps
	r.across = r.lanes > 1 && src.StrideAlong(r.scanning.Axis, len(src.Shape)) != 1
}

// windowKinds are in the order of window_series.cuh's Kind.
var windowKinds = []elem.Kind{elem.Float64, elem.Float32, elem.Float16, elem.BFloat16, elem.Int32, elem.Int64, elem.Bit}

// launch queues a kernel that has work for so many threads.
func (r *rolling) launch(k kernel, level, threads int) { r.stride(k, newParams(), level, threads) }

// stride is launch for one whose parameter begins with the fields p.
func (r *rolling) stride(k kernel, p params, level, threads int) {
	r.startWindows(k, p, level, r.stridingBlocks(k, threads))
}

// startWindows queues k, whose parameter has the fields p and then r's.
func (r *rolling) startWindows(k kernel, p params, level, blocks int) {
	if r.Err != nil || blocks == 0 {
		return
	}
	dst := r.operands[scanDst]
	lanes := r.addPorts(&p)
	for _, v := range r.series {
		p.words(v.Address)
	}
	p.cuts(r.cuts)
	p.ints(r.lanes, r.positions, r.inherited, r.indexed)
	p.flags(r.across)
	p.words(uint64(r.Length), uint64(r.Ahead), math.Float64bits(float64(r.MinCount)))
	p.flags(r.Has(op.Reverse), r.Has(op.Exclusive), r.Has(op.SkipNaN), r.Has(op.KeepGaps))
	p.words(uint64(r.statistic.OfNoIntegers(dst.Kind)))
	p.flags(r.statistic == op.Smallest || r.statistic == op.Deviation || r.statistic == op.Correlation || r.isNarrowMean())
	p.words(math.Float64bits(r.LostDegrees()), math.Float64bits(r.Fraction), r.tree, uint64(level))
	p.nest(lanes, windowOperands)
	r.start(k, blocks, p)
}

const windowOperands = 5

// addPorts adds those and the kinds, and returns the loops over the lanes.
func (r *rolling) addPorts(p *params) layout.Nest {
	shape, axis := r.shape(), r.scanning.Axis
	ports := [windowOperands]view{r.operands[scanDst], r.operands[scanSrc], r.second, r.operands[scanSkip], r.operands[scanRestart]}
	first, direction := r.course()
	var layouts [windowOperands]*layout.Layout
	for i := range ports {
		layouts[i] = &ports[i].Layout
		p.port(ports[i], ports[i].StrideAlong(axis, max(1, len(shape))), first, direction)
	}
	p.port(r.times, r.times.StrideAlong(0, 1), first, direction)
	p.ints(slices.Index(windowKinds, r.operands[scanSrc].Kind), slices.Index(windowKinds, r.operands[scanDst].Kind))
	return layout.NestOf(nil, shape, 1<<axis, layouts[:]...).Merged()
}
