package op

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations on rolling windows.
var (
	RollingSum      = Window{Scan{Info: Info{"RollingSum", elem.Numbers}, Options: rolling, FloatOptions: gapped, Reach: wholePast}, Total}
	RollingCount    = Window{Scan{Info: Info{"RollingCount", elem.Bits}, Options: rolling, Reach: wholePast}, Total}
	RollingMax      = Window{Scan{Info: Info{"RollingMax", elem.Numbers}, Options: rolling, FloatOptions: gapped, Reach: wholePast}, Largest}
	RollingMin      = Window{Scan{Info: Info{"RollingMin", elem.Numbers}, Options: rolling, FloatOptions: gapped, Reach: wholePast}, Smallest}
	RollingMean     = Window{Scan{Info: Info{"RollingMean", elem.Floats}, Options: rolling | gapped, Reach: wholePast}, Average}
	RollingVar      = Window{Scan{Info: Info{"RollingVar", elem.Floats}, Options: rolling | gapped | Population, Reach: wholePast}, Variance}
	RollingStd      = Window{Scan{Info: Info{"RollingStd", elem.Floats}, Options: rolling | gapped | Population, Reach: wholePast}, Deviation}
	RollingCov      = Window{Scan{Info: Info{"RollingCov", elem.Floats}, Options: rolling | gapped | Population, Reach: wholePast}, Covariance}
	RollingCorr     = Window{Scan{Info: Info{"RollingCorr", elem.Floats}, Options: rolling | gapped, Reach: wholePast}, Correlation}
	RollingMedian   = Window{Scan{Info: Info{"RollingMedian", elem.Floats}, Options: rolling | gapped, Reach: wholePast}, Quantile}
	RollingQuantile = Window{Scan{Info: Info{"RollingQuantile", elem.Floats}, Options: rolling | gapped, Reach: wholePast}, Quantile}
)

const (
	rolling = running | Center | Times
	gapped  = MinCount | KeepGaps
)

// A Window is a statistic of each element's neighbours along an axis.
type Window struct {
	Scan
	Statistic Statistic
}

// IsPaired reports whether the statistic has two inputs.
func (s Statistic) IsPaired() bool { return s == Covariance || s == Correlation }

// An Extent says which positions a window has.
type Extent struct {
	// Length is a number of positions or, under Times, a duration.
	Length int64
	// Ahead is how many of the positions lie after the output's own.
	Ahead int64
	// MinCount is how many elements must be present for a float result.
	MinCount int64
}

// Extent checks what Check leaves of a call, whose Parameter is the window and whose Fraction is a quantile's.
func (d *Window) Extent(c *layout.Check, shape []int, call *ScanCall) Extent {
	window := call.Parameter.Int64()
	checkFraction(c, call.Fraction)
	switch {
	case window < 1:
		c.Fail(errs.ErrArgument, "the window is %d, but must be at least 1", window)
	case call.Has(Center) && call.Has(Exclusive|Times):
		c.Fail(errs.ErrArgument, "Center does not go with %v", call.Options&(Exclusive|Times))
	}
	e := Extent{Length: window, MinCount: call.Count(MinCount)}
	if !call.Has(MinCount | Times) {
		e.MinCount = window
	}
	if d.Statistic != Total {
		e.MinCount = max(e.MinCount, 1)
	}
	if call.Has(Center) && c.Err == nil {
		steps, ahead := int64(call.Steps(shape)), (window-1)/2
		e.Ahead = min(ahead, steps)
		e.Length = min(window-1-ahead, steps) + 1 + e.Ahead
	}
	return e
}
