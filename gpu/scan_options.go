package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// Skip is [scan.Skip] for a mask on the device.
func Skip(m *Mask) scan.Option {
	return scan.Option(op.With(op.Skip, op.Argument{Value: m}))
}

// Restart is [scan.Restart] for a mask on the device.
func Restart(m *Mask) scan.Option {
	return scan.Option(op.With(op.Restart, op.Argument{Value: m}))
}

// From is [scan.From] for an array on the device. [scan.FromScalar] and the
// options without an argument serve both sides.
func From[T mat.Element](initial *Dense[T]) scan.Option {
	return scan.Option(op.With(op.From, op.Argument{Value: initial, Kind: initial.kind()}))
}

// Times is [scan.Times] for a list on the device.
func Times(t *Dense[int64]) scan.Option {
	return scan.Option(op.With(op.Times, op.Argument{Value: t}))
}

// The operands of a scan, in the order of the kernels' ScanOperand.
const (
	scanSrc = iota
	scanDst
	scanIndex
	scanSkip
	scanRestart
	scanFrom
	scanCarry
	scanOperands

	scanSecond = scanIndex // a second input takes the place of a second output
)

// A scanning is the arguments of a scan. An operand that it lacks has no address.
type scanning struct {
	op.ScanCall
	descriptor *op.Scan
	operands   [scanOperands]view
	initial    term      // FromScalar's
	isPaired   bool      // it has a second input
	parameters [6]uint64 // of the kernel's rule

	// Under Resume, where the last piece left its states, and the steps so far.
	carried  uint64
	position int64
}

// plainScan returns the arguments of a scan whose options have none.
func plainScan(dst, src view, axis int, options op.Options) *scanning {
	return &scanning{ScanCall: op.ScanCall{Options: options, Axis: axis}, operands: [scanOperands]view{scanSrc: src, scanDst: dst}}
}

func (s *scanning) shape() []int { return s.operands[scanSrc].Shape }

func (s *scanning) stepLen() int { return layout.StepLen(s.shape(), s.Axis) }

// course returns the position of the first step, and the direction of the rest.
func (s *scanning) course() (first, direction int) {
	if s.Has(op.Reverse) {
		return s.Steps(s.shape()) - 1, -1
	}
	return 0, 1
}

// configure checks the axis and options of a scan of src.
func (c *call) configure(d *op.Scan, src view, axis int, opts []scan.Option) *scanning {
	return c.configureCall(d, src, axis, op.ScanCall{}, opts)
}

// configureCall is configure for a call that has parameters.
func (c *call) configureCall(d *op.Scan, src view, axis int, parameters op.ScanCall, opts []scan.Option) *scanning {
	s := &scanning{ScanCall: parameters, descriptor: d}
	op.AddOptions(&c.Check, &s.ScanCall, opts)
	d.Check(&c.Check, src.Kind, src.Shape, axis, &s.ScanCall)
	s.operands[scanSrc] = src
	if s.Has(op.Resume) && c.Err == nil {
		c.readCarry(s)
	}
	for i, which := range [...]op.Options{op.Skip, op.Restart, op.From} {
		s.operands[scanSkip+i] = c.optionArray(s, which)
	}
	return s
}

// optionArray returns an option's array as it broadcasts to the input, or the zero view.
func (c *call) optionArray(s *scanning, which op.Options) view {
	if !s.Has(which) || c.Err != nil {
		return view{}
	}
	switch value := s.Argument(which).(type) {
	case elem.Number:
		s.initial = scalar(s.descriptor.ResultKind(s.operands[scanSrc].Kind), value)
	case resident:
		v := c.operand(which.String()+"'s argument", value)
		return v.with(s.Place(&c.Check, which, v.Layout, s.shape()), 0)
	default:
		c.Fail(ErrDevice, "the argument of scan.%v is on the host: upload it and use gpu.%[1]v", which)
	}
	return view{}
}
