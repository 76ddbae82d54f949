package gpu_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/exprtest"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"pgregory.net/rapid"
)

func drawdownOf(prices expr.Array[float64]) expr.Array[float64] {
	return prices.DivElem(prices.CumMax(0)).AddScalar(-1).Min(0)
}

// pricesOf returns numbers from 1 to 2.
func pricesOf(shape ...int) *mat.Dense[float64] {
	r := rand.New(rand.NewPCG(1, 2))
	return mat.Must(mat.New(kit.Tabulate(shape, func(int) float64 { return 1 + r.Float64() }).Data, shape...))
}

func wantAsOnCPU[T mat.Element](t *testing.T, x expr.Array[T], got *mat.Dense[T], err error) {
	t.Helper()
	want := mat.Must(x.Eval(t.Context()))
	kit.Expect(t, kit.Plain[T]{Shape: want.Shape(), Data: want.Data()}, got, err)
}

func tryExpressions(t *testing.T, property func(c kit.Case, d *gpu.Device)) {
	d := openDevice(t)
	rapid.Check(t, func(t *rapid.T) { kit.Try(t, func(c kit.Case) { property(c, d) }) })
}

func evaluatesAsTheCalls(c kit.Case, d *gpu.Device) {
	defer gpu.SetPieceBytes(kit.Pick(c, 1<<20, 400, 1500))()
	exprtest.Draw(c, exprtest.Setting{OnDevice: true, Largest: 500}, d).Check(d)
}

func streamsAsTheCalls(c kit.Case, d *gpu.Device) {
	defer gpu.SetPieceBytes(kit.Pick(c, 1<<20, 1<<20, 400))()
	exprtest.Draw(c, exprtest.Setting{OnDevice: true, InStream: true, Largest: 300}, expr.CPU{}).CheckStream(d)
}

func TestRandomExpressionsGiveTheResultsOfTheCalls(t *testing.T) {
	tryExpressions(t, evaluatesAsTheCalls)
}

func TestStreamsOnADeviceGiveThemUnderAnyCuts(t *testing.T) { tryExpressions(t, streamsAsTheCalls) }

func TestEveryOperationOfAnExpressionHasItsTwin(t *testing.T) {
	const madeOfOthers, hostOnly = "Copy Zeros ZerosMask OnesMask", "FromFunc Map"
	for _, name := range exprtest.Names() {
		name, _, _ = strings.Cut(name, " ")
		if !gpu.Evaluates(name) && !slices.Contains(strings.Fields(madeOfOthers+" "+hostOnly), name) {
			t.Errorf("eval_twins.go lacks %s", name)
		}
	}
}

func FuzzExpressions(f *testing.F) {
	d := openDevice(f)
	f.Add(bytes.Repeat([]byte{1, 7, 200}, 40))
	f.Fuzz(rapid.MakeFuzz(func(t *rapid.T) {
		kit.Try(t, func(c kit.Case) { kit.Pick(c, evaluatesAsTheCalls, streamsAsTheCalls)(c, d) })
	}))
}

func TestEvalMovesEachHostArrayOnceAndLeavesNothingBehind(t *testing.T) {
	d, table := openDevice(t), pricesOf(50, 20)
	x := drawdownOf(expr.Of(table).Add(expr.Of(table)))
	for range 40 {
		x = x.Add(expr.Of(table)).Abs()
	}
	before := cudatest.Live(t)
	var got *mat.Dense[float64]
	var err error
	counts := cudatest.During(t, func() { err = d.Eval(t.Context(), x.To(&got)) })
	wantAsOnCPU(t, x, got, err)
	if counts.Uploads != 1 || counts.Downloads != 1 || counts.Allocations > 8 {
		t.Errorf("the driver was asked for %+v", counts)
	}
	wantSuccess(t, d.Trim())
	if after := cudatest.Live(t); after.Blocks > before.Blocks {
		t.Errorf("%d blocks are left", after.Blocks-before.Blocks)
	}
}

func TestResidentInputsAndOutputsStayOnTheDevice(t *testing.T) {
	d, table := openDevice(t), pricesOf(6, 6)
	a, given := mat.Must(gpu.Upload(d, table)), mat.Must(gpu.Zeros[float64](d, 6, 6))
	high := mat.Must(gpu.GreaterScalar(nil, a, 1.5))
	results := func(x expr.Array[float64], m expr.Mask) []expr.Array[float64] {
		sums := x.Fill(m, 0).CumMax(0)
		return []expr.Array[float64]{sums, sums, sums, x, x.Transpose().Neg()}
	}
	var fresh, again, copied *gpu.Dense[float64]
	var flipped *gpu.Mask
	outputs, dsts := []expr.Output{gpu.MaskTo(high.Expr().Not(), &flipped)}, []**gpu.Dense[float64]{&fresh, &given, &again, &copied, &a}
	for i, x := range results(a.Expr(), high.Expr()) {
		outputs = append(outputs, gpu.To(x, dsts[i]))
	}
	if counts := cudatest.During(t, func() { wantSuccess(t, d.Eval(t.Context(), outputs...)) }); counts.Uploads+counts.Downloads+counts.Waits > 0 {
		t.Errorf("the driver was asked for %+v", counts)
	}
	for i, want := range results(expr.Of(table), expr.Of(table).GreaterScalar(1.5)) {
		got, err := (*dsts[i]).Download(nil)
		wantAsOnCPU(t, want, got, err)
		mat.Must(gpu.Scale(*dsts[i], *dsts[i], 0)) // no other output may share it
	}
	if n := mat.Must(flipped.Count()) + mat.Must(high.Count()); n != 36 {
		t.Errorf("a mask and its opposite have %d marks", n)
	}
}

func TestEvalRefusesWhatIsNotOnItsDevice(t *testing.T) {
	d, other, ctx := openDevice(t), openDevice(t), t.Context()
	a, theirs, freed := mat.Must(gpu.Zeros[float64](d, 3)), mat.Must(gpu.Zeros[float64](other, 3)), mat.Must(gpu.Zeros[float64](d, 3))
	wantSuccess(t, freed.Free())
	var host *mat.Dense[float64]
	var none *gpu.Dense[float64]
	part, zeros, ints := mat.Must(a.Slice(0, 0, 1)), expr.Zeros[float64](3), expr.Zeros[int32](3)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	kit.CheckRefusals(t,
		kit.Refused(kit.Failure(a.Expr().Neg().Eval(ctx)), mat.ErrArgument, "is on a device"),
		kit.Refused(expr.CPU{}.Eval(ctx, gpu.To(zeros, &none)), mat.ErrArgument, "goes to a device"),
		kit.Refused(d.Eval(ctx, theirs.Expr().To(&host)), gpu.ErrDevice, "an input is on another Device"),
		kit.Refused(d.Eval(ctx, gpu.To(zeros, &theirs)), gpu.ErrDevice, "output 0 is on another Device"),
		kit.Refused(d.Eval(ctx, freed.Expr().To(&host)), gpu.ErrFreed, "has been freed"),
		kit.Refused(d.Eval(ctx, none.Expr().To(&host)), mat.ErrArgument, "nil or a zero value"),
		kit.Refused(d.Eval(ctx, gpu.To(zeros, nil)), mat.ErrArgument, "dst is nil"),
		kit.Refused(d.Eval(ctx, gpu.To(zeros, &part)), mat.ErrShape, "dst has shape [1]"),
		kit.Refused(d.Eval(ctx, gpu.To(zeros, &a), gpu.To(zeros.Sum(), &part)), mat.ErrArgument, "outputs 0 and 1 overlap"),
		kit.Refused(d.Eval(ctx, zeros.Fill(zeros.FromFunc(math.IsNaN), 1).To(&host)), mat.ErrArgument, "expr.FromFunc: it runs only on the CPU"),
		kit.Refused(d.Eval(ctx, expr.Cast[float64](ints.FloorDiv(ints)).To(&host)), mat.ErrDivideByZero, "eval_test.go"),
		kit.Refused(d.Eval(cancelled, zeros.To(&host)), context.Canceled, "canceled"),
		kit.Refused((*gpu.Device)(nil).Eval(ctx, zeros.To(&host)), mat.ErrArgument, "the device is nil"),
	)
	if host != nil || none != nil {
		t.Error("a variable was set")
	}
}

func TestATableLargerThanTheDeviceGoesThroughInPieces(t *testing.T) {
	d, memory := openDevice(t), *deviceMiB<<20
	table := pricesOf(int(4*memory/8/256), 256)
	cudatest.LimitMemory(t, memory)
	before := cudatest.Live(t)
	worst := drawdownOf(expr.Of(table).MulElem(expr.Of(pricesOf(256))))
	var got *mat.Dense[float64]
	var err error
	counts := cudatest.During(t, func() { err = d.Eval(t.Context(), worst.To(&got)) })
	wantAsOnCPU(t, worst, got, err)
	after := cudatest.Live(t)
	if counts.Downloads != 1 || counts.Uploads < 8 || after.Streams != before.Streams || after.Events+after.PinnedBlocks > 0 {
		t.Errorf("the driver was asked for %+v, and holds %+v", counts, after)
	}
	x := expr.Of(table)
	kit.CheckRefusals(t, kit.Refused(d.Eval(t.Context(), x.Sub(x.Max(0)).Min(0).To(&got)), gpu.ErrOutOfMemory, "allocating"))
}

var deviceMiB = flag.Int64("devicemib", 1, "the device's memory, where a table is four times as large")

func TestPiecesReachOutputsOnBothSides(t *testing.T) {
	d, table := openDevice(t), pricesOf(200, 3)
	defer gpu.SetPieceBytes(500)()
	original := expr.Of(table.Clone())
	x := expr.Of(table)
	var fresh *gpu.Dense[float64]
	var rising *gpu.Mask
	given := mat.Must(mat.Must(gpu.Zeros[float64](d, 3, 200)).Transpose())
	rises := func(x expr.Array[float64]) expr.Mask { return x.Greater(x.Lag(0, 1)) }
	counts := cudatest.During(t, func() {
		wantSuccess(t, d.Eval(t.Context(), gpu.To(x.CumMin(0), &fresh), gpu.To(x.Neg(), &given), gpu.MaskTo(rises(x), &rising), x.CumMax(0).To(&table)))
	})
	if counts.Uploads != 4 {
		t.Errorf("there were %d pieces", counts.Uploads)
	}
	wantAsOnCPU(t, original.CumMin(0), mat.Must(fresh.Download(nil)), nil)
	wantAsOnCPU(t, original.Neg(), mat.Must(given.Download(nil)), nil)
	wantAsOnCPU(t, original.CumMax(0), table, nil)
	if got, want := mat.Must(rising.Download(nil)), mat.Must(rises(original).Eval(t.Context())); !slices.Equal(got.Words(), want.Words()) {
		t.Errorf("got the mask %v, want %v", got, want)
	}
}

func TestAnEvaluationInPiecesSurvivesAnyRefusedAllocation(t *testing.T) {
	d, worst := openDevice(t), drawdownOf(expr.Of(pricesOf(60, 3)))
	defer gpu.SetPieceBytes(500)()
	for n := range int64(12) {
		wantSuccess(t, d.Trim())
		cudatest.RefuseAllocation(t, n+1)
		var got *mat.Dense[float64]
		if err := d.Eval(t.Context(), worst.To(&got)); !errors.Is(err, gpu.ErrOutOfMemory) || got != nil {
			wantAsOnCPU(t, worst, got, err)
		}
		if live := cudatest.Live(t); live.Events+live.PinnedBlocks > 0 {
			t.Errorf("the driver holds %+v", live)
		}
	}
}

func ExampleDevice_Eval() {
	ctx, prices := context.Background(), mat.Must(mat.New([]float64{100, 50, 80, 60, 120, 30, 90, 45}, 4, 2))
	device := mat.Must(gpu.Open(0))
	defer func() { _ = device.Close() }()

	x := expr.Of(prices)
	curves := x.DivElem(x.CumMax(0)).AddScalar(-1)
	var worst *mat.Dense[float64] // comes back
	var kept *gpu.Dense[float64]  // stays on the device
	err := device.Eval(ctx, curves.Min(0).To(&worst), gpu.To(curves, &kept))
	fmt.Println(worst, kept, err)
	// Output: [[-0.25  -0.5]] float64[4 2] on gpu:0 <nil>
}
