package expr_test

import (
	"context"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/expr"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

func streamError[T mat.Element](s *expr.Stream, x expr.Array[T]) error {
	return s.Eval(ctx, x.To(new(*mat.Dense[T])))
}

func TestWhatNeedsLaterOrAllEarlierRowsIsNamed(t *testing.T) {
	piece := table(1, 4, 4)
	x := expr.Rows(piece)
	refused := func(x floats, text string) kit.Refusal {
		return kit.Refused(streamError(expr.NewStream(expr.CPU{}), x), mat.ErrArgument, text)
	}
	const later, all = ": as it is called it needs later rows", ": it needs all the rows at once"
	kit.CheckRefusals(t,
		refused(x.CumSum(0, scan.Reverse()), here()+"expr.CumSum"+later),
		refused(x.RollingMean(0, 3, scan.Center()), "expr.RollingMean"+later),
		refused(x.Lag(0, -1), "expr.Lag"+later),
		refused(x.Interpolate(0), "expr.Interpolate"+later),
		refused(x.Sub(x.Mean(0)), here()+"expr.Sub: it uses a total of all the rows (from Mean) in each row"),
		refused(x.Sort(0, order.Ascending), here()+"expr.Sort"+all),
		refused(x.Softmax(0), "expr.Softmax"+all),
		refused(x.Slice(0, 0, 1), "expr.Slice"+all),
		refused(x.Sum(1).Squeeze(), "expr.Squeeze"+all),
		refused(x.Transpose(), "expr.Transpose: each row of its result needs other rows"),
		refused(x.TakeAlong(0, x.ArgMax(1)), "expr.TakeAlong: each row of its result needs other rows"),
		refused(x.Add(expr.Of(piece)), "it must come from Rows"),
		refused(x.Select(x.IsNaN()), "its length depends on the data"),
		refused(x.Add(expr.Rows(table(1, 1, 4))), "one input has 4 rows and another 1"),
		refused(expr.Rows(mat.Scalar(1.0)), "rank 0 has no rows"),
		kit.Refused(streamError(new(expr.Stream), x), mat.ErrArgument, "no evaluator"),
		kit.Refused(streamError(nil, x), mat.ErrArgument, "no evaluator"),
		kit.Refused(streamError(expr.NewStream(expr.NewStream(expr.CPU{})), x), mat.ErrArgument, "another Stream"),
	)
}

func TestARefusedPieceLeavesTheStreamAsItWas(t *testing.T) {
	x, live := expr.Rows(mat.Vector([]float64{1, 2})), expr.NewStream(expr.CPU{})
	sums := func(x floats) floats { return x.Scale(2).CumSum(0, scan.FromScalar(10)) }
	mat.Must(0, streamError(live, sums(x)))
	cancelled, wrong := cancelledAfter(t, 0), table(1, 3)
	const differs = "this is not the expression that the stream began with"
	kit.CheckRefusals(t,
		kit.Refused(streamError(live, x.Scale(3).CumSum(0, scan.FromScalar(10))), mat.ErrArgument, "expr.Scale: "+differs),
		kit.Refused(streamError(live, x.Scale(2).CumSum(0, scan.FromScalar(11))), mat.ErrArgument, "expr.CumSum: "+differs),
		kit.Refused(streamError(live, sums(x).Neg()), mat.ErrArgument, "expr.Neg: "+differs),
		kit.Refused(streamError(live, x.Scale(2)), mat.ErrArgument, differs),
		kit.Refused(streamError(live, sums(expr.Rows(table(1, 2, 2)))), mat.ErrArgument, differs),
		kit.Refused(live.Eval(ctx, sums(x).To(&wrong)), mat.ErrShape, "dst has shape [3]"),
		kit.Refused(live.Eval(cancelled, sums(x).To(new(*mat.Dense[float64]))), context.Canceled, "canceled"),
	)
	var got *mat.Dense[float64]
	err := live.Eval(ctx, sums(x).To(&got))
	kit.Expect(t, kit.Plain[float64]{Shape: []int{2}, Data: []float64{18, 22}}, got, err)
}

func TestEmptyMeansThatNoRowHasComeYet(t *testing.T) {
	none, live := expr.Rows(table(1, 0, 2)).Max(0), expr.NewStream(expr.CPU{})
	if none.Err() != nil {
		t.Fatal(none.Err())
	}
	kit.CheckRefusals(t,
		kit.Refused(evalError(none), mat.ErrEmpty, "expr.Max: axis 0 of shape [0 2] has no elements"),
		kit.Refused(streamError(live, none), mat.ErrEmpty, "expr.Max"),
		kit.Refused(expr.Of(table(1, 0, 2)).Max(0).Err(), mat.ErrEmpty, "expr.Max"),
		kit.Refused(expr.Rows(table(1, 2, 0)).Max(1).Err(), mat.ErrEmpty, "expr.Max"),
	)
	row := table(1, 1, 2)
	mat.Must(0, streamError(live, expr.Rows(row).Max(0)))
	var got *mat.Dense[float64]
	err := live.Eval(ctx, none.To(&got))
	kit.Expect(t, kit.Plain[float64]{Shape: row.Shape(), Data: row.Data()}, got, err)
}

func TestAfterAFaultInTheDataOnlyACloneGoesOn(t *testing.T) {
	quotients := func(divisors ...int64) expr.Array[int64] {
		x := expr.Rows(mat.Vector(divisors))
		return x.CumSum(0).FloorDiv(x)
	}
	live := expr.NewStream(expr.CPU{})
	mat.Must(0, streamError(live, quotients(5, 5)))
	checkpoint := live.Clone()
	kit.CheckRefusals(t,
		kit.Refused(streamError(live, quotients(7, 0)), mat.ErrDivideByZero, "the divisor at [1] is 0"),
		kit.Refused(streamError(live, quotients(1)), mat.ErrDivideByZero, "the divisor at [1] is 0"),
	)
	var got *mat.Dense[int64]
	err := checkpoint.Eval(ctx, quotients(1).To(&got))
	kit.Expect(t, kit.Plain[int64]{Shape: []int{1}, Data: []int64{11}}, got, err)
}

func TestAStreamsMemoryDoesNotGrow(t *testing.T) {
	piece, live := table(1, 50, 20), expr.NewStream(expr.CPU{})
	feed := func(pieces int) int64 {
		for range pieces {
			x := expr.Rows(piece)
			mat.Must(0, streamError(live, drawdown(x).Add(x.Lag(0, 70).RollingMax(0, 9).NaNMean(0))))
		}
		runtime.GC()
		return liveBytes()
	}
	before := feed(20)
	if grown := feed(500) - before; grown > 64<<10 {
		t.Errorf("4 MB of rows left %d bytes behind", grown)
	}
	runtime.KeepAlive(live)
}

func TestSpreadsSoFarLoseNothingToAnOffset(t *testing.T) {
	values, keys := table(1, 90), mat.Must(random.Integers[int64](nil, random.New(1), 0, 3, 90))
	mat.Must(mat.AddScalar(values, values, 1e9))
	small, live := expr.Of(values).AddScalar(-1e9), expr.NewStream(expr.CPU{})
	want := mat.Must(expr.Concat(0, small.Var(0), small.VarBy(0, expr.Of(keys), 3)).Eval(ctx))
	var got *mat.Dense[float64]
	for start := 0; start < 90; start += 5 {
		x, by := expr.Rows(mat.Must(values.Slice(0, start, start+5))), expr.Rows(mat.Must(keys.Slice(0, start, start+5)))
		mat.Must(0, live.Eval(ctx, expr.Concat(0, x.Var(0), x.VarBy(0, by, 3)).To(&got)))
	}
	if !slices.EqualFunc(got.Data(), want.Data(), func(a, b float64) bool { return math.Abs(a/b-1) < 1e-13 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryStatisticByKeyGoesOnFromPieceToPiece(t *testing.T) {
	type by = func(floats, int, expr.Array[int64], int, ...scan.Option) floats
	kit.Check(t, func(c kit.Case) {
		statistic := kit.Pick[by](c, floats.SumBy, floats.MaxBy, floats.MinBy, floats.FirstBy, floats.LastBy, floats.MeanBy, floats.VarBy, floats.StdBy)
		values, keys := table(c.Rand.Uint64(), 12, 2), mat.Must(random.Integers[int64](nil, random.New(c.Rand.Uint64()), 0, 4, 12))
		values.Set(c.Rand.IntN(12), 0, math.NaN())
		option, live := kit.Pick(c, scan.Option{}, scan.SkipNaN()), expr.NewStream(expr.CPU{})
		upTo := func(start, end int) floats {
			x, key := expr.Rows(mat.Must(values.Slice(0, start, end))), expr.Rows(mat.Must(keys.Slice(0, start, end)))
			return statistic(x, 0, key, 5, option, expr.Skip(key.Starts(0).And(x.Pick(1, 1).LessScalar(1.3))))
		}
		for start, end := 0, 0; end < 12; start = end {
			end = min(12, start+c.Rand.IntN(5))
			var got *mat.Dense[float64]
			mat.Must(0, live.Eval(ctx, upTo(start, end).To(&got)))
			want := mat.Must(upTo(0, end).Eval(ctx))
			if !slices.EqualFunc(got.Data(), want.Data(), func(a, b float64) bool { return kit.Same(a, b) || math.Abs(a-b) < 1e-13 }) {
				c.Fatalf("after %d rows got %v, want %v", end, got, want)
			}
		}
	})
}
