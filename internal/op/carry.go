package op

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// A Carry is what scan.Carry is defined as: where a scan of a series in pieces has got to.
type Carry struct {
	series series
	steps  int64
	state  State // nil until the first piece
}

// A State is a back end's running values.
type State interface {
	Clone() State
	IsOnDevice() bool
}

// A series is what all the pieces of a scan have in common.
type series struct {
	scan    *Scan
	kind    elem.Kind
	flags   Options
	axis    int
	numbers [5]elem.Number // the parameters, and the arguments of the options
	shape   []int          // of a piece; a Carry's has length 1 on the axis
}

func (d *Scan) series(k elem.Kind, shape []int, call *ScanCall) series {
	flags := call.Options &^ (WithArguments &^ (Times | MinCount))
	if !elem.Floats.Has(k) {
		flags &^= SkipNaN | Reassociate // they do nothing
	}
	numbers := [...]elem.Number{call.Parameter, elem.Float(call.Fraction), elem.Int(call.Count(MinCount)), elem.Int(call.Count(Limit)), call.Blank(k)}
	return series{d, k, flags, call.Axis, numbers, shape}
}

// Carry returns the argument of the call's Resume.
func (call *ScanCall) Carry() *Carry { return call.Argument(Resume).(*Carry) }

func (carry *Carry) check(c *layout.Check, s series) {
	switch {
	case carry == nil:
		c.Fail(errs.ErrArgument, "Resume's Carry is nil")
	case s.scan.ReachUnder(s.flags).Ahead > 0:
		c.Fail(errs.ErrArgument, "with %v it depends on later pieces, and so cannot Resume", s.flags)
	case carry.state != nil:
		carry.series.checkSame(c, s)
	}
}

func (s *series) checkSame(c *layout.Check, next series) {
	switch {
	case s.scan != next.scan:
		c.Fail(errs.ErrArgument, "the Carry belongs to %s", s.scan.Name)
	case s.kind != next.kind:
		c.Fail(errs.ErrArgument, "the Carry belongs to a series of %v, not %v", s.kind, next.kind)
	case s.flags != next.flags:
		c.Fail(errs.ErrArgument, "the Carry belongs to a scan with %v, not %v", s.flags, next.flags)
	case !slices.EqualFunc(s.numbers[:], next.numbers[:], elem.Number.Same):
		c.Fail(errs.ErrArgument, "the Carry belongs to a scan with another window, quantile, alpha, lag, MinCount, Limit or Blank")
	case s.axis != next.axis:
		c.Fail(errs.ErrArgument, "the Carry belongs to a scan along axis %d, not %d", s.axis, next.axis)
	case !sameBeside(s.shape, next.shape, s.axis):
		c.Fail(errs.ErrArgument, "the Carry belongs to pieces whose steps have shape %v, not %v", s.shape, layout.WithLength(next.shape, s.axis, 1))
	}
}

// State returns the running values, or nil before the first piece.
func (carry *Carry) State() State { return carry.state }

// Steps returns the length of the pieces so far.
func (carry *Carry) Steps() int64 { return carry.steps }

// Advance records that a call, which passed Check with the same arguments, has left the given state.
func (d *Scan) Advance(k elem.Kind, shape []int, call *ScanCall, state State) {
	carry := call.Carry()
	if carry.state == nil {
		carry.series = d.series(k, layout.WithLength(shape, call.Axis, 1), call)
	}
	carry.steps, carry.state = carry.steps+int64(call.Steps(shape)), state
}

// Clone returns a Carry that goes on from the same place, on its own.
func (carry *Carry) Clone() *Carry {
	if carry == nil || carry.state == nil {
		return new(Carry)
	}
	return &Carry{carry.series, carry.steps, carry.state.Clone()}
}
