package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/rolling"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// A seriesCall is a call of an operation on series. Goroutines may share it, so it
// cannot be on the stack, and to allocate it would take as long as hundreds of elements.
type seriesCall struct {
	scanning
	check layout.Check

	// These are room for what some operations have.
	secondInput array.View
	ofLanes     lanes.Params
	ofWindows   window.Params
	job         rolling.Job
}

var seriesCalls mem.Pool[seriesCall]

// beginSeries returns a call that the caller must end.
func beginSeries(pkg string, d *op.Scan, parameter elem.Number) (*seriesCall, *layout.Check) {
	s := seriesCalls.Get()
	s.check.Package, s.check.Op, s.Parameter = pkg, d.Name, parameter
	return s, &s.check
}

// end is the last use of s, and of all that points into it.
func (s *seriesCall) end() {
	s.releaseRoom()
	*s = seriesCall{}
	seriesCalls.Put(s)
}

// readSeries reads the input and the options of a call whose result has type D.
func readSeries[D array.Dense[T], T any, O op.AnyOption](s *seriesCall, d *op.Scan, a any, axis int, opts []O) {
	array.InputTo[D](&s.src, &s.check, "a", a)
	configure[D](&s.check, d, &s.scanning, axis, opts)
}

// readMarks is readSeries for a mask, whose result is one too.
func readMarks[M array.Dense[uint64], O op.AnyOption](s *seriesCall, d *op.Scan, m *M, axis int, opts []O) {
	s.src = array.Operand(&s.check, "m", m)
	configure[array.Array[int32]](&s.check, d, &s.scanning, axis, opts) // no option of theirs has numbers
}
