package mat_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
)

type reduction[T mat.Float] func(*mat.Dense[T], mat.Matrix[T], ...int) (*mat.Dense[T], error)

func TestTotalsEqualThePlainLoop(t *testing.T) {
	t.Run("float64", func(t *testing.T) { kit.Check(t, totals[float64](1e-12)) })
	t.Run("float32", func(t *testing.T) { kit.Check(t, totals[float32](0x1p-22)) })
	t.Run("float16", func(t *testing.T) { kit.Check(t, totals[mat.Float16](0x1p-9)) })
	t.Run("bfloat16", func(t *testing.T) { kit.Check(t, totals[mat.BFloat16](0x1p-6)) })
}

type tally struct{ sum, product, exps, count, presentSum, present float64 }

// Small powers of two make sums and products exact in any order.
func totals[T mat.Float](tolerance float64) func(kit.Case) {
	return func(c kit.Case) {
		rarity := kit.Pick(c, 1, 30, 3000, math.MaxInt)
		a := kit.Tabulate(c.Shape(0), func(int) T {
			if c.OneIn(rarity) {
				return kit.FromFloat[T](kit.Pick(c, math.NaN(), math.NaN(), math.Inf(-1)))
			}
			return kit.FromFloat[T](kit.Pick(c, 0.5, 1, -1, -2))
		})
		axes, reduced := c.Axes(a.Shape)
		tallies := kit.Reduce(a, reduced, tally{product: 1}, func(t tally, element T, _ bool) tally {
			x := kit.Float(element)
			if !math.IsNaN(x) {
				t.presentSum, t.present = t.presentSum+x, t.present+1
			}
			return tally{t.sum + x, t.product * x, t.exps + math.Exp(x), t.count + 1, t.presentSum, t.present}
		})
		try := func(f reduction[T], result func(tally) float64, match func(want, got T) bool) {
			dst, in := kit.WithDst(c, a, reduced)
			got, err := f(dst, in, axes...)
			want := kit.Tabulate(reduced, func(k int) T { return kit.FromFloat[T](result(tallies.Data[k])) })
			kit.Compare(c, want, kit.Plain[T]{Shape: got.Shape(), Data: got.Data()}, err, match)
		}
		try(mat.Sum, func(t tally) float64 { return t.sum }, kit.Same)
		try(mat.Prod, func(t tally) float64 { return t.product }, kit.Same)
		try(mat.Mean, func(t tally) float64 { return t.sum / t.count }, kit.Same)
		try(mat.NaNSum, func(t tally) float64 { return t.presentSum }, kit.Same)
		try(mat.NaNMean, func(t tally) float64 { return t.presentSum / t.present }, kit.Same)
		try(mat.LogSumExp, func(t tally) float64 { return math.Log(t.exps) }, func(want, got T) bool {
			w := kit.Float(want)
			return kit.Same(want, got) || !math.IsInf(w, 0) && math.Abs(kit.Float(got)-w) <= tolerance*max(1, math.Abs(w))
		})
	}
}

func TestRoundedResultsIgnoreTheThreadCount(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	data := kit.Tabulate([]int{300_000}, func(int) float64 { return r.NormFloat64() }).Data
	results := func(threads int) (all []float64) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		for _, rows := range []int{1, 6, 250} {
			a := mat.Must(mat.New(data, rows, len(data)/rows))
			for _, f := range []reduction[float64]{mat.Sum[float64], mat.NaNMean[float64], mat.LogSumExp[float64]} {
				all = slices.Concat(all, mat.Must(f(nil, a, 1)).Data(), mat.Must(f(nil, a)).Data())
			}
			wide := mat.Must(a.Slice(1, 0, 300))
			all = slices.Concat(all, mat.Must(mat.Sum(nil, a, 0)).Data(), mat.Must(mat.MatMul(nil, wide, wide.T())).Data())
		}
		return all
	}
	kit.Paths(t, func(t *testing.T) {
		if !slices.Equal(results(1), results(5)) {
			t.Error("the bits differ")
		}
	})
}

func TestAFloat32SumDoesNotStall(t *testing.T) {
	a := mat.Must(mat.Full[float32](1, 1001, 2))
	a.Set(0, 0, 1<<24)
	if got := mat.Must(mat.Sum(nil, a, 0)).At(0, 0); got != 1<<24+1000 {
		t.Errorf("the sum is %v", got)
	}
}
