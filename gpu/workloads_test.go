package gpu_test

import (
	"fmt"
	"slices"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

// A workload is a call that the benchmarks time and the budget counts.
type workload struct {
	name     string
	elements int
	bytes    float64 // that it must read and write for each element
	limit    limit
	run      func() error
}

// A limit is the most that a workload may take; docs/gpu-kernels.md derives them.
type limit struct {
	instructions float64 // for each byte moved
	sectors      float64 // as a multiple of the fewest
}

var (
	plain     = limit{5, 1.1}
	elaborate = limit{10, 1.1}
	readTwice = limit{10, 2.1}
	powers    = limit{12, 1.1} // a logarithm and an exponential in float64
	unlimited = limit{}        // bound by arithmetic, or not a kernel
)

// The series that are past the limit of their kind are held to what they take.
var (
	reachedFar  = limit{11.5, 3.1}
	longNetwork = limit{14, 2.1}
	selected    = limit{42, 2.1}
	descended   = limit{120, 56}
)

// A workshop makes a group of workloads, and hands each to a function that measures it.
type workshop struct {
	device   *gpu.Device
	elements int
	measure  func(workload)
}

var workloadGroups = []struct {
	name string
	make func(workshop)
}{
	{"DeviceCopy", deviceCopy},
	{"CumSum/float32", scans(gpu.CumSum[float32], plain)},
	{"CumSum/float64", scans(gpu.CumSum[float64], plain)},
	{"CumSum/int32", scans(gpu.CumSum[int32], plain)},
	{"CumProd/float32", scans(gpu.CumProd[float32], plain)},
	{"CumProd/float64", scans(gpu.CumProd[float64], plain)},
	{"CumMax/float32", scans(gpu.CumMax[float32], plain)},
	{"LogCumSumExp/float32", scans(gpu.LogCumSumExp[float32], elaborate)},
	{"ScanVariants", scanVariants},
	{"Series", seriesWorkloads},
	{"MaskSeries", maskSeriesWorkloads},
	{"Searched", searchedWindows},
	{"Order", orderWorkloads},
	{"ElementWise", elementWise},
	{"Function", functions},
	{"Special", specialWorkloads},
	{"Rearrange", rearrangementWorkloads},
	{"Random", randomWorkloads},
	{"Sum", reductions(gpu.Sum[float32], plain)},
	{"Mean", reductions(gpu.Mean[float32], plain)},
	{"Max", reductions(gpu.Max[float32], plain)},
	{"Var", reductions(gpu.Var[float32], plain)},
	{"NaNStd", reductions(gpu.NaNStd[float32], elaborate)},
	{"LogSumExp", reductions(gpu.LogSumExp[float32], elaborate)},
	{"Softmax", softmaxTables},
	{"Norm", normRows},
	{"Conv1D", convolutionGroups},
	{"MatMul", gramMatrix},
	{"SmallCall", smallCalls},
}

func (w workshop) add(name string, bytes float64, l limit, run func() error) {
	w.measure(workload{name, w.elements, bytes, l, run})
}

// moderate returns numbers between -4 and 4, where no function takes a slow or a trivial path.
func moderate[T mat.Element](w workshop) *gpu.Dense[T] {
	x := mat.Must(gpu.Arange[float32](w.device, w.elements))
	return mat.Must(gpu.Cast[T](nil, mat.Must(gpu.Scale(x, mat.Must(gpu.Sin(x, x)), 4))))
}

func zeros[T mat.Element](w workshop) *gpu.Dense[T] {
	return mat.Must(gpu.Zeros[T](w.device, w.elements))
}

// forTables calls f for one lane, for tables from tall to wide, and for each axis.
func forTables[T mat.Element](w workshop, f func(name string, dst, a *gpu.Dense[T], axis int)) {
	dst, a := zeros[T](w), moderate[T](w)
	f("lane", dst, a, 0)
	for _, cols := range []int{4, 64, 1024, 16384} {
		for axis := range 2 {
			f(fmt.Sprintf("cols=%d/axis=%d", cols, axis), mat.Must(dst.Reshape(-1, cols)), mat.Must(a.Reshape(-1, cols)), axis)
		}
	}
}

// deviceCopy is the driver's own copy, the yardstick for the others.
func deviceCopy(w workshop) {
	dst, a := zeros[float32](w), zeros[float32](w)
	w.add("float32", 8, unlimited, func() error { return failureOf(gpu.Copy(dst, a)) })
}

func scans[T mat.Element](op func(dst, a *gpu.Dense[T], axis int, opts ...scan.Option) (*gpu.Dense[T], error), l limit) func(workshop) {
	return func(w workshop) {
		forTables(w, func(name string, dst, a *gpu.Dense[T], axis int) {
			w.add(name, float64(2*elem.KindOf[T]().Size()), l, func() error { return failureOf(op(dst, a, axis)) })
		})
	}
}

const maskBytes = 1.0 / 8

func scanVariants(w workshop) {
	dst, a, index := zeros[float32](w), moderate[float32](w), zeros[int64](w)
	m := mat.Must(gpu.LessScalar(nil, a, -3))
	sum := func(name string, bytes float64, option scan.Option) {
		w.add(name, bytes, elaborate, func() error { return failureOf(gpu.CumSum(dst, a, 0, option)) })
	}
	sum("Reverse", 8, scan.Reverse())
	sum("Exclusive", 8, scan.Exclusive())
	sum("SkipNaN", 8, scan.SkipNaN())
	sum("Skip", 8+maskBytes, gpu.Skip(m))
	sum("Restart", 8+maskBytes, gpu.Restart(m))
	w.add("CumCount", 8+maskBytes, plain, func() error { return failureOf(gpu.CumCount(index, m, 0)) })
	w.add("CumMaxIndex", 16, plain, func() error {
		_, _, err := gpu.CumMaxIndex(dst, index, a, 0)
		return err
	})
}

func seriesWorkloads(w workshop) {
	dst, a, decay := zeros[float64](w), moderate[float64](w), mat.Must(gpu.Full[float64](w.device, 0.99))
	add := func(name string, l limit, op func() (*gpu.Dense[float64], error)) {
		w.add(name, 16, l, func() error { return failureOf(op()) })
	}
	type array = *gpu.Dense[float64]
	add("Diff", readTwice, func() (array, error) { return gpu.Diff(dst, a, 0, 4) })
	add("FillForward", elaborate, func() (array, error) { return gpu.FillForward(dst, a, 0) })
	add("Recur", elaborate, func() (array, error) { return gpu.Recur(dst, decay, a, 0) })
	add("EWMean", elaborate, func() (array, error) { return gpu.EWMean(dst, a, 0, 0.1) })
	add("EWStd", elaborate, func() (array, error) { return gpu.EWStd(dst, a, 0, 0.1) })
	add("EWStd/options", elaborate, func() (array, error) { return gpu.EWStd(dst, a, 0, 0.1, scan.SkipNaN(), scan.Recursive()) })
	gappy := withGaps(w, a)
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
	narrowDst, narrow := zeros[float32](w), moderate[float32](w)
	w.add("RollingMean/20/float32", 8, readTwice, func() error { return failureOf(gpu.RollingMean(narrowDst, narrow, 0, 20)) })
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
	groups := gpu.Restart(mat.Must(gpu.LessScalar(nil, mat.Must(gpu.Uniform[float64](w.device, nil, random.New(2), w.elements)), 1.0/200)))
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
	w.add("RollingMedian/Times/20", 24, selected, func() error { return failureOf(gpu.RollingMedian(dst, a, 0, 40, gpu.Times(uneven))) })
}

func elementWise(w workshop) {
	dst, a, b, halves := zeros[float32](w), moderate[float32](w), zeros[float32](w), zeros[mat.Float16](w)
	m, other := mat.Must(gpu.Less(nil, a, b)), mat.Must(gpu.Less(nil, b, a))
	w.add("Add", 12, plain, func() error { return failureOf(gpu.Add(dst, a, b)) })
	w.add("Scale", 8, plain, func() error { return failureOf(gpu.Scale(dst, a, 2)) })
	w.add("Less", 8+maskBytes, plain, func() error { return failureOf(gpu.Less(m, a, b)) })
	w.add("LessScalar", 4+maskBytes, plain, func() error { return failureOf(gpu.LessScalar(m, a, 1)) })
	w.add("Where", 12+maskBytes, plain, func() error { return failureOf(gpu.Where(dst, m, a, b)) })
	w.add("Xor", 3*maskBytes, plain, func() error { return failureOf(gpu.Xor(other, other, m)) })
	w.add("Cast", 6, plain, func() error { return failureOf(gpu.Cast(halves, a)) })
}

func functions(w workshop) {
	type array = *gpu.Dense[float32]
	dst, a := zeros[float32](w), moderate[float32](w)
	positive := mat.Must(gpu.Abs(nil, a))
	for _, f := range []struct {
		name string
		op   func(dst, a array) (array, error)
		a    array
	}{
		{"Sqrt", gpu.Sqrt[float32], positive}, {"Round", gpu.Round[float32], a}, {"Exp", gpu.Exp[float32], a},
		{"Log", gpu.Log[float32], positive}, {"Sin", gpu.Sin[float32], a}, {"Tan", gpu.Tan[float32], a}, {"Tanh", gpu.Tanh[float32], a},
		{"ReLU", gpu.ReLU[float32], a}, {"Sigmoid", gpu.Sigmoid[float32], a}, {"SiLU", gpu.SiLU[float32], a},
		{"GELU", gpu.GELU[float32], a}, {"GELUTanh", gpu.GELUTanh[float32], a},
	} {
		w.add(f.name, 8, elaborate, func() error { return failureOf(f.op(dst, f.a)) })
	}
	w.add("Pow", 12, powers, func() error { return failureOf(gpu.Pow(dst, positive, a)) })
	w.add("Dropout", 8, elaborate, func() error { return failureOf(gpu.Dropout(dst, a, 0.1, 1)) })
}

func reductions(op func(dst, a *gpu.Dense[float32], axes ...int) (*gpu.Dense[float32], error), l limit) func(workshop) {
	return func(w workshop) {
		forTables(w, func(name string, _, a *gpu.Dense[float32], axis int) {
			totals := mat.Must(op(nil, a, axis))
			w.add(name, 4+4*float64(totals.Len())/float64(a.Len()), l, func() error { return failureOf(op(totals, a, axis)) })
		})
	}
}

func softmaxTables(w workshop) {
	forTables(w, func(name string, dst, a *gpu.Dense[float32], axis int) {
		w.add(name, 8, readTwice, func() error { return failureOf(gpu.Softmax(dst, a, axis)) })
	})
}

func normRows(w workshop) {
	dst, a := zeros[float32](w), moderate[float32](w)
	for _, cols := range []int{64, 1024, 16384} {
		dst, a, list := mat.Must(dst.Reshape(-1, cols)), mat.Must(a.Reshape(-1, cols)), mat.Must(gpu.Full[float32](w.device, 1, cols))
		w.add(fmt.Sprint("RMS/cols=", cols), 8, readTwice, func() error { return failureOf(gpu.RMSNorm(dst, a, list, 1e-5)) })
		w.add(fmt.Sprint("Layer/cols=", cols), 8, readTwice, func() error { return failureOf(gpu.LayerNorm(dst, a, list, list, 1e-5)) })
	}
}

func convolutionGroups(w workshop) {
	const channels, length, taps = 64, 1024, 3
	dst, a := mat.Must(zeros[float32](w).Reshape(-1, channels, length)), mat.Must(moderate[float32](w).Reshape(-1, channels, length))
	for _, groups := range []int{1, 4, channels} {
		weight, conv := mat.Must(gpu.Full[float32](w.device, 1, channels, channels/groups, taps)), nn.Conv{Groups: groups, Same: true}
		w.add(fmt.Sprint("groups=", groups), 8, unlimited, func() error { return failureOf(gpu.Conv1D(dst, a, weight, nil, conv)) })
	}
}

// gramMatrix multiplies a tall table by itself, so the inner axis is long.
func gramMatrix(w workshop) {
	table := mat.Must(moderate[float32](w).Reshape(-1, 64))
	turned, gram := mat.Must(table.Transpose()), mat.Must(gpu.Zeros[float32](w.device, 64, 64))
	w.add("Gram", 4, unlimited, func() error { return failureOf(gpu.MatMul(gram, turned, table)) })
}

func smallCalls(w workshop) {
	w.elements = 1000
	a := zeros[float32](w)
	w.add("Add", 12, unlimited, func() error { return failureOf(gpu.Add(a, a, a)) })
	w.add("CumSum", 8, unlimited, func() error { return failureOf(gpu.CumSum(a, a, 0)) })
}
