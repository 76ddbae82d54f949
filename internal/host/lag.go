package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/lag"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/marks"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/parallel"
)

// Lag pairs each element with the one n steps earlier, by a kernel of the two or, if that is nil, by taking the earlier.
func Lag[D array.Dense[T], T any, O op.AnyOption](pkg string, d *op.Scan, pair *kernel.Map, dst *D, a any, axis, n int, opts []O) (*D, error) {
	s, c := beginSeries(pkg, d, elem.Int(int64(n)))
	defer s.end()
	readSeries[D](s, d, a, axis, opts)
	return lagTo(c, d, pair, dst, &s.scanning)
}

// LagMask is Lag for a mask.
func LagMask[M array.Dense[uint64], O op.AnyOption](pkg string, d *op.Scan, dst, m *M, axis, n int, opts []O) (*M, error) {
	s, c := beginSeries(pkg, d, elem.Int(int64(n)))
	defer s.end()
	readMarks(s, d, m, axis, opts)
	return lagTo(c, d, nil, dst, &s.scanning)
}

func lagTo[D array.Dense[T], T any](c *layout.Check, d *op.Scan, pair *kernel.Map, dst *D, s *scanning) (*D, error) {
	d.CheckLag(c, &s.ScanCall)
	if s.Has(op.Restart) && s.Has(op.Resume) {
		array.CheckRoom(c, s.src.Shape, elem.Int64)
	}
	dst = array.OutputTo(&s.dst, c, dst, s.src.Shape)
	if c.Err == nil {
		lagging{s, c, pair}.run(d)
	}
	return dst, c.Err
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
	if l.isSmallAndPlain() {
		l.runSmall()
		return
	}
	call := lag.Call[lagged]{Backend: l, ScanCall: &s.ScanCall, Shape: s.src.Shape, Dst: lagged{s.dst}, Src: lagged{s.src}}
	call.IsFlat = s.src.IsFlat() && s.dst.IsFlat()
	if s.restart != nil {
		elementwise.Detach(s.restart, &s.dst)
		call.Restart = &lagged{s.restart.With(s.restart.StretchedAlong(s.src.Shape, s.Axis), 0)}
	}
	if s.dst.Kind == elem.Bit {
		call.Backend = markLagging{l}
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

// isSmallAndPlain reports whether the call is one run of a kernel, on one thread, and some blanks.
func (l lagging) isSmallAndPlain() bool {
	s, n := l.s, l.s.Distance()
	return s.Options&^op.Blank == 0 && n > 0 && n <= int64(s.Steps(s.src.Shape)/2) && s.src.Len() > 0 && s.src.IsFlat() && s.dst.IsFlat() &&
		s.dst.Kind != elem.Bit && (l.pair == nil || l.pair.Out == s.dst.Kind) && parallel.Workers(3*int64(s.dst.Kind.Size())*int64(s.dst.Len())) == 1
}

// runSmall spares such a call its views, which would take as long as several thousand elements.
func (l lagging) runSmall() {
	s, k := l.s, l.s.dst.Kind
	n, step := s.dst.Len(), layout.StepLen(s.dst.Shape, s.Axis)
	blanks, table := int(s.Distance())*step, s.Steps(s.dst.Shape)*step
	if out := s.dst.Data[k.Bytes(blanks):k.Bytes(n)]; l.pair == nil {
		copy(out, s.src.Data)
	} else {
		l.pair.Run(out, s.src.Data[k.Bytes(blanks):], s.src.Data, nil, n-blanks)
	}
	blank := array.Scalar(k, s.Blank(k))
	move.Rect(k, kernel.Plane{Data: s.dst.Data, Row: table, Col: 1}, kernel.Plane{Data: blank.Data}, n/table, blanks)
}

func (l lagging) Slice(a lagged, start, end int) lagged {
	return lagged{a.With(l.check.Slice(a.Layout, l.s.Axis, start, end))}
}

func (lagging) Row(a lagged, first, count int) lagged {
	return lagged{a.With(layout.RowMajor([]int{count}), first)}
}

func (lagging) Keep(a lagged) lagged { return lagged{elementwise.Clone(&a.View)} }

func (l lagging) Pair(dst, a, earlier lagged) {
	if l.pair == nil {
		elementwise.Copy(&dst.View, &earlier.View)
	} else {
		elementwise.Map(*l.pair, &dst.View, &a.View, &earlier.View)
	}
}

func (l lagging) FillBlank(dst lagged) { elementwise.Fill(&dst.View, l.s.Blank(l.s.src.Kind)) }

func (l lagging) BlankMarked(dst, young lagged) {
	if !marks.FillSteps(&dst.View, &young.View, l.s.Axis, l.s.Blank(dst.Kind)) {
		blank := array.Scalar(dst.Kind, l.s.Blank(dst.Kind))
		elementwise.Map(logic.Where(dst.Kind), &dst.View, &young.View, &blank, &dst.View)
	}
}

func (l lagging) Young(restarts lagged, n int64) lagged {
	return lagged{marks.Trailing(&restarts.View, restarts.Shape, l.s.course(), n)}
}

func (l lagging) Ages(part lagged, restarts, before *lagged, start int64) lagged {
	ages, from := array.New(elem.Int64, part.Shape), array.Scalar(elem.Int64, elem.Int(start))
	if before != nil {
		from = before.View
	}
	elementwise.Fill(&ages, elem.Int(1))
	o := sweep.Operands{Dst: &ages, From: &from}
	if o.Src[0] = &ages; restarts != nil {
		o.Restart = &restarts.View
	}
	sweep.Scan(lanes.CumSum.For(elem.Int64, false), l.s.course(), &o, 0)
	return lagged{ages}
}

func (lagging) AtMost(ages lagged, n int64) lagged {
	limit, young := array.Scalar(elem.Int64, elem.Int(n)), array.New(elem.Bit, ages.Shape)
	elementwise.Map(logic.AgainstScalar[elem.LessEqual].For(elem.Int64), &young, &ages.View, &limit)
	return lagged{young}
}

// markLagging is the lag.Backend for a mask, whose slices share words.
type markLagging struct{ lagging }

func (markLagging) Pair(dst, _, earlier lagged) { elementwise.PutBits(&dst.View, &earlier.View) }

func (l markLagging) FillBlank(dst lagged) {
	blank := array.Scalar(elem.Bit, l.s.Blank(elem.Bit))
	elementwise.PutBits(&dst.View, &blank)
}

func (l markLagging) BlankMarked(dst, young lagged) {
	rule := logic.AndNot.For(elem.Bit)
	if l.s.Blank(elem.Bit).Int64() != 0 {
		rule = logic.Or.For(elem.Bit)
	}
	if dst.Len() == l.s.dst.Len() {
		elementwise.Map(rule, &dst.View, &dst.View, &young.View)
		return
	}
	part := array.New(elem.Bit, dst.Shape)
	elementwise.Map(rule, &part, &dst.View, &young.View)
	elementwise.PutBits(&dst.View, &part)
}
