package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/lag"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/marks"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/op"
)

// Lag pairs each element with the one n steps earlier, by a kernel of the two or, if that is nil, by taking the earlier.
func Lag[D array.Dense[T], T any, O op.AnyOption](pkg string, d *op.Scan, pair *kernel.Map, dst *D, a any, axis, n int, opts []O) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	s := readSeries[D](&c, d, a, axis, elem.Int(int64(n)), opts)
	d.CheckLag(&c, &s.ScanCall)
	if s.Has(op.Restart) && s.Has(op.Resume) {
		array.CheckRoom(&c, s.src.Shape, elem.Int64)
	}
	dst = array.OutputTo(&s.dst, &c, dst, s.src.Shape)
	if c.Err == nil {
		lagging{s, &c, pair}.run(d)
	}
	return dst, c.Err
}

// LagMask is Lag for a mask.
func LagMask[M array.Dense[uint64], O op.AnyOption](pkg string, d *op.Scan, dst, m *M, axis, n int, opts []O) (*M, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	return throughNumbers(&c, d, dst, m, axis, elem.Int(int64(n)), opts, func(s *scanning) { lagging{s, &c, nil}.run(d) })
}

// A lagged is a lag.Array, which the collector frees.
type lagged struct{ array.View }

func (lagged) Retain()          {}
func (lagged) Release()         {}
func (lagged) IsOnDevice() bool { return false }

// lagging is the lag.Backend.
type lagging struct {
	s     *scanning
	check *layout.Check
	pair  *kernel.Map
}

func (l lagging) run(d *op.Scan) {
	s := l.s
	elementwise.Detach(&s.src, &s.dst)
	call := lag.Call[lagged]{Backend: l, ScanCall: &s.ScanCall, Shape: s.src.Shape, Dst: lagged{s.dst}, Src: lagged{s.src}}
	if n := s.Distance(); s.src.Len() > 0 && s.src.IsFlat() && s.dst.IsFlat() && max(n, -n) <= int64(s.Steps(s.src.Shape)/2) {
		call.PairOwn = l.pairAsRows
	}
	if s.from != nil {
		elementwise.Detach(s.from, &s.dst)
		call.From = &lagged{*s.from}
	}
	if !s.Has(op.Resume) {
		call.Run(nil)
		return
	}
	past, _ := s.Carry().State().(*lag.History[lagged])
	next, _ := call.Run(past)
	d.Advance(s.src.Kind, s.src.Shape, &s.ScanCall, next)
}

func (l lagging) Slice(a lagged, start, end int) lagged {
	return lagged{a.With(l.check.Slice(a.Layout, l.s.Axis, start, end))}
}

func (lagging) Keep(a lagged) lagged { return lagged{elementwise.Clone(&a.View)} }

func (l lagging) Pair(dst, a, earlier lagged) {
	if l.pair == nil {
		elementwise.Copy(&dst.View, &earlier.View)
	} else {
		elementwise.Map(*l.pair, &dst.View, &a.View, &earlier.View)
	}
}

// pairAsRows takes flat arrays each as one row, other lanes' ends included, which is faster than many short ones.
func (l lagging) pairAsRows(first, earlier int) {
	s, step := l.s, 1
	if len(s.src.Shape) > 0 {
		step = layout.Len(s.src.Shape[s.Axis+1:])
	}
	row := layout.RowMajor([]int{s.src.Len() - max(first, earlier)*step})
	l.Pair(lagged{s.dst.With(row, first*step)}, lagged{s.src.With(row, first*step)}, lagged{s.src.With(row, earlier*step)})
}

func (l lagging) FillBlank(dst lagged) { elementwise.Fill(&dst.View, l.s.Blank(l.s.src.Kind)) }

// Ages gives, where no later piece needs the numbers, only a mask of those that are at most start.
func (l lagging) Ages(before *lagged, start int64) lagged {
	if !l.s.Has(op.Resume) {
		return lagged{marks.Trailing(l.s.restart, l.s.src.Shape, l.s.course(), start)}
	}
	ages, from := array.New(elem.Int64, l.s.src.Shape), array.Scalar(elem.Int64, elem.Int(start))
	if before != nil {
		from = before.View
	}
	elementwise.Fill(&ages, elem.Int(1))
	o := sweep.Operands{Dst: &ages, Restart: l.s.restart, From: &from}
	o.Src[0] = &ages
	sweep.Scan(lanes.CumSum.For(elem.Int64, false), l.s.course(), &o, 0)
	return lagged{ages}
}

func (l lagging) BlankYoung(dst, ages lagged, n int64) {
	young := ages.View
	if young.Kind != elem.Bit {
		limit := array.Scalar(elem.Int64, elem.Int(n))
		young = array.New(elem.Bit, ages.Shape)
		elementwise.Map(logic.AgainstScalar[elem.LessEqual].For(elem.Int64), &young, &ages.View, &limit)
	}
	blank := array.Scalar(dst.Kind, l.s.Blank(l.s.src.Kind))
	elementwise.Map(logic.Where(dst.Kind), &dst.View, &young, &blank, &dst.View)
}
