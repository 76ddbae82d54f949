package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/scanopt"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// Skip is [scan.Skip] for a mask on the device.
func Skip(m *Mask) scan.Option {
	return scan.Option(scanopt.With(scanopt.Skip, scanopt.Argument{Value: m}))
}

// Restart is [scan.Restart] for a mask on the device.
func Restart(m *Mask) scan.Option {
	return scan.Option(scanopt.With(scanopt.Restart, scanopt.Argument{Value: m}))
}

// From is [scan.From] for an array on the device. [scan.FromScalar] and the
// options without an argument serve both sides.
func From[T mat.Element](initial *Dense[T]) scan.Option {
	return scan.Option(scanopt.With(scanopt.From, scanopt.Argument{Value: initial, Kind: initial.kind()}))
}

// The operands of a scan, in the order of the kernels' ScanOperand. The last
// three are in the order of scanopt's roles.
const (
	scanSrc = iota
	scanDst
	scanIndex
	scanSkip
	scanRestart
	scanFrom
)

// A scanning is the arguments of a scan. An operand that it lacks has no address.
type scanning struct {
	scanopt.Flags
	axis       int
	operands   [layout.MaxOperands]view
	hasInitial bool
	initial    term // FromScalar's
}

func (s *scanning) shape() []int { return s.operands[scanSrc].Shape }

// configure checks the axis and options of a scan of src whose result has kind k.
func (c *call) configure(src view, k elem.Kind, axis int, opts []scan.Option) *scanning {
	s := &scanning{axis: c.LaneAxis(axis, len(src.Shape))}
	var set scanopt.Set
	for _, o := range opts {
		set.Add(&c.Check, scanopt.Option(o), k)
	}
	s.Flags, s.operands[scanSrc] = set.Flags, src
	for role := range scanopt.Roles {
		if set.Arguments[role] == nil || c.Err != nil {
			continue
		}
		switch value := set.Arguments[role].Value.(type) {
		case elem.Number:
			s.hasInitial, s.initial = true, scalar(k, value)
		case resident:
			v := c.operand(role.String()+"'s argument", value)
			s.operands[scanSkip+role] = v.with(role.Place(&c.Check, v.Layout, src.Shape, s.axis), 0)
		default:
			c.Fail(ErrDevice, "the argument of scan.%v is on the host: upload it and use gpu.%[1]v", role)
		}
	}
	return s
}
