package expr_test

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/mem"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
	gonum "gonum.org/v1/gonum/mat"
)

// here returns the file and line of its call, as an error gives them.
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d: ", filepath.Base(file), line)
}

func evalError[T mat.Element](x expr.Array[T]) error { return kit.Failure(x.Eval(ctx)) }

func TestTheFirstErrorPassesDownTheChainWithItsLine(t *testing.T) {
	a, b := expr.Of(table(1, 3, 4)), expr.Of(table(1, 5))
	bad, line := a.Add(b), here()
	end := bad.Sum(7).Greater(a).Count(0)
	if end.Shape() != nil {
		t.Errorf("the shape is %v", end.Shape())
	}
	good := table(1, 3, 4)
	before := good.Clone()
	err := expr.CPU{}.Eval(ctx, a.Neg().To(&good), end.To(new(*mat.Dense[int64])))
	want := line + "expr.Add: shapes [3 4] and [5] do not broadcast"
	kit.CheckRefusals(t, kit.Refused(end.Err(), mat.ErrShape, want), kit.Refused(err, mat.ErrShape, want))
	if !slices.Equal(good.Data(), before.Data()) {
		t.Error("an output was written")
	}
	if text := expr.Explain(bad.To(&good)); !strings.Contains(text, want) {
		t.Errorf("Explain says %q", text)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	x, ints := expr.Of(table(1, 3, 4)), expr.Of(mat.Vector([]int64{1, 2, 0}))
	marks, wrong, whole := x.GreaterScalar(1), table(1, 4, 3), table(1, 3, 4)
	var variable *mat.Dense[float64]
	resized := gonum.NewDense(2, 2, nil)
	ofResized := expr.Of[float64](resized)
	resized.Reset()
	part := mat.Must(whole.Slice(0, 0, 1))
	var noContext context.Context
	eval := expr.CPU{}.Eval
	kit.CheckRefusals(t,
		kit.Refused(floats{}.Err(), mat.ErrArgument, "zero value"),
		kit.Refused(evalError(floats{}), mat.ErrArgument, "zero value"),
		kit.Refused(x.Fill(expr.Mask{}, 0).Err(), mat.ErrArgument, here()+"expr.Fill: an Array or a Mask is a zero value"),
		kit.Refused(expr.Of[float64](nil).Err(), mat.ErrArgument, here()+"expr.Of: a is nil"),
		kit.Refused(expr.MaskRows(nil).Err(), mat.ErrArgument, "expr.MaskRows: m is nil"),
		kit.Refused(ints.Sqrt().Err(), mat.ErrArgument, "Sqrt does not take elements of int64"),
		kit.Refused(ints.RollingMean(0, 2).Err(), mat.ErrArgument, "RollingMean does not take elements of int64"),
		kit.Refused(x.BitNot().Err(), mat.ErrArgument, "BitNot does not take elements of float64"),
		kit.Refused(ints.AddScalar(0.5).Err(), mat.ErrRange, here()+"expr.AddScalar: int64 cannot hold 0.5"),
		kit.Refused(ints.AddScalar(1<<53).Err(), mat.ErrRange, "use Scalar[int64](v)"),
		kit.Refused(ints.LessScalar(-1<<60).Err(), mat.ErrRange, "use Scalar[int64](v)"),
		kit.Refused(expr.Scalar[int32](int64(1<<40)).Err(), mat.ErrRange, "int32 cannot hold"),
		kit.Refused(expr.Zeros[float64](2, -1).Err(), mat.ErrShape, "negative length"),
		kit.Refused(expr.Zeros[float64](1<<20, 1).Add(expr.Zeros[float64](1, 1<<20)).Err(), mat.ErrTooLarge, "above the limit"),
		kit.Refused(x.FromFunc(nil).Err(), mat.ErrArgument, "the function is nil"),
		kit.Refused(expr.Concat[float64](0).Err(), mat.ErrArgument, "no parts"),
		kit.Refused(x.CumSum(0, scan.Resume(new(scan.Carry))).Err(), mat.ErrArgument, "evaluate it on a Stream"),
		kit.Refused(x.CumSum(0, expr.From(ints)).Err(), mat.ErrArgument, "From holds int64"),
		kit.Refused(x.CumSum(0, scan.From(mat.Scalar[float32](1))).Err(), mat.ErrArgument, "the result's element type"),
		kit.Refused(x.CumSum(0, scan.Skip(nil)).Err(), mat.ErrArgument, "is nil"),
		kit.Refused(x.CumSum(0, expr.Skip(marks), expr.Skip(marks)).Err(), mat.ErrArgument, "Skip is given twice"),
		kit.Refused(kit.Failure(scan.CumSum(nil, whole, 0, expr.Skip(marks))), mat.ErrArgument, "not in host memory"),
		kit.Refused(evalError(ofResized), mat.ErrShape, "an input had shape [2 2], but now has shape [0 0]"),
		kit.Refused(eval(ctx, x.To(&wrong)), mat.ErrShape, "dst has shape [4 3], but the result has shape [3 4]"),
		kit.Refused(eval(ctx, x.Select(marks).To(&wrong)), mat.ErrShape, "dst has shape [4 3], but the result has shape [12]"),
		kit.Refused(eval(ctx, x.To(nil)), mat.ErrArgument, "dst is nil"),
		kit.Refused(eval(ctx, expr.Output{}), mat.ErrArgument, "output 0 is a zero value"),
		kit.Refused(eval(ctx, x.To(&variable), x.Neg().To(&variable)), mat.ErrArgument, "go to one variable"),
		kit.Refused(eval(ctx, x.To(&whole), x.Sum(0).To(&part)), mat.ErrArgument, "outputs 0 and 1 overlap"),
		kit.Refused(eval(noContext, x.To(&whole)), mat.ErrArgument, "the context is nil"),
	)
}

func TestAScalarKeepsEveryBitOfAnInteger(t *testing.T) {
	const big = 1<<62 + 1
	got, err := expr.Of(mat.Vector([]int64{1})).Add(expr.Scalar[int64](int64(big))).Eval(ctx)
	kit.Expect(t, kit.Plain[int64]{Shape: []int{1}, Data: []int64{big + 1}}, got, err)
}

func TestAFaultInTheDataLeavesANilVariableNil(t *testing.T) {
	divisors := mat.Must(mat.Full[int64](1, 1000, 100))
	divisors.Set(900, 7, 0)
	quotients, line := expr.Of(divisors).Neg().FloorDiv(expr.Of(divisors)), here()
	kit.CheckRefusals(t, kit.Refused(evalError(quotients), mat.ErrDivideByZero, line+"expr.FloorDiv: the divisor at"))
}

func TestLengthsThatDependOnTheDataAreCheckedWhenTheyAreKnown(t *testing.T) {
	x := expr.Of(mat.Must(mat.New([]float64{1, 2, 3, 4, 5, 6}, 3, 2)))
	rows := x.Compress(x.Sum(1).GreaterScalar(4), 0)
	for _, c := range []struct {
		x    floats
		want []int
	}{
		{rows, []int{-1, 2}}, {rows.CumSum(0).Transpose(), []int{2, -1}}, {rows.Mean(0), []int{1, 2}},
		{rows.Reshape(4), []int{4}}, {rows.Sum(1).Squeeze(), []int{-1}}, {expr.Concat(0, rows, x), []int{-1, 2}},
	} {
		if !slices.Equal(c.x.Shape(), c.want) || mat.Must(c.x.Eval(ctx)).Rank() != len(c.want) {
			t.Errorf("the shape is %v, want %v; the error is %v", c.x.Shape(), c.want, c.x.Err())
		}
	}
	kit.CheckRefusals(t,
		kit.Refused(rows.Sum(2).Err(), mat.ErrAxis, "axis 2 is out of range"),
		kit.Refused(evalError(rows.Add(x)), mat.ErrShape, here()+"expr.Add: shapes [2 2] and [3 2] do not broadcast"),
	)
}

// cancelling is a context that is cancelled once it has been asked so many times.
type cancelling struct {
	context.Context
	left atomic.Int64
}

func cancelledAfter(t *testing.T, checks int64) *cancelling {
	inner, cancel := context.WithCancel(ctx)
	t.Cleanup(cancel)
	c := &cancelling{Context: inner}
	c.left.Store(checks)
	return c
}

func (c *cancelling) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestACancelledContextStopsWithinABlock(t *testing.T) {
	const rows = 1 << 20
	ones := expr.Of(mat.Must(mat.Full[float64](1, rows)))
	for name, x := range map[string]floats{"a map": ones.Abs(), "a scan": ones.CumSum(0), "a chain": ones.CumSum(0).Abs().CumMax(0)} {
		for _, checks := range []int64{0, 10} {
			dst := mat.Must(mat.Zeros[float64](rows))
			err := expr.CPU{}.Eval(cancelledAfter(t, checks), x.To(&dst))
			written := mat.Must(mask.GreaterScalar(nil, dst, 0)).Count()
			if !errors.Is(err, context.Canceled) || written > int(checks)*fuse.BlockLen {
				t.Errorf("%s, cancelled after %d checks, wrote %d elements and gave the error %v", name, checks, written, err)
			}
			kit.CheckRefusals(t, kit.Refused(kit.Failure(x.Eval(cancelledAfter(t, checks))), context.Canceled, "canceled"))
		}
	}
}

func TestWhatCannotFitInMemoryIsRefused(t *testing.T) {
	total, isKnown := mem.Total()
	if !isKnown || total >= 1<<39 || bits.UintSize < 64 {
		t.Skip("needs to know of an array that is allowed, and larger than the machine")
	}
	huge := expr.Zeros[float64](1, int(total/8)+1)
	kit.CheckRefusals(t,
		kit.Refused(evalError(huge), mat.ErrTooLarge, "memory and swap"),
		kit.Refused(evalError(huge.Flip(0).Neg().Max()), mat.ErrTooLarge, "memory and swap"),
		kit.Refused(evalError(huge.Softmax(1).Max()), mat.ErrTooLarge, "memory and swap"),
	)
}
