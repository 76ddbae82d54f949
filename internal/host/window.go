package host

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/rolling"
	"github.com/cumulus/cumulus/internal/op"
)

// A Rolling is an operation on windows. L is the array type of Times.
type Rolling[L array.Dense[int64]] struct {
	Op           *op.Window
	Floats, Ints *window.Family
	Axis, Window int
	Fraction     float64
}

// Roll runs r on a or, if it has two inputs, on a and b.
func Roll[D array.Dense[T], L array.Dense[int64], T any, O op.AnyOption](pkg string, r Rolling[L], dst *D, a, b any, opts []O) (*D, error) {
	s, c := beginSeries(pkg, &r.Op.Scan, elem.Int(int64(r.Window)))
	defer s.end()
	array.InputTo[D](&s.src, c, "a", a)
	if r.Op.Statistic.IsPaired() {
		s.second = &s.secondInput
		array.InputTo[D](s.second, c, "b", b)
		if shape := c.Broadcast(s.src.Shape, s.second.Shape); c.Err == nil {
			s.src.Layout = s.src.Stretched(shape)
		}
	}
	return roll(s, r, dst, opts)
}

// RollCount runs r on the marks of m.
func RollCount[L array.Dense[int64], M array.Dense[uint64], O op.AnyOption](pkg string, r Rolling[L], dst *L, m *M, opts []O) (*L, error) {
	s, c := beginSeries(pkg, &r.Op.Scan, elem.Int(int64(r.Window)))
	defer s.end()
	s.src = array.Operand(c, "m", m)
	return roll(s, r, dst, opts)
}

func roll[D array.Dense[T], L array.Dense[int64], T any, O op.AnyOption](s *seriesCall, r Rolling[L], dst *D, opts []O) (*D, error) {
	c, d, job := &s.check, &r.Op.Scan, &s.job
	s.Fraction = r.Fraction
	configure[D](c, d, &s.scanning, r.Axis, opts)
	job.Family, job.Params, job.Options, job.Axis = r.Floats, &s.ofWindows, s.Options, s.Axis
	job.Dst, job.X, job.Y, job.Skip, job.Restart = &s.dst, &s.src, s.second, s.skip, s.restart
	job.Extent = r.Op.Extent(c, s.src.Shape, &s.ScanCall)
	var lastTime *int64
	if s.Has(op.Resume) && c.Err == nil {
		job.Carry = s.carriedWindows(c)
		lastTime = job.Carry.LastTime
	}
	times := readTimes[L](c, d, &s.scanning, lastTime)
	dst = array.OutputTo(&s.dst, c, dst, s.src.Shape)
	if c.Err != nil {
		return nil, c.Err
	}
	if s.dst.Kind.IsInt() {
		job.Family = r.Ints
	}
	s.setWindowParams(job.Params, r.Op.Statistic, job.Extent)
	job.Times = timesApartFrom(&s.dst, times)
	job.Run()
	if job.Carry != nil {
		if n := len(job.Times); n > 0 {
			last := job.Times[s.positionOf(n-1)]
			job.Carry.LastTime = &last
		}
		d.Advance(s.src.Kind, s.src.Shape, &s.ScanCall, job.Carry)
	}
	return dst, nil
}

// carriedWindows returns the windows that the last piece left, or new ones.
func (s *scanning) carriedWindows(c *layout.Check) *rolling.Carry {
	if carry, found := s.Carry().State().(*rolling.Carry); found {
		return carry
	}
	// An input without elements may have any number of lanes.
	const wordsOfALane = 16
	array.CheckRoom(c, layout.WithLength(s.src.Shape, s.Axis, wordsOfALane), elem.Int64)
	if c.Err != nil {
		return rolling.NewCarry(0)
	}
	return rolling.NewCarry(layout.Len(layout.WithLength(s.src.Shape, s.Axis, 1)))
}

func (s *scanning) setWindowParams(p *window.Params, statistic op.Statistic, e op.Extent) {
	p.MinCount, p.Lost, p.Fraction = float64(e.MinCount), s.LostDegrees(), s.Fraction
	// No lane has 2^40 elements.
	scale := min(bits.Len64(uint64(e.Length)), 40)
	if s.Has(op.Times) {
		scale = 40
	}
	p.Scale = 1 / float64(int64(1)<<scale)
	if !s.Has(op.Times) {
		p.SetLength(e.Length)
	}
	if s.dst.Kind.IsInt() {
		p.Nothing = uint64(statistic.OfNoIntegers(s.dst.Kind))
	}
}
