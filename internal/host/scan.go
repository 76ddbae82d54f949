package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/marks"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// A scanning is a call of a scan, as its arguments are read.
type scanning struct {
	op.ScanCall
	src, dst            array.View
	skip, restart, from *array.View
	room                *argumentRoom // for those three

	// What only the operations on series have.
	second *array.View
	params *lanes.Params
}

// An argumentRoom spares a small call its allocations. It is not part of a scanning, which every call has to clear.
type argumentRoom struct{ skip, restart, from array.View }

var argumentRooms mem.Pool[argumentRoom]

// Scan runs a scan with one result. Tree, if not nil, is f's form under Reassociate.
func Scan[D array.Dense[T], T any, O op.AnyOption](pkg string, d *op.Scan, f, tree *lanes.Family, dst *D, a any, axis int, opts []O) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	var s scanning
	array.InputTo[D](&s.src, &c, "a", a)
	configure[D](&c, d, &s, axis, opts)
	dst = array.OutputTo(&s.dst, &c, dst, s.src.Shape)
	if c.Err == nil {
		s.run(d, f, tree, nil)
	}
	return dst, c.Err
}

// IndexedScan runs a scan whose second result is a position.
func IndexedScan[D array.Dense[T], L array.Dense[int64], T any, O op.AnyOption](pkg string, d *op.Scan, f *lanes.Family, dst *D, index *L, a any, axis int, opts []O) (*D, *L, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	var s scanning
	array.InputTo[D](&s.src, &c, "a", a)
	configure[D](&c, d, &s, axis, opts)
	array.CheckOutput(&c, "index", index, s.src.Shape)
	dst = array.OutputTo(&s.dst, &c, dst, s.src.Shape)
	var positions array.View
	index = array.OutputTo(&positions, &c, index, s.src.Shape)
	if c.Err == nil && s.dst.Overlaps(&positions) {
		d.OutputsOverlap(&c)
	}
	if c.Err != nil {
		return nil, nil, c.Err
	}
	s.run(d, f, nil, &positions)
	return dst, index, nil
}

// CumCount runs the scan that counts the marks of m.
func CumCount[L array.Dense[int64], M array.Dense[uint64], O op.AnyOption](pkg string, d *op.Scan, dst *L, m *M, axis int, opts []O) (*L, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	s := scanning{src: array.Operand(&c, "m", m)}
	configure[L](&c, d, &s, axis, opts)
	dst = array.OutputTo(&s.dst, &c, dst, s.src.Shape)
	switch {
	case c.Err != nil:
		return nil, c.Err
	case !s.Has(op.WithArguments) && marks.HasFewMarks(&s.dst):
		marks.CumCountFew(&s.dst, &s.src, s.course())
	case !s.Has(op.WithArguments) && marks.HasLongRows(&s.dst, s.Axis):
		marks.CumCount(s.dst, s.src, s.course())
	case !s.Has(op.WithArguments) && marks.HasWideColumns(&s.dst, s.course()):
		marks.CumCountDown(s.dst, s.src, s.course())
	default:
		s.run(d, &lanes.CumSum, nil, nil)
	}
	return dst, nil
}

// configure checks the axis and the options, and reads their arrays. The result's type is D.
func configure[D array.Dense[T], T any, O op.AnyOption](c *layout.Check, d *op.Scan, s *scanning, axis int, opts []O) {
	op.AddOptions(c, &s.ScanCall, opts)
	d.Check(c, s.src.Kind, s.src.Shape, axis, &s.ScanCall)
	if s.Has(op.WithArguments) {
		readArguments[D](c, d, s)
	}
}

func readArguments[D array.Dense[T], T any](c *layout.Check, d *op.Scan, s *scanning) {
	if s.Has(op.Resume) && c.Err == nil {
		s.checkCarry(c, d)
	}
	if !s.Has(op.Skip | op.Restart | op.From) {
		return
	}
	s.room = argumentRooms.Get()
	s.skip = optionArray[D](&s.room.skip, c, s, op.Skip, "Skip's mask")
	s.restart = optionArray[D](&s.room.restart, c, s, op.Restart, "Restart's mask")
	s.from = optionArray[D](&s.room.from, c, s, op.From, "From's value")
}

// optionArray returns an option's argument as it broadcasts to the input, in v, which is zero. It returns nil if there is none.
func optionArray[D array.Dense[T], T any](v *array.View, c *layout.Check, s *scanning, which op.Options, name string) *array.View {
	if !s.Has(which) || c.Err != nil {
		return nil
	}
	switch value := s.Argument(which).(type) {
	case elem.Number:
		*v = array.Scalar(elem.KindOf[T](), value)
	case *array.Array[uint64]:
		*v = array.Operand(c, name, value)
	default:
		array.InputTo[D](v, c, name, value)
	}
	v.Layout = s.Place(c, which, v.Layout, s.src.Shape)
	return v
}

func (s *scanning) course() sweep.Course {
	return sweep.Course{Axis: s.Axis, Reverse: s.Has(op.Reverse), Exclusive: s.Has(op.Exclusive), KeepGaps: s.Has(op.KeepGaps)}
}

// run is the last use of s.
func (s *scanning) run(d *op.Scan, f, tree *lanes.Family, index *array.View) {
	if tree != nil && (!s.Has(op.Reassociate) || s.Has(op.Restart) || !sweep.GainsFromTree(s.dst.Kind, s.Axis, s.src.Shape)) {
		tree = nil
	}
	done := false
	if tree == nil && !s.Has(op.WithArguments&^op.From|op.KeepGaps) {
		kernels := f.For(s.dst.Kind, s.Has(op.SkipNaN))
		done = sweep.ScanIfSmall(&kernels, s.course(), &s.src, &s.dst, index, s.from)
	}
	if !done {
		s.sweep(d, f, tree, index)
	}
	s.releaseRoom()
}

func (s *scanning) releaseRoom() {
	if s.room != nil {
		*s.room = argumentRoom{}
		argumentRooms.Put(s.room)
	}
}

// sweep runs tree if that is not nil. A Carry has f's state all the same.
func (s *scanning) sweep(d *op.Scan, f, tree *lanes.Family, index *array.View) {
	o := sweep.Operands{Dst: &s.dst, Index: index, Skip: s.skip, Restart: s.restart, From: s.from}
	o.Src[0], o.Src[1] = &s.src, s.second
	var carry *sweep.Carry // apart from o, which would follow it to the heap, and s with that
	position := int64(0)
	if s.Has(op.Resume) {
		position, carry = s.Carry().Steps(), s.carried(s.kernels(f))
		o.Carry = carry
	}
	if tree != nil {
		f = tree
	}
	sweep.Scan(s.kernels(f), s.course(), &o, position)
	if carry != nil {
		d.Advance(s.src.Kind, s.src.Shape, &s.ScanCall, (*carriedState)(carry))
	}
}

func (s *scanning) kernels(f *lanes.Family) lanes.Op {
	kernels := f.For(s.dst.Kind, s.Has(op.SkipNaN))
	kernels.Params = s.params
	return kernels
}

// carriedState is the op.State of a Carry on the host.
type carriedState sweep.Carry

func (*carriedState) IsOnDevice() bool  { return false }
func (s *carriedState) Clone() op.State { return (*carriedState)((*sweep.Carry)(s).Clone()) }

func (s *scanning) checkCarry(c *layout.Check, d *op.Scan) {
	if state := s.Carry().State(); state != nil && state.IsOnDevice() {
		c.Fail(errs.ErrArgument, "the Carry belongs to a series on a device")
	}
	if s.src.Len() == 0 { // an input without elements may have any number of lanes
		array.CheckRoom(c, layout.WithLength(s.src.Shape, s.Axis, d.Parts), elem.Float64)
	}
}

// carried returns the state that the last piece left, or room for the first one's.
func (s *scanning) carried(kernels lanes.Op) *sweep.Carry {
	if state, ok := s.Carry().State().(*carriedState); ok {
		return (*sweep.Carry)(state)
	}
	return sweep.NewCarry(kernels, layout.WithLength(s.src.Shape, s.Axis, 1))
}
