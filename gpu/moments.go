package gpu

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// CumMean returns the mean of each segment so far, as [scan.CumMean] does. The
// result is the host's within rounding, and has the same bits on every run.
func CumMean[T mat.Float](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	return moment(&op.CumMean, dst, a, axis, 0, opts)
}

// CumVar is [CumMean] for the variance; see [scan.CumVar].
func CumVar[T mat.Float](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	return moment(&op.CumVar, dst, a, axis, 0, opts)
}

// CumStd returns the square root of [CumVar].
func CumStd[T mat.Float](dst, a *Dense[T], axis int, opts ...scan.Option) (*Dense[T], error) {
	return moment(&op.CumStd, dst, a, axis, 0, opts)
}

// EWMean is [CumMean] with exponential weights; see [scan.EWMean].
func EWMean[T mat.Float](dst, a *Dense[T], axis int, alpha float64, opts ...scan.Option) (*Dense[T], error) {
	return moment(&op.EWMean, dst, a, axis, alpha, opts)
}

// EWVar is [CumVar] with exponential weights; see [scan.EWVar].
func EWVar[T mat.Float](dst, a *Dense[T], axis int, alpha float64, opts ...scan.Option) (*Dense[T], error) {
	return moment(&op.EWVar, dst, a, axis, alpha, opts)
}

// EWStd returns the square root of [EWVar].
func EWStd[T mat.Float](dst, a *Dense[T], axis int, alpha float64, opts ...scan.Option) (*Dense[T], error) {
	return moment(&op.EWStd, dst, a, axis, alpha, opts)
}

func moment[T mat.Float](d *op.Moment, dst, a *Dense[T], axis int, alpha float64, opts []scan.Option) (*Dense[T], error) {
	c := begin(d.Name)
	s := c.configureCall(&d.Scan, c.source(a), axis, op.ScanCall{Parameter: elem.Float(alpha)}, opts)
	w := d.Weights(&c.Check, &s.ScanCall)

	// The parameters and flags are those of scan_moments.cu, which inverts weights.
	w.Entry = max(w.Entry, 0x1p-1022)
	for i, number := range [...]float64{w.Decay, w.GapDecay, w.Entry, float64(max(1, s.Count(op.MinCount)))} {
		s.parameters[i] = math.Float64bits(number)
	}
	s.parameters[4] = flagBits(s.Has(op.Population), d.Statistic == op.Deviation)
	weighting, summary := "running_", "spread"
	if w.Rescales {
		weighting = "recursive_"
	}
	if d.Statistic == op.Average {
		summary = "mean"
	}
	return scanTo(c, kernel{"scan_moments", weighting + summary}, dst, s)
}
