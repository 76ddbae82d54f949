package gpu_test

import (
	"fmt"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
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
	{"NarrowSeries", narrowSeriesWorkloads},
	{"SeriesVariants", seriesVariants},
	{"Feed", feedWorkloads},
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
	w.add("KeepGaps", 8, elaborate, func() error { return failureOf(gpu.CumSum(dst, a, 0, scan.SkipNaN(), scan.KeepGaps())) })
	w.add("CumCount", 8+maskBytes, plain, func() error { return failureOf(gpu.CumCount(index, m, 0)) })
	w.add("CumMaxIndex", 16, plain, func() error {
		_, _, err := gpu.CumMaxIndex(dst, index, a, 0)
		return err
	})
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
