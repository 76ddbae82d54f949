package main

import (
	"context"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// drawdowns has a column for each series. All but curves have one row.
type drawdowns struct {
	curves, worst *mat.Dense[float64] // price / running peak - 1
	peak, trough  *mat.Dense[int64]   // the rows where the worst began and ended
	longest       *mat.Dense[int64]   // priced days in a row below the running peak
}

// analyse takes a row for each day and a column for each series, with NaN for a
// gap. It runs on the CPU or on a device, and fetches the curves only if they are wanted.
func analyse(on expr.Evaluator, table mat.Matrix[float64], wantCurves bool) (d drawdowns, err error) {
	const days = 0 // the axis that runs down the columns

	prices := expr.Of(table)
	peaks, peakRows := prices.CumMaxIndex(days, scan.SkipNaN())
	curves := prices.DivElem(peaks).AddScalar(-1)
	trough := curves.NaNArgMin(days)

	// NaN is in neither mask, so a gap neither counts nor ends a stretch.
	below, recovered := prices.Less(peaks), prices.GreaterEqual(peaks)
	stretches := below.CumCount(days, expr.Restart(recovered))

	outputs := []expr.Output{
		curves.NaNMin(days).To(&d.worst),
		trough.To(&d.trough),
		peakRows.TakeAlong(days, trough).To(&d.peak),
		stretches.Max(days).To(&d.longest),
	}
	if wantCurves {
		outputs = append(outputs, curves.To(&d.curves))
	}
	err = on.Eval(context.Background(), outputs...)
	return d, err
}
