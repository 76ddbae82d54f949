package op

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The scans.
var (
	CumSum       = Scan{Info: Info{"CumSum", elem.Numbers}, Options: cumulative, FloatOptions: KeepGaps, Reach: wholePast, Parts: 1}
	CumProd      = Scan{Info: Info{"CumProd", elem.Numbers}, Options: cumulative, FloatOptions: KeepGaps, Reach: wholePast, Parts: 1}
	CumMax       = Scan{Info: Info{"CumMax", elem.Numbers}, Options: cumulative, FloatOptions: KeepGaps, Reach: wholePast, Parts: 1}
	CumMin       = Scan{Info: Info{"CumMin", elem.Numbers}, Options: cumulative, FloatOptions: KeepGaps, Reach: wholePast, Parts: 1}
	CumMaxIndex  = Scan{Info: Info{"CumMaxIndex", elem.Numbers}, Options: cumulative, FloatOptions: KeepGaps, Reach: wholePast, Parts: 2, Indexed: true}
	CumMinIndex  = Scan{Info: Info{"CumMinIndex", elem.Numbers}, Options: cumulative, FloatOptions: KeepGaps, Reach: wholePast, Parts: 2, Indexed: true}
	LogCumSumExp = Scan{Info: Info{"LogCumSumExp", elem.Floats}, Options: cumulative, FloatOptions: KeepGaps, Reach: wholePast, Parts: 2}
	CumCount     = Scan{Info: Info{"CumCount", elem.Bits}, Options: cumulative, Reach: wholePast, Parts: 1}
)

const (
	travelling = Reverse | Restart | Reassociate
	running    = travelling | Skip | SkipNaN | Exclusive | Resume
	cumulative = running | From
)

var wholePast = Reach{Back: Unbounded}

// A Scan carries a state along an axis, and has a result of its input's shape.
type Scan struct {
	Info
	Options      Options // those that it takes
	FloatOptions Options // and further for floats
	Reach        Reach
	Parts        int  // the numbers in the state of a lane
	Indexed      bool // the second is a position, which is also a result
}

// Reach is how many positions an output may depend on, before and after its own in the order of travel.
type Reach struct{ Back, Ahead int }

// Unbounded is a Reach to the end of the lane.
const Unbounded = math.MaxInt

// ReachUnder returns d's reach with the given options. Positions count from the
// start of the axis, which in reverse is not known until the end.
func (d *Scan) ReachUnder(o Options) Reach {
	if d.Indexed && o.Has(Reverse) || o.Has(Center) {
		return Reach{d.Reach.Back, Unbounded}
	}
	return d.Reach
}

// ResultKind returns the kind of the result for an input of kind k.
func (*Scan) ResultKind(k elem.Kind) elem.Kind {
	if k == elem.Bit {
		return elem.Int64
	}
	return k
}

// Check checks a call, which has its options, and sets its axis. The layouts of
// the options' arrays are left for Place.
func (d *Scan) Check(c *layout.Check, k elem.Kind, shape []int, axis int, call *ScanCall) {
	d.Info.Check(c, k)
	call.Axis = c.LaneAxis(axis, len(shape))
	if call.Options&^d.Options != 0 {
		d.checkFurtherOptions(c, k, call.Options&^d.Options)
	}
	if call.Has(MinCount | Limit | Blank) {
		call.checkNumbers(c, k)
	}
	if call.Has(From) {
		checkInitial(c, call.arguments[From.first()], d.ResultKind(k))
	}
	if call.Has(Resume) && c.Err == nil {
		call.Carry().check(c, d.series(k, shape, call))
	}
}

func (d *Scan) checkFurtherOptions(c *layout.Check, k elem.Kind, further Options) {
	switch refused := further &^ d.FloatOptions; {
	case refused.Has(SkipNaN):
		c.Fail(errs.ErrArgument, "%s counts positions, and so does not take SkipNaN: use FillForward first", d.Name)
	case refused != 0:
		c.Fail(errs.ErrArgument, "%s does not take %v", d.Name, refused)
	case !elem.Floats.Has(k):
		c.Fail(errs.ErrArgument, "%s takes %v only for floats", d.Name, further)
	}
}

func checkInitial(c *layout.Check, initial *Argument, k elem.Kind) {
	if n, isNumber := initial.Value.(elem.Number); isNumber {
		ScalarOf(c, k, n)
	} else if initial.Kind != k {
		c.Fail(errs.ErrArgument, "From holds %v, but the result holds %v", initial.Kind, k)
	}
}

// OutputsOverlap records that the two outputs of an Indexed scan share storage.
func (*Scan) OutputsOverlap(c *layout.Check) { c.Fail(errs.ErrArgument, "dst and index overlap") }
