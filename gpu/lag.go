package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/lag"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// Lag returns the element n positions earlier, as [scan.Lag] does.
func Lag[T mat.Element](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return lagTo(&op.Lag, "", dst, a, axis, n, opts)
}

// LagMask is [Lag] for a mask, and takes no [From].
func LagMask(dst, m *Mask, axis, n int, opts ...scan.Option) (*Mask, error) {
	return lagTo(&op.LagMask, "", dst, m, axis, n, opts)
}

// Diff returns a - Lag(a), and a blank wherever [Lag] gives one. Integers wrap.
func Diff[T mat.Element](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return lagTo(&op.Diff, "sub", dst, a, axis, n, opts)
}

// PctChange returns (a - Lag(a)) / Lag(a), computed in float64, and a blank wherever [Lag] gives one.
func PctChange[T mat.Float](dst, a *Dense[T], axis, n int, opts ...scan.Option) (*Dense[T], error) {
	return lagTo(&op.PctChange, "relative_change", dst, a, axis, n, opts)
}

func lagTo[D any, P pointer[D]](d *op.Scan, pair string, dst, a P, axis, n int, opts []scan.Option) (P, error) {
	c := begin(d.Name)
	s := c.configureCall(d, c.source(a), axis, op.ScanCall{Parameter: elem.Int(int64(n))}, opts)
	d.CheckLag(&c.Check, &s.ScanCall)
	dst, s.operands[scanDst] = output(c, dst, s.shape())
	switch l := (lagging{c, s, pair, s.Blank(dst.kind())}); {
	case c.Err != nil:
	case dst.kind() != elem.Bit:
		l.run(l)
	case s.Has(op.Resume):
		l.run(markLagging{l})
	default:
		l.lagMarks()
	}
	return finish(c, dst)
}

// A lagged is a lag.Array. It has storage and a device if it outlives its call.
type lagged struct {
	term
	storage *storage
	device  *Device
}

func laggedOf(v view) lagged { return lagged{term: term{view: v}} }

func (a lagged) Retain()        { a.storage.retain() }
func (a lagged) Release()       { a.storage.release() }
func (lagged) IsOnDevice() bool { return true }

type lagBackend interface {
	lag.Backend[lagged]
	// ready comes when the inputs are out of the result's way.
	ready(call *lag.Call[lagged])
}

// lagging is the lag.Backend for numbers.
type lagging struct {
	c     *call
	s     *scanning
	pair  string // the kernel of arith.cu, if the result is not the earlier element itself
	blank elem.Number
}

func (l lagging) run(b lagBackend) {
	c, s, out := l.c, l.s, l.s.operands[scanDst]
	call := lag.Call[lagged]{Backend: b, ScanCall: &s.ScanCall, Shape: s.shape()}
	call.Dst.view, call.Src.view = out, c.detach(s.operands[scanSrc], out)
	if s.Has(op.From) {
		call.From = &lagged{term: s.initial}
		if from := s.operands[scanFrom]; from.Address != 0 {
			call.From.view = c.detach(from, out)
		}
	}
	var past *lag.History[lagged]
	if s.Has(op.Resume) {
		past, _ = s.Carry().State().(*lag.History[lagged])
	}
	if past != nil && !past.SharesOwner(func(a lagged) bool { return a.device == c.device }) {
		c.Fail(ErrDevice, "the Carry is on another Device than the other operands (%v)", c.device)
		return
	}
	b.ready(&call)
	if s.Has(op.Restart) {
		restarts := l.restarts()
		call.Restart = &restarts
	}
	if next, dropped := call.Run(past); c.Err == nil && s.Has(op.Resume) {
		s.advance(next)
		for _, a := range dropped {
			a.Release()
		}
	}
}

// restarts have the rank and the steps of the result, but lanes may share them.
func (l lagging) restarts() lagged {
	restarts := laggedOf(l.s.operands[scanRestart])
	restarts.Layout = restarts.StretchedAlong(l.s.shape(), l.s.Axis)
	return restarts
}

func (lagging) ready(call *lag.Call[lagged]) {
	call.IsFlat = call.Dst.IsContiguous() && call.Src.IsContiguous()
}

func (lagging) Row(a lagged, first, count int) lagged {
	a.view = a.with(layout.RowMajor([]int{count}), first)
	return a
}

func (l lagging) Slice(a lagged, start, end int) lagged {
	a.view = a.with(l.c.Slice(a.Layout, l.s.Axis, start, end))
	return a
}

func (l lagging) Keep(a lagged) lagged {
	if a.Address != 0 {
		a.view, a.storage = l.c.duplicate(a.view)
		a.Retain()
	}
	a.device = l.c.device
	return a
}

func (l lagging) Pair(dst, a, earlier lagged) {
	switch isScalar := earlier.Address == 0; {
	case l.pair == "" && isScalar:
		l.c.fill(dst.view, earlier.term)
	case l.pair == "":
		l.c.copy(dst.view, earlier.view)
	case isScalar:
		l.c.apply(kernel{"arith", l.pair}.of(dst.Kind), dst.view, a.term, earlier.widened())
	case dst.IsContiguous() && a.IsContiguous() && earlier.IsContiguous() && earlier.Len() == dst.Len():
		l.c.applyToRow(kernel{"arith", l.pair + "_row"}.of(dst.Kind), dst.view, a.view, earlier.view)
	default:
		l.c.apply(kernel{"arith", l.pair}.of(dst.Kind), dst.view, a.term, earlier.term)
	}
}

func (l lagging) FillBlank(dst lagged) { l.c.fill(dst.view, scalar(dst.Kind, l.blank)) }

func (l lagging) BlankMarked(dst, young lagged) {
	l.c.apply(kernel{"move", "fill_marked"}.moving(dst.Kind), dst.view, young.term, scalar(dst.Kind, l.blank))
}

func (l lagging) Ages(part lagged, restarts, before *lagged, start int64) lagged {
	ages := l.c.temporary(elem.Int64, part.Shape)
	l.c.fill(ages, scalar(elem.Int64, elem.Int(1)))
	s := plainScan(ages, ages, l.s.Axis, l.s.Options&(op.Reverse|op.Restart)|op.From)
	if s.initial = scalar(elem.Int64, elem.Int(start)); restarts != nil {
		s.operands[scanRestart] = restarts.view
	}
	if before != nil {
		s.operands[scanFrom] = before.view
	}
	l.c.scan(cumSum, s)
	return laggedOf(ages)
}

func (l lagging) AtMost(ages lagged, n int64) lagged {
	marks := l.c.temporary(elem.Bit, ages.Shape)
	l.c.compare(comparisons[elem.LessEqual], marks, ages.term, scalar(elem.Int64, elem.Int(n)))
	return laggedOf(marks)
}
