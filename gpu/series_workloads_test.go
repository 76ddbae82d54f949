package gpu_test

import (
	"fmt"
	"slices"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

// The series that are past the limit of their kind are held to what they take, here or by a limit of their own.
var (
	reachedFar      = limit{11.2, 3.1}
	longNetwork     = limit{14, 2.1}
	selected        = limit{42, 2.1}
	selectedByTimes = limit{32.5, 2.1}
	descended       = limit{120, 56}
)

// seriesAdder returns the means to add a call that reads and writes one array of T.
func seriesAdder[T mat.Element](w workshop) func(name string, l limit, op func() (*gpu.Dense[T], error)) {
	return func(name string, l limit, op func() (*gpu.Dense[T], error)) {
		w.add(name, float64(2*elem.KindOf[T]().Size()), l, func() error { return failureOf(op()) })
	}
}

func seriesWorkloads(w workshop) {
	dst, a, decay := zeros[float64](w), moderate[float64](w), mat.Must(gpu.Full[float64](w.device, 0.99))
	add := seriesAdder[float64](w)
	gappy := withGaps(w, a)
	type array = *gpu.Dense[float64]
	add("Diff", readTwice, func() (array, error) { return gpu.Diff(dst, a, 0, 1) })
	add("FillForward", elaborate, func() (array, error) { return gpu.FillForward(dst, a, 0) })
	add("Recur", elaborate, func() (array, error) { return gpu.Recur(dst, decay, a, 0) })
	add("EWMean", elaborate, func() (array, error) { return gpu.EWMean(dst, a, 0, 0.1) })
	add("EWStd", elaborate, func() (array, error) { return gpu.EWStd(dst, a, 0, 0.1) })
	add("EWStd/options", elaborate, func() (array, error) { return gpu.EWStd(dst, gappy, 0, 0.1, scan.SkipNaN(), scan.Recursive()) })
	add("Interpolate", readTwice, func() (array, error) { return gpu.Interpolate(dst, gappy, 0) })
	for _, n := range []int{3, 7, 15, 20, 100, 700, 1000, 5000, 1_000_000} {
		add(fmt.Sprint("RollingMean/", n), readTwice, func() (array, error) { return gpu.RollingMean(dst, a, 0, n) })
	}
	table, means, restarts := mat.Must(a.Reshape(-1, 1024)), mat.Must(dst.Reshape(-1, 1024)), mat.Must(gpu.LessScalar(nil, a, -3.999))
	add("RollingSum/20", readTwice, func() (array, error) { return gpu.RollingSum(dst, a, 0, 20) })
	add("RollingMax/20", readTwice, func() (array, error) { return gpu.RollingMax(dst, a, 0, 20) })
	add("RollingStd/20", readTwice, func() (array, error) { return gpu.RollingStd(dst, a, 0, 20) })
	add("RollingMean/20/columns", readTwice, func() (array, error) { return gpu.RollingMean(means, table, 0, 20) })
	gappyTable := mat.Must(gappy.Reshape(-1, 1024))
	add("Interpolate/columns", readTwice, func() (array, error) { return gpu.Interpolate(means, gappyTable, 0) })
	add("RollingMean/20/options", readTwice, func() (array, error) {
		return gpu.RollingMean(dst, a, 0, 20, scan.SkipNaN(), scan.MinCount(1), gpu.Restart(restarts))
	})
	w.add("RollingCorr/20", 24, readTwice, func() error { return failureOf(gpu.RollingCorr(dst, a, a, 0, 20)) })
	counts := zeros[int64](w)
	w.add("RollingCount/20", 8+maskBytes, readTwice, func() error { return failureOf(gpu.RollingCount(counts, restarts, 0, 20)) })
}

// narrowSeriesWorkloads do the work of float64 for half the bytes.
func narrowSeriesWorkloads(w workshop) {
	w.elements /= 8
	dst, a := zeros[float32](w), moderate[float32](w)
	gappy := mat.Must(gpu.Cast[float32](nil, withGaps(w, moderate[float64](w))))
	add := seriesAdder[float32](w)
	type array = *gpu.Dense[float32]
	add("PctChange", readTwice, func() (array, error) { return gpu.PctChange(dst, a, 0, 1) })
	add("FillForward", elaborate, func() (array, error) { return gpu.FillForward(dst, gappy, 0) })
	add("RollingMean/20", readTwice, func() (array, error) { return gpu.RollingMean(dst, a, 0, 20) })
	add("Interpolate", readTwice, func() (array, error) { return gpu.Interpolate(dst, gappy, 0) })
	add("EWMean", elaborate, func() (array, error) { return gpu.EWMean(dst, a, 0, 0.1) })
	add("EWMean/gaps", limit{12, 1.1}, func() (array, error) { return gpu.EWMean(dst, gappy, 0, 0.1, scan.SkipNaN()) })
	add("EWStd", elaborate, func() (array, error) { return gpu.EWStd(dst, a, 0, 0.1) })
	add("EWStd/gaps", limit{14.5, 1.1}, func() (array, error) { return gpu.EWStd(dst, gappy, 0, 0.1, scan.SkipNaN()) })
	add("RollingStd/20", readTwice, func() (array, error) { return gpu.RollingStd(dst, a, 0, 20) })
	add("RollingMean/100", readTwice, func() (array, error) { return gpu.RollingMean(dst, a, 0, 100) })
	add("RollingMean/20/gaps", limit{10.5, 2.1}, func() (array, error) { return gpu.RollingMean(dst, gappy, 0, 20, scan.SkipNaN(), scan.MinCount(1)) })
	add("RollingStd/5000/gaps", limit{24.5, 2.3}, func() (array, error) { return gpu.RollingStd(dst, gappy, 0, 5000, scan.SkipNaN(), scan.MinCount(1)) })
	add("RollingMedian/21", limit{14, 2.1}, func() (array, error) { return gpu.RollingMedian(dst, a, 0, 21) })
}

// seriesVariants have the options and the shapes that might call for passes of their own.
func seriesVariants(w workshop) {
	w.elements = w.elements / 16 / 1000 * 1000
	dst, a, starts := zeros[float64](w), moderate[float64](w), oneIn(w, 200)
	gappy, times, restart := withGaps(w, a), gpu.Times(mat.Must(gpu.Arange[int64](w.device, w.elements))), gpu.Restart(starts)
	add := seriesAdder[float64](w)
	type array = *gpu.Dense[float64]
	add("PctChange/Restart", readTwice, func() (array, error) { return gpu.PctChange(dst, a, 0, 5, restart) })
	add("EWMean/KeepGaps", elaborate, func() (array, error) { return gpu.EWMean(dst, gappy, 0, 0.1, scan.SkipNaN(), scan.KeepGaps()) })
	add("RollingMean/KeepGaps", readTwice, func() (array, error) { return gpu.RollingMean(dst, gappy, 0, 20, scan.SkipNaN(), scan.KeepGaps()) })
	add("Interpolate/Restart", readTwice, func() (array, error) { return gpu.Interpolate(dst, gappy, 0, restart) })
	w.add("Interpolate/Times", 24, readTwice, func() error { return failureOf(gpu.Interpolate(dst, gappy, 0, times)) })
	resume := scan.Resume(new(scan.Carry))
	mat.Must(gpu.RollingMean(dst, a, 0, 20, resume))
	add("RollingMean/Resume", readTwice, func() (array, error) { return gpu.RollingMean(dst, a, 0, 20, resume) })
	for _, cols := range []int{4, 250} {
		out, rows := mat.Must(dst.Reshape(-1, cols)), mat.Must(a.Reshape(-1, cols))
		add(fmt.Sprint("RollingMean/rows=", cols), readTwice, func() (array, error) { return gpu.RollingMean(out, rows, 1, 20) })
		if cols > 4 {
			add(fmt.Sprint("RollingMedian/rows=", cols), readTwice, func() (array, error) { return gpu.RollingMedian(out, rows, 1, 21) })
		}
	}
	out, table, apart := mat.Must(dst.Reshape(-1, 200)), mat.Must(a.Reshape(-1, 200)), gpu.Restart(mat.Must(starts.Reshape(-1, 200)))
	add("RollingMean/columns/Restart", readTwice, func() (array, error) { return gpu.RollingMean(out, table, 0, 20, apart) })
	for _, n := range []int{3, 14, 100} {
		add(fmt.Sprint("RollingStd/Restart/", n), readTwice, func() (array, error) { return gpu.RollingStd(dst, a, 0, n, restart) })
	}
	level := mat.Must(gpu.Full[float64](w.device, 0.1, w.elements))
	add("RollingMean/100/level", readTwice, func() (array, error) { return gpu.RollingMean(dst, level, 0, 100) })
	add("RollingMean/100/gaps", readTwice, func() (array, error) { return gpu.RollingMean(dst, gappy, 0, 100, scan.SkipNaN(), scan.MinCount(1)) })
	add("RollingStd/100/gaps", readTwice, func() (array, error) { return gpu.RollingStd(dst, gappy, 0, 100, scan.SkipNaN(), scan.MinCount(1)) })
	add("RollingMean/5000/gaps", limit{11, 2.1}, func() (array, error) { return gpu.RollingMean(dst, gappy, 0, 5000, scan.SkipNaN(), scan.MinCount(1)) })
	add("RollingStd/5000", limit{10, 2.2}, func() (array, error) { return gpu.RollingStd(dst, a, 0, 5000) })
	add("RollingStd/5000/Restart", limit{12, 2.2}, func() (array, error) { return gpu.RollingStd(dst, a, 0, 5000, restart) })
	means, columns := mat.Must(dst.Reshape(-1, 40)), mat.Must(a.Reshape(-1, 40))
	add("RollingMean/5000/columns", limit{10, 2.5}, func() (array, error) { return gpu.RollingMean(means, columns, 0, 5000) })
}

// feedWorkloads take a row at a time. A window's worth and one more use up the room, and so are one whole cycle.
func feedWorkloads(w workshop) {
	const window = 63
	w.elements /= 16
	dst, a := mat.Must(zeros[float64](w).Reshape(window+1, -1)), mat.Must(moderate[float64](w).Reshape(window+1, -1))
	add := func(name string, l limit, op func(dst, a *gpu.Dense[float64], axis, n int, opts ...scan.Option) (*gpu.Dense[float64], error)) {
		resume := scan.Resume(new(scan.Carry))
		mat.Must(op(dst, a, 0, window, resume))
		w.add(name, 16, l, func() (err error) {
			for row := 0; row <= window && err == nil; row++ {
				_, err = op(mat.Must(dst.Slice(0, row, row+1)), mat.Must(a.Slice(0, row, row+1)), 0, window, resume)
			}
			return err
		})
	}
	add("RollingMean", limit{63, 24.5}, gpu.RollingMean[float64])
	add("RollingMedian", limit{180, 100}, gpu.RollingMedian[float64])
}

// oneIn marks elements at random.
func oneIn(w workshop, odds float64) *gpu.Mask {
	return mat.Must(gpu.LessScalar(nil, mat.Must(gpu.Uniform[float64](w.device, nil, random.New(2), w.elements)), 1/odds))
}

// withGaps returns a with NaN for about a tenth of its elements, at random.
func withGaps(w workshop, a *gpu.Dense[float64]) *gpu.Dense[float64] {
	kept := mat.Must(gpu.Dropout(nil, mat.Must(gpu.Full[float64](w.device, 1, a.Len())), 0.1, 1))
	return mat.Must(gpu.MulElem(kept, a, mat.Must(gpu.DivElem(kept, kept, kept))))
}

func maskSeriesWorkloads(w workshop) {
	const copies = 8 // which take a card's masks out of its cache
	some := mat.Must(gpu.LessScalar(nil, moderate[float32](w), -3.99))
	marks := mat.Must(gpu.Join(nil, 0, slices.Repeat([]*gpu.Mask{some}, copies)...))
	w.elements *= copies
	dst := mat.Must(marks.Clone())
	restarts := mat.Must(gpu.LagMask(nil, marks, 0, 5))
	table, out := mat.Must(marks.Reshape(-1, 1024)), mat.Must(dst.Reshape(-1, 1024))
	w.add("CumAny", 2*maskBytes, plain, func() error { return failureOf(gpu.CumAny(dst, marks, 0)) })
	w.add("CumAll/columns", 2*maskBytes, plain, func() error { return failureOf(gpu.CumAll(out, table, 0)) })
	w.add("CumAny/Restart", 3*maskBytes, elaborate, func() error { return failureOf(gpu.CumAny(dst, marks, 0, gpu.Restart(restarts))) })
	w.add("LagMask", 2*maskBytes, readTwice, func() error { return failureOf(gpu.LagMask(dst, marks, 0, 1)) })
	resume := scan.Resume(new(scan.Carry))
	w.add("CumAny/Resume", 2*maskBytes, elaborate, func() error { return failureOf(gpu.CumAny(dst, marks, 0, resume)) })
	for _, cols := range []int{4, 32} {
		rows, outRows := mat.Must(marks.Reshape(-1, cols)), mat.Must(dst.Reshape(-1, cols))
		w.add(fmt.Sprint("CumAny/rows=", cols), 2*maskBytes, plain, func() error { return failureOf(gpu.CumAny(outRows, rows, 1)) })
	}
	w.add("LagMask/columns", 2*maskBytes, readTwice, func() error { return failureOf(gpu.LagMask(out, table, 0, 20)) })
	for _, n := range []int{3, -3, 60} {
		w.add(fmt.Sprint("LagMask/Restart/", n), 3*maskBytes, readTwice, func() error { return failureOf(gpu.LagMask(dst, marks, 0, n, gpu.Restart(restarts))) })
	}
}

func searchedWindows(w workshop) {
	w.elements /= 16 // each takes many instructions
	dst, a := zeros[float64](w), moderate[float64](w)
	even := mat.Must(gpu.Arange[int64](w.device, w.elements))
	// Gaps of 0 to 4 are 2 on average.
	gaps := mat.Must(gpu.Cast[int64](nil, mat.Must(gpu.Scale(nil, mat.Must(gpu.Uniform[float64](w.device, nil, random.New(1), w.elements)), 5))))
	uneven := mat.Must(gpu.CumSum(gaps, gaps, 0))
	halves := gpu.Restart(mat.Must(gpu.EqualScalar(nil, even, w.elements/2)))
	add := func(name string, bytes float64, l limit, n int, opts ...scan.Option) {
		w.add("RollingMean/"+name, bytes, l, func() error { return failureOf(gpu.RollingMean(dst, a, 0, n, opts...)) })
	}
	add("Times/20", 24, readTwice, 20, gpu.Times(even))
	add("Times/uneven/20", 24, readTwice, 40, gpu.Times(uneven))
	for _, n := range []int{500, 5000, 50_000} {
		add(fmt.Sprint("Times/uneven/", n), 24, reachedFar, 2*n, gpu.Times(uneven))
	}
	for i, l := range []limit{readTwice, reachedFar} {
		n := []int{20, 50_000}[i]
		add(fmt.Sprint("Times/Exclusive/", n), 24, l, 2*n, gpu.Times(uneven), scan.Exclusive())
		add(fmt.Sprint("Times/Restart/", n), 24, l, 2*n, gpu.Times(uneven), halves)
		add(fmt.Sprint("Center/Restart/", n), 16, l, n, scan.Center(), halves)
	}
	groups := gpu.Restart(oneIn(w, 200))
	add("Times/groups/20", 24, readTwice, 40, gpu.Times(uneven), groups)
	add("Center/groups/20", 16, readTwice, 20, scan.Center(), groups)
	table, means, days := mat.Must(a.Reshape(-1, 64)), mat.Must(dst.Reshape(-1, 64)), gpu.Times(mat.Must(uneven.Slice(0, 0, w.elements/64)))
	w.add("RollingMean/Times/columns/20", 16, readTwice, func() error { return failureOf(gpu.RollingMean(means, table, 0, 40, days)) })
	for _, median := range []struct {
		n int
		l limit
	}{{3, readTwice}, {12, readTwice}, {21, readTwice}, {46, readTwice}, {78, longNetwork}, {80, selected}, {500, selected}, {5001, descended}} {
		w.add(fmt.Sprint("RollingMedian/", median.n), 16, median.l, func() error { return failureOf(gpu.RollingMedian(dst, a, 0, median.n)) })
	}
	w.add("RollingMedian/21/MinCount", 16, readTwice, func() error { return failureOf(gpu.RollingMedian(dst, a, 0, 21, scan.MinCount(1))) })
	w.add("RollingMedian/21/columns", 16, readTwice, func() error { return failureOf(gpu.RollingMedian(means, table, 0, 21)) })
	w.add("RollingMedian/Times/20", 24, selectedByTimes, func() error { return failureOf(gpu.RollingMedian(dst, a, 0, 40, gpu.Times(uneven))) })
}
