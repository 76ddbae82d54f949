package expr_test

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/cumulus/cumulus/expr"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
	gonum "gonum.org/v1/gonum/mat"
)

func explain[T mat.Element](arrays ...expr.Array[T]) string {
	var outputs []expr.Output
	for _, x := range arrays {
		outputs = append(outputs, x.To(new(*mat.Dense[T])))
	}
	return expr.Explain(outputs...)
}

func TestOnlyWhatCannotGoByBlocksIsKeptWhole(t *testing.T) {
	x, y, weights := expr.Of(table(1, 100, 8)), expr.Of(table(2, 100, 8)), expr.Of(table(3, 8, 8))
	shared := x.Exp()
	const pass = "in blocks of its 100 rows: "
	for name, c := range map[string]struct{ got, want string }{
		"a chain of scans and reductions":  {explain(drawdown(x)), "pass 1, " + pass + "CumMax, DivElem, AddScalar, Min\n"},
		"whole rows":                       {explain(x.MatMul(weights.Transpose()).Softmax(1).Slice(1, 0, 2).Sum(1)), "pass 1, " + pass + "MatMul, Softmax, Slice, Sum\n"},
		"outputs of one input":             {explain(x.Max(0), x.Min(0)), "pass 1, " + pass + "Max, Min\n"},
		"a shared step, and an unused one": {explain([]floats{shared.Add(shared), shared.Neg()}[0]), "pass 1, " + pass + "Exp, Add\n"},
		"a mean in every row": {explain(x.Sub(x.Mean(0)).Add(y.Neg())),
			"pass 1, " + pass + "Mean\n  keeps Mean float64[1 8]\npass 2, " + pass + "Sub, Neg, Add\n"},
		"a step on both sides of a mean": {explain(shared.Sub(shared.Mean(0)).Add(shared.Neg())),
			"pass 1, " + pass + "Exp, Mean\n  keeps Exp float64[100 8], Mean float64[1 8]\npass 2, " + pass + "Sub, Neg, Add\n"},
		"a step that shrinks its input": {explain(shared.Sum(1).Add(shared.Mean(0))),
			"pass 1, " + pass + "Exp, Sum, Mean\n  keeps Sum float64[100 1], Mean float64[1 8]\npass 2, " + pass + "Add\n"},
		"a total of another input": {explain(shared.Sum(0), shared.Add(y.Max())),
			"pass 1, " + pass + "Max\n  keeps Max float64[1 1]\npass 2, " + pass + "Exp, Sum, Add\n"},
		"a scan from the end": {explain(shared.CumSum(0, scan.Reverse())),
			"pass 1, " + pass + "Exp\n  keeps Exp float64[100 8]\npass 2, whole: CumSum\n"},
	} {
		if c.got != c.want {
			t.Errorf("%s:\n%swant\n%s", name, c.got, c.want)
		}
	}
}

func TestASharedStepRunsOnceAndAnUnusedOneNever(t *testing.T) {
	calls := 0
	counted := func(float64) bool { calls++; return true }
	x := expr.Of(table(1, 300, 100))
	x.FromFunc(counted)
	shared := expr.FromMask[float64](x.FromFunc(counted))
	mat.Must(shared.Sub(shared.Mean(0)).Add(shared).Eval(ctx))
	if calls != 300*100 {
		t.Errorf("the function was called %d times", calls)
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestNoTemporaryHasTheSizeOfTheTable(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	data := mat.Must(mat.Full[float64](1, 2000*2000))
	shaped := func(shape ...int) floats { return expr.Of(mat.Must(data.Reshape(shape...))) }
	var none *mat.Dense[float64]
	for name, output := range map[string]expr.Output{
		"a square":    drawdown(shaped(2000, 2000)).To(&none),
		"one lane":    drawdown(shaped(-1)).To(&none),
		"wide rows":   drawdown(shaped(2, -1)).Slice(1, 0, 0).To(&none),
		"long rows":   shaped(2, -1).Neg().CumSum(1).Max(1).To(&none),
		"one batch":   shaped(1, 2000, 2000).Neg().CumSum(1).Max(1).To(&none),
		"in place":    shaped(-1).CumMax(0).Add(shaped(-1)).Scale(0.5).To(&data),
		"a symmetric": drawdown(expr.Of[float64](gonum.NewSymDense(2000, data.Data()))).To(&none),
	} {
		none = nil
		limit := uint64(4 << 20)
		if name == "wide rows" {
			limit += 16 << 20 // the minimum of each column
		}
		if bytes := allocated(func() { mat.Must(0, expr.CPU{}.Eval(ctx, output)) }); bytes > limit {
			t.Errorf("%s of 32 MB allocated %d bytes", name, bytes)
		}
	}
}

func TestInputsMayOverlapAnOutput(t *testing.T) {
	chains := []func(x, y floats) floats{
		func(x, y floats) floats { return x.Scale(2).Add(y) },
		func(x, y floats) floats { return x.CumSum(0).Sub(y.CumMax(1)) },
		func(x, y floats) floats { return x.Sub(y.Slice(0, 0, 1)) },
		func(x, y floats) floats { return x.Sub(y.Max(0)).CumSum(1) },
		func(x, y floats) floats { return x.Lag(0, 1).Add(y.RollingMax(0, 3)) },
		func(x, y floats) floats { return x.Sub(y.RollingMean(0, 3)) },
		func(x, _ floats) floats { return x },
	}
	kit.Check(t, func(c kit.Case) {
		values := table(c.Rand.Uint64(), 1+c.Rand.IntN(60), 1+c.Rand.IntN(60))
		p, f := kit.Plain[float64]{Shape: values.Shape(), Data: values.Data()}, kit.Pick(c, chains...)
		want := mat.Must(f(expr.Of(values), expr.Of(values)).Eval(ctx))
		dst, a := kit.Aliased(c, p)
		inSomeBlocks(c, func() {
			var copied *mat.Dense[float64]
			err := expr.CPU{}.Eval(ctx, []expr.Output{f(expr.Of(a), expr.Of(a)).To(&dst), expr.Of(a).To(&copied)}[:1+c.Rand.IntN(2)]...)
			kit.Expect(c, kit.Plain[float64]{Shape: p.Shape, Data: want.Data()}, dst, err)
			if copied != nil {
				kit.Expect(c, p, copied, nil)
			}
		})
	})
}

func TestInputsAreReadAtEachEvaluation(t *testing.T) {
	data := mat.Must(mat.New([]float64{1, 2}, 1, 2))
	sum := expr.Of(data).Add(expr.Of[float64](struct{ mat.Matrix[float64] }{data})).Sum()
	for _, first := range []float64{10, 20} {
		data.Set(0, 0, first)
		if got := mat.Must(sum.Eval(ctx)).At(0, 0); got != 2*(first+2) {
			t.Errorf("with %v the sum is %v", first, got)
		}
	}
}

func TestAChainOfAHundredThousandStepsWorks(t *testing.T) {
	const steps = 100_000
	x := expr.Zeros[float64](4, 4)
	if got := mat.Must(chain(x, steps).Eval(ctx)).At(3, 3); got != steps {
		t.Errorf("it comes to %v", got)
	}
	for range steps / 30 { // each turn needs a pass of its own
		x = x.Add(x.Max(0).Clamp(1, 1))
	}
	if got := mat.Must(x.Eval(ctx)).At(3, 3); got != steps/30 {
		t.Errorf("the passes come to %v", got)
	}
}

func TestSumsOverBlocksAreFiniteWhereThePlainLoopIs(t *testing.T) {
	const huge = 1e308
	swinging := mat.Must(mat.New(kit.Tabulate([]int{4000}, func(k int) float64 { return huge * float64(1-k%2*2) }).Data, 4000))
	level := mat.Must(mat.Full[float64](huge, 4000))
	inSmallBlocks(500, func() {
		for _, on := range []expr.Evaluator{expr.CPU{}, expr.NewStream(expr.CPU{})} {
			var sum, mean, steps *mat.Dense[float64]
			x := expr.Rows(swinging).Neg()
			outputs := []expr.Output{x.Sum().To(&sum), expr.Rows(level).Abs().Mean().To(&mean), x.Abs().Clamp(1, 1).CumSum(0).Max().To(&steps)}
			mat.Must(0, on.Eval(ctx, outputs...))
			if sum.At(0, 0) != 0 || math.Abs(mean.At(0, 0)/huge-1) > 1e-13 || steps.At(0, 0) != 4000 {
				t.Errorf("%T gives the sum %v and the mean %v, beside a scan of %v steps", on, sum, mean, steps)
			}
		}
	})
}

func TestGoroutinesMayShareAnExpression(t *testing.T) {
	worst := drawdown(expr.Of(table(1, 300, 200)))
	want := mat.Must(worst.Eval(ctx))
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if got, err := worst.Neg().Neg().Eval(ctx); err != nil || !slices.Equal(got.Data(), want.Data()) {
				t.Errorf("got %v and the error %v", got, err)
			}
		})
	}
	all.Wait()
}

func TestRandomArraysTakeTheirDrawsAtOnceAndRepeat(t *testing.T) {
	lazy, eager := random.New(7), random.New(7)
	first, second := expr.Normal[float64](lazy, 101, 3), expr.Uniform[float64](lazy, 5)
	wants := []*mat.Dense[float64]{mat.Must(random.Normal[float64](nil, eager, 101, 3)), mat.Must(random.Uniform[float64](nil, eager, 5))}
	inSmallBlocks(9, func() {
		for _, i := range []int{1, 0, 0} {
			got, err := []floats{first, second}[i].Neg().Neg().Eval(ctx)
			kit.Expect(t, kit.Plain[float64]{Shape: wants[i].Shape(), Data: wants[i].Data()}, got, err)
		}
	})
	kit.CheckRefusals(t,
		kit.Refused(expr.Normal[float64](nil, 3).Err(), mat.ErrArgument, "src is nil"),
		kit.Refused(expr.Normal[float64](lazy, -3).Err(), mat.ErrShape, "negative length"),
		kit.Refused(expr.Integers[int32](lazy, 2, 2).Err(), mat.ErrArgument, "has no integers"),
	)
	if *lazy != *eager {
		t.Error("the source has not moved as the functions move it")
	}
}
