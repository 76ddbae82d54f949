package cumulus_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A workload has inputs and ready outputs of one shape.
type workload struct {
	a, b, floats *xmat.Dense[float64]
	ints, counts *xmat.Dense[int64]
	marks        *mask.Dense
}

func newWorkload(rows, cols int) *workload {
	random := rand.New(rand.NewPCG(1, 2))
	normal := func() *xmat.Dense[float64] {
		data := make([]float64, rows*cols)
		for i := range data {
			data[i] = random.NormFloat64()
		}
		return xmat.Must(xmat.New(data, rows, cols))
	}
	w := &workload{a: normal(), b: normal(), floats: normal()}
	w.marks = xmat.Must(mask.Less(nil, w.a, w.b))
	w.ints = xmat.Must(scan.CumCount(nil, w.marks, 0, scan.FromScalar(1)))
	w.counts = w.ints.Clone()
	return w
}

// loop is the cumulative sum down columns that a gonum user would write.
func loop(dst, a *mat.Dense) {
	rows, cols := a.Dims()
	for j := range cols {
		sum := 0.0
		for i := range rows {
			sum += a.At(i, j)
			dst.Set(i, j, sum)
		}
	}
}

func Benchmark(b *testing.B) {
	for _, shape := range [][2]int{{4, 4}, {200, 200}, {4000, 4000}, {1_000_000, 3}, {1, 16_000_000}} {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) { benchmarkShape(b, newWorkload(shape[0], shape[1])) })
	}
}

func benchmarkShape(b *testing.B, w *workload) {
	run := func(name string, bytesPerElement int, call func()) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(bytesPerElement * w.a.Len()))
			b.ReportAllocs()
			for b.Loop() {
				call()
			}
		})
	}
	in, out := xmat.Must(convert.ToGonum(w.a)), xmat.Must(convert.ToGonum(w.floats))
	run("copy", 16, func() { copy(w.floats.Data(), w.a.Data()) })
	run("AtSetLoop/axis=0", 16, func() { loop(out, in) })
	for axis := range 2 {
		along := func(name string, bytes int, call func()) { run(fmt.Sprintf("%s/axis=%d", name, axis), bytes, call) }
		along("CumSum", 16, func() { xmat.Must(scan.CumSum(w.floats, in, axis)) })
		along("CumSumReassociate", 16, func() { xmat.Must(scan.CumSum(w.floats, in, axis, scan.Reassociate())) })
		along("CumSumSkip", 16, func() { xmat.Must(scan.CumSum(w.floats, in, axis, scan.Skip(w.marks))) })
		along("CumSumRestart", 16, func() { xmat.Must(scan.CumSum(w.floats, in, axis, scan.Restart(w.marks))) })
		along("CumSumInt64", 16, func() { xmat.Must(scan.CumSum(w.counts, w.ints, axis)) })
		along("CumMax", 16, func() { xmat.Must(scan.CumMax(w.floats, in, axis)) })
		along("LogCumSumExp", 16, func() { xmat.Must(scan.LogCumSumExp(w.floats, in, axis)) })
		along("CumCount", 8, func() { xmat.Must(scan.CumCount(w.counts, w.marks, axis)) })
		along("SumInt64", 8, func() { xmat.Must(intmat.Sum(nil, w.ints, axis)) })
		along("ArgMax", 8, func() { xmat.Must(xmat.ArgMax(nil, in, axis)) })
	}
	transposed := xmat.Must(xmat.Copy(nil, in.T())).T()
	run("AddTransposed", 24, func() { xmat.Must(xmat.Add(w.floats, in, transposed)) })
	run("Less", 16, func() { xmat.Must(mask.Less(w.marks, in, w.b)) })
	run("Where", 24, func() { xmat.Must(mask.Where(w.floats, w.marks, in, w.b)) })
	run("Select", 12, func() { xmat.Must(mask.Select(in, w.marks)) })
	run("FloorDivInt64", 24, func() { xmat.Must(intmat.FloorDiv(w.counts, w.counts, w.ints)) })
	run("CastToInt64", 16, func() { xmat.Must(convert.Cast(w.counts, in)) })
}
