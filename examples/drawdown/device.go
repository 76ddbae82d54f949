package main

import (
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/gpu"
	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// analyseOnGPU is analyse, between one upload and the download of the answers.
// The curves come back only if they are wanted.
func analyseOnGPU(table *mat.Dense, wantCurves bool) (d drawdowns, err error) {
	device, err := gpu.Open(0)
	if err != nil {
		return d, err
	}
	defer func() { err = errors.Join(err, device.Close()) }()

	// A device can fail in any call. Those after it then fail on a nil operand,
	// so keeping the first error is enough.
	floats, ints, marks := keepFirst[*gpu.Dense[float64]](&err), keepFirst[*gpu.Dense[int64]](&err), keepFirst[*gpu.Mask](&err)
	const days = 0

	prices := floats(gpu.Upload(device, table))
	peaks, peakRows, scanErr := gpu.CumMaxIndex(nil, nil, prices, days, scan.SkipNaN())
	curves := floats(gpu.DivElem(nil, prices, floats(peaks, scanErr)))
	floats(gpu.AddScalar(curves, curves, -1))

	trough := ints(gpu.NaNArgMin(nil, curves, days))
	worst := floats(gpu.TakeAlong(nil, curves, days, trough))
	peak := ints(gpu.TakeAlong(nil, peakRows, days, trough))

	below := marks(gpu.Less(nil, prices, peaks))
	recovered := marks(gpu.GreaterEqual(nil, prices, peaks))
	stretches := ints(gpu.CumCount(nil, below, days, gpu.Restart(recovered)))
	longest := ints(gpu.Max(nil, stretches, days))

	d = drawdowns{worst: download(&err, worst), peak: download(&err, peak), trough: download(&err, trough), longest: download(&err, longest)}
	if wantCurves {
		d.curves = download(&err, curves)
	}
	return d, err
}

func keepFirst[R any](first *error) func(R, error) R {
	return func(result R, err error) R {
		if *first == nil {
			*first = err
		}
		return result
	}
}

func download[T xmat.Element](first *error, a *gpu.Dense[T]) *xmat.Dense[T] {
	return keepFirst[*xmat.Dense[T]](first)(a.Download(nil))
}
