package expr_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/cumulus/cumulus/expr"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

type floats = expr.Array[float64]

var ctx = context.Background()

func drawdown(prices floats) floats { return prices.DivElem(prices.CumMax(0)).AddScalar(-1).Min(0) }

func breakouts(prices floats) expr.Array[int64] {
	return prices.Greater(prices.RollingMean(0, 20).Add(prices.RollingStd(0, 20).Scale(2))).Count(0)
}

func formula(a, b floats) floats {
	return a.Scale(2).MulElem(a).Add(b.Scale(3)).Where(a.Greater(b), a.DivElem(b.MulElem(b).AddScalar(1)))
}

// table returns numbers from 1 to 2.
func table(seed uint64, shape ...int) *mat.Dense[float64] {
	r := rand.New(rand.NewPCG(seed, 0))
	return mat.Must(mat.New(kit.Tabulate(shape, func(int) float64 { return 1 + r.Float64() }).Data, shape...))
}

func evaluating[T mat.Element](b *testing.B, bytes int, build func() expr.Array[T]) {
	dst := mat.Must(build().Eval(ctx))
	b.SetBytes(int64(bytes))
	b.ReportAllocs()
	for b.Loop() {
		if err := (expr.CPU{}).Eval(ctx, build().To(&dst)); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkChains times building each expression as well as running it.
func BenchmarkChains(b *testing.B) {
	for _, shape := range [][]int{{200, 200}, {4000, 4000}, {1_000_000, 3}} {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			x, y := table(1, shape...), table(2, shape...)
			b.Run("drawdown", func(b *testing.B) { evaluating(b, 8*x.Len(), func() floats { return drawdown(expr.Of(x)) }) })
			b.Run("drawdown by calls", func(b *testing.B) {
				ratios, worst := x.Clone(), table(1, 1, shape[1])
				b.SetBytes(int64(8 * x.Len()))
				for b.Loop() {
					mat.Must(mat.DivElem(ratios, x, mat.Must(scan.CumMax(ratios, x, 0))))
					mat.Must(mat.Min(worst, mat.Must(mat.AddScalar(ratios, ratios, -1)), 0))
				}
			})
			b.Run("breakouts", func(b *testing.B) {
				evaluating(b, 8*x.Len(), func() expr.Array[int64] { return breakouts(expr.Of(x)) })
			})
			b.Run("formula", func(b *testing.B) {
				evaluating(b, 24*x.Len(), func() floats { return formula(expr.Of(x), expr.Of(y)) })
			})
		})
	}
}

// BenchmarkFiveSteps sets the fixed cost of an expression beside that of its calls.
func BenchmarkFiveSteps(b *testing.B) {
	x := table(1, 4, 4)
	calls := func(dsts [5]*mat.Dense[float64]) {
		ratios := mat.Must(mat.DivElem(dsts[1], x, mat.Must(scan.CumMax(dsts[0], x, 0))))
		mat.Must(mat.Min(dsts[4], mat.Must(mat.Scale(dsts[3], mat.Must(mat.AddScalar(dsts[2], ratios, -1)), 100)), 0))
	}
	b.Run("calls", func(b *testing.B) {
		for b.Loop() {
			calls([5]*mat.Dense[float64]{})
		}
	})
	b.Run("calls with dst", func(b *testing.B) {
		dsts := [...]*mat.Dense[float64]{x.Clone(), x.Clone(), x.Clone(), x.Clone(), table(1, 1, 4)}
		for b.Loop() {
			calls(dsts)
		}
	})
	b.Run("expression", func(b *testing.B) {
		evaluating(b, 8*x.Len(), func() floats {
			prices := expr.Of(x)
			return prices.DivElem(prices.CumMax(0)).AddScalar(-1).Scale(100).Min(0)
		})
	})
}

func chain(x floats, steps int) floats {
	for range steps {
		x = x.AddScalar(1)
	}
	return x
}

func BenchmarkLongChain(b *testing.B) {
	x := table(1, 4, 4)
	for _, steps := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			evaluating(b, 8*x.Len()*steps, func() floats { return chain(expr.Of(x), steps) })
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(steps), "ns/step")
		})
	}
}

// BenchmarkStream reports the live heap after its pieces; -benchtime 1000x of the large ones makes a billion elements.
func BenchmarkStream(b *testing.B) {
	for _, rows := range []int{1, 1000} {
		b.Run(fmt.Sprintf("%dx1000", rows), func(b *testing.B) {
			piece, live := table(1, rows, 1000), expr.NewStream(expr.CPU{})
			var worst *mat.Dense[float64]
			b.SetBytes(int64(8 * piece.Len()))
			for b.Loop() {
				if err := live.Eval(ctx, drawdown(expr.Rows(piece)).To(&worst)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(liveBytes())/1e6, "live-MB")
			runtime.KeepAlive(live)
		})
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
