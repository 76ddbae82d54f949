package main

import (
	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// drawdowns has a column for each series. All but curves have one row.
type drawdowns struct {
	curves, worst *xmat.Dense[float64] // price / running peak - 1
	peak, trough  *xmat.Dense[int64]   // the rows where the worst began and ended
	longest       *xmat.Dense[int64]   // priced days in a row below the running peak
}

// analyse takes a row for each day and a column for each series, with NaN for
// a gap. Every series has a price, so no call can fail.
func analyse(prices *mat.Dense) (d drawdowns) {
	const days = 0 // the axis that runs down the columns

	peaks, peakRows, err := scan.CumMaxIndex(nil, nil, prices, days, scan.SkipNaN())
	d.curves = xmat.Must(xmat.DivElem(nil, prices, xmat.Must(peaks, err)))
	xmat.Must(xmat.AddScalar(d.curves, d.curves, -1))

	d.trough = xmat.Must(xmat.NaNArgMin(nil, d.curves, days))
	d.worst = xmat.Must(xmat.TakeAlong(nil, d.curves, days, d.trough))
	d.peak = xmat.Must(xmat.TakeAlong(nil, peakRows, days, d.trough))

	// NaN is in neither mask, so a gap neither counts nor ends a stretch.
	below := xmat.Must(mask.Less(nil, prices, peaks))
	recovered := xmat.Must(mask.GreaterEqual(nil, prices, peaks))
	stretches := xmat.Must(scan.CumCount(nil, below, days, scan.Restart(recovered)))
	d.longest = xmat.Must(intmat.Max(nil, stretches, days))
	return d
}
