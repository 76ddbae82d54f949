package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	xmat "github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
	"github.com/cumulus/cumulus/scan"
)

// The contestants, as the table's columns name them.
const (
	cumulus = "Cumulus"
	gonum   = "gonum"
	loop    = "Go loop"
	numpy   = "NumPy"
	torch   = "PyTorch"
)

// A call computes a case in Go, and returns the answer.
type call func(o *operands) any

// idioms are Python expressions for the same answer; the fastest counts.
// peers.py says which names they may use.
type idioms []string

// A benchCase is one operation as each contestant that has it would write it.
type benchCase struct {
	name  string
	shape shape
	bytes float64 // that Cumulus must read and write, for each element

	ours, gonum, loop call
	numpy, torch      idioms
}

const (
	bit     = 1.0 / 8
	epsilon = 1e-5 // PyTorch's default for layer_norm
)

var cases = []benchCase{
	{
		name: "CumSum down columns", shape: square, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(scan.CumSum(o.out, o.a, 0)) },
		gonum: gonumCumSumDown, loop: loopCumSumDown,
		numpy: idioms{"np.cumsum(a, 0, out=out)", "by_rows(np.add, a, out)"},
		torch: idioms{"torch.cumsum(a, 0, out=out)", "by_rows(torch.add, a, out)"},
	},
	cumSumAlong("CumSum along rows", square),
	cumSumAlong("CumSum of one lane", lane),
	cumSumAlong("CumSum of one lane, Reassociate", lane, scan.Reassociate()),
	{
		name: "CumSum down 3 columns", shape: tall, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(scan.CumSum(o.out, o.a, 0)) },
		gonum: gonumCumSumDown, loop: loopCumSumDown,
		numpy: idioms{"np.cumsum(a, 0, out=out)"},
		torch: idioms{"torch.cumsum(a, 0, out=out)"},
	},
	{
		name: "CumSum along rows, SkipNaN", shape: square, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(scan.CumSum(o.out, o.gaps, 1, scan.SkipNaN())) },
		loop:  loopCumSumSkipNaN,
		numpy: idioms{"np.nancumsum(gaps, 1, out=out)"},
		torch: idioms{"torch.nan_to_num(gaps, out=out).cumsum_(1)"},
	},
	{
		name: "CumSum along rows, int32", shape: square, bytes: 8,
		ours:  func(o *operands) any { return xmat.Must(scan.CumSum(o.outInts, o.ints, 1)) },
		loop:  func(o *operands) any { return loopCumSumAlong(o.outInts.Data(), o.ints.Data(), o.cols) },
		numpy: idioms{"np.cumsum(ints, 1, np.int32, outInts)"},
		torch: idioms{"torch.cumsum(ints, 1, dtype=torch.int32, out=outInts)"},
	},
	{
		name: "CumMax down columns", shape: square, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(scan.CumMax(o.out, o.a, 0)) },
		loop:  loopCumMaxDown,
		numpy: idioms{"np.maximum.accumulate(a, 0, out=out)", "by_rows(np.maximum, a, out)"},
		torch: idioms{"torch.cummax(a, 0, out=(out, outLongs))[0]", "by_rows(torch.maximum, a, out)"},
	},
	{
		name: "CumMaxIndex along rows", shape: square, bytes: 24,
		ours: func(o *operands) any {
			_, index, err := scan.CumMaxIndex(o.out, o.outLongs, o.a, 1)
			return xmat.Must(index, err)
		},
		loop:  loopCumMaxIndex,
		torch: idioms{"torch.cummax(a, 1, out=(out, outLongs))[1]"},
	},
	{
		name: "LogCumSumExp along rows", shape: square, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(scan.LogCumSumExp(o.out, o.a, 1)) },
		loop:  loopLogCumSumExp,
		numpy: idioms{"np.logaddexp.accumulate(a, 1, out=out)"},
		torch: idioms{"torch.logcumsumexp(a, 1, out=out)"},
	},
	{
		name: "CumCount of one lane", shape: lane, bytes: 8 + bit,
		ours:  func(o *operands) any { return xmat.Must(scan.CumCount(o.outLongs, o.p, 1)) },
		loop:  loopCumCount,
		numpy: idioms{"np.cumsum(p, 1, out=outLongs)", "np.cumsum(assign(outLongs, p), 1, out=outLongs)"},
		torch: idioms{"torch.cumsum(p, 1, out=outLongs)", "outLongs.copy_(p).cumsum_(1)"},
	},

	{
		name: "Less", shape: square, bytes: 16 + bit,
		ours:  func(o *operands) any { return xmat.Must(mask.Less(o.outMask, o.a, o.b)) },
		loop:  loopLess,
		numpy: idioms{"np.less(a, b, out=outMask)"},
		torch: idioms{"torch.lt(a, b, out=outMask)"},
	},
	{
		name: "And of masks", shape: square, bytes: 3 * bit,
		ours:  func(o *operands) any { return xmat.Must(mask.And(o.outMask, o.p, o.q)) },
		loop:  loopAnd,
		numpy: idioms{"np.logical_and(p, q, out=outMask)"},
		torch: idioms{"torch.logical_and(p, q, out=outMask)", "torch.bitwise_and(p, q, out=outMask)"},
	},
	{
		name: "Count of a mask", shape: square, bytes: bit,
		ours:  func(o *operands) any { return o.p.Count() },
		loop:  loopCount,
		numpy: idioms{"np.count_nonzero(p)"},
		torch: idioms{"torch.count_nonzero(p)"},
	},
	{
		name: "Where", shape: square, bytes: 24 + bit,
		ours:  func(o *operands) any { return xmat.Must(mask.Where(o.out, o.p, o.a, o.b)) },
		loop:  loopWhere,
		numpy: idioms{"np.where(p, a, b)"},
		torch: idioms{"torch.where(p, a, b, out=out)"},
	},
	{
		name: "Select", shape: square, bytes: 12 + bit,
		ours:  func(o *operands) any { return xmat.Must(mask.Select(o.a, o.p)) },
		loop:  loopSelect,
		numpy: idioms{"a[p]", "np.compress(p.ravel(), a.ravel())"},
		torch: idioms{"a[p]", "torch.masked_select(a, p)"},
	},

	{
		name: "Add, int32", shape: square, bytes: 12,
		ours:  func(o *operands) any { return xmat.Must(intmat.Add(o.outInts, o.ints, o.divisors)) },
		loop:  func(o *operands) any { return loopAdd(o.outInts.Data(), o.ints.Data(), o.divisors.Data()) },
		numpy: idioms{"np.add(ints, divisors, out=outInts)"},
		torch: idioms{"torch.add(ints, divisors, out=outInts)"},
	},
	{
		name: "FloorDiv, int32", shape: square, bytes: 12,
		ours:  func(o *operands) any { return xmat.Must(intmat.FloorDiv(o.outInts, o.ints, o.divisors)) },
		loop:  loopFloorDiv,
		numpy: idioms{"np.floor_divide(ints, divisors, out=outInts)"},
		torch: idioms{"torch.floor_divide(ints, divisors, out=outInts)"},
	},
	{
		name: "Sum along rows, int64", shape: square, bytes: 8,
		ours:  func(o *operands) any { return xmat.Must(intmat.Sum(o.perRow, o.longs, 1)) },
		loop:  loopSumAlong,
		numpy: idioms{"np.add.reduce(longs, 1, out=perRow)", "np.einsum('ij->i', longs, out=perRow)"},
		torch: idioms{"torch.sum(longs, 1, out=perRow)"},
	},
	{
		name: "Cast float64 to int32", shape: square, bytes: 12,
		ours:  func(o *operands) any { return xmat.Must(convert.Cast(o.outInts, o.a)) },
		loop:  loopToInt32,
		numpy: idioms{"assign(outInts, a)"},
		torch: idioms{"outInts.copy_(a)"},
	},
	{
		name: "Cast float32 to float16", shape: square, bytes: 6,
		ours:  func(o *operands) any { return xmat.Must(convert.Cast(o.out16, o.a32)) },
		loop:  loopToFloat16,
		numpy: idioms{"assign(out16, a32)"},
		torch: idioms{"out16.copy_(a32)"},
	},

	{
		name: "Add", shape: square, bytes: 24,
		ours:  func(o *operands) any { return xmat.Must(xmat.Add(o.out, o.a, o.b)) },
		gonum: func(o *operands) any { return floats.AddTo(o.out.Data(), o.a.Data(), o.b.Data()) },
		loop:  func(o *operands) any { return loopAdd(o.out.Data(), o.a.Data(), o.b.Data()) },
		numpy: idioms{"np.add(a, b, out=out)"},
		torch: idioms{"torch.add(a, b, out=out)"},
	},
	{
		name: "Exp", shape: square, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(xmat.Exp(o.out, o.a)) },
		gonum: gonumApply(func(_, _ int, x float64) float64 { return math.Exp(x) }),
		loop:  func(o *operands) any { return loopMap(o.out.Data(), o.a.Data(), math.Exp) },
		numpy: idioms{"np.exp(a, out=out)"},
		torch: idioms{"torch.exp(a, out=out)"},
	},
	{
		name: "Erf", shape: square, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(xmat.Erf(o.out, o.a)) },
		gonum: gonumApply(func(_, _ int, x float64) float64 { return math.Erf(x) }),
		loop:  func(o *operands) any { return loopMap(o.out.Data(), o.a.Data(), math.Erf) },
		torch: idioms{"torch.erf(a, out=out)"},
	},
	{
		name: "Sin", shape: square, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(xmat.Sin(o.out, o.a)) },
		gonum: gonumApply(func(_, _ int, x float64) float64 { return math.Sin(x) }),
		loop:  func(o *operands) any { return loopMap(o.out.Data(), o.a.Data(), math.Sin) },
		numpy: idioms{"np.sin(a, out=out)"},
		torch: idioms{"torch.sin(a, out=out)"},
	},
	{
		name: "Tanh, float32", shape: square, bytes: 8,
		ours:  func(o *operands) any { return xmat.Must(xmat.Tanh(o.out32, o.a32)) },
		loop:  func(o *operands) any { return loopMap(o.out32.Data(), o.a32.Data(), math.Tanh) },
		numpy: idioms{"np.tanh(a32, out=out32)"},
		torch: idioms{"torch.tanh(a32, out=out32)"},
	},

	{
		name: "Sum of all", shape: square, bytes: 8,
		ours:  func(o *operands) any { return xmat.Must(xmat.Sum(o.total, o.a)) },
		gonum: func(o *operands) any { return mat.Sum(o.gonumA) },
		loop:  loopSum,
		numpy: idioms{"a.sum()", "np.einsum('ij->', a)"},
		torch: idioms{"a.sum()"},
	},
	{
		name: "Sum down columns", shape: square, bytes: 8,
		ours:  func(o *operands) any { return xmat.Must(xmat.Sum(o.perColumn, o.a, 0)) },
		gonum: gonumSumDown, loop: loopSumDown,
		numpy: idioms{"np.add.reduce(a, 0, out=perColumn)", "np.matmul(ones, a, out=perColumn)"},
		torch: idioms{"torch.sum(a, 0, out=perColumn)", "torch.mv(a.T, ones, out=perColumn)"},
	},
	{
		name: "Var along rows", shape: square, bytes: 8,
		ours: func(o *operands) any {
			return xmat.Must(xmat.Var(xmat.Must(xmat.New(o.out.Data()[:o.rows], o.rows, 1)), o.a, 1))
		},
		gonum: byRows(func(row []float64) float64 { return stat.Variance(row, nil) }), loop: byRows(loopVariance),
		numpy: idioms{"np.var(a, 1, ddof=1)"},
		torch: idioms{"torch.var(a, 1)"},
	},
	{
		name: "ArgMax along rows", shape: square, bytes: 8,
		ours:  func(o *operands) any { return xmat.Must(xmat.ArgMax(o.perRow, o.a, 1)) },
		gonum: gonumArgMax, loop: loopArgMax,
		numpy: idioms{"a.argmax(1, out=perRow)"},
		torch: idioms{"torch.argmax(a, 1, out=perRow)"},
	},

	{
		name: "MatMul", shape: factors, bytes: 24,
		ours:  func(o *operands) any { return xmat.Must(xmat.MatMul(o.out, o.a, o.b)) },
		gonum: gonumMul,
		loop:  func(o *operands) any { return loopMatMul(o.out.Data(), o.a.Data(), o.b.Data(), o.cols) },
		numpy: idioms{"np.matmul(a, b, out=out)"},
		torch: idioms{"torch.mm(a, b, out=out)"},
	},
	{
		name: "MatMul, float32", shape: factors, bytes: 12,
		ours:  func(o *operands) any { return xmat.Must(xmat.MatMul(o.out32, o.a32, o.b32)) },
		gonum: gonumMul32,
		loop:  func(o *operands) any { return loopMatMul(o.out32.Data(), o.a32.Data(), o.b32.Data(), o.cols) },
		numpy: idioms{"np.matmul(a32, b32, out=out32)"},
		torch: idioms{"torch.mm(a32, b32, out=out32)"},
	},

	{
		name: "GELU, float32", shape: square, bytes: 8,
		ours:  func(o *operands) any { return xmat.Must(nn.GELU(o.out32, o.a32)) },
		loop:  func(o *operands) any { return loopMap(o.out32.Data(), o.a32.Data(), gelu) },
		torch: idioms{"F.gelu(a32, out=out32)"},
	},
	{
		name: "Softmax along rows, float32", shape: square, bytes: 8,
		ours:  func(o *operands) any { return xmat.Must(nn.Softmax(o.out32, o.a32, 1)) },
		loop:  loopSoftmax,
		torch: idioms{"torch.softmax(a32, 1, out=out32)"},
	},
	{
		name: "LayerNorm, float32", shape: square, bytes: 8,
		ours: func(o *operands) any {
			weight := xmat.Vector(o.weights(o.cols))
			return xmat.Must(nn.LayerNorm(o.out32, o.a32, weight, weight, epsilon))
		},
		loop:  loopLayerNorm,
		torch: idioms{"F.layer_norm(a32, weight.shape, weight, weight)"},
	},
	{
		name: "Conv1D, float32", shape: signals, bytes: 8,
		ours: func(o *operands) any {
			in, out := xmat.Must(o.a32.Reshape(-1, channels, samples)), xmat.Must(o.out32.Reshape(-1, channels, samples))
			weight := xmat.Must(xmat.New(o.weights(channels*channels*taps), channels, channels, taps))
			return xmat.Must(nn.Conv1D(out, in, weight, nil, nn.Conv{Same: true}))
		},
		loop: loopConv1D,
		torch: idioms{fmt.Sprintf("F.conv1d(a32.view(-1, %[1]d, %[2]d), b32.view(-1)[:%[1]d*%[1]d*%[3]d].view(%[1]d, %[1]d, -1), padding='same')",
			channels, samples, taps)},
	},
}

func cumSumAlong(name string, s shape, opts ...scan.Option) benchCase {
	return benchCase{
		name: name, shape: s, bytes: 16,
		ours:  func(o *operands) any { return xmat.Must(scan.CumSum(o.out, o.a, 1, opts...)) },
		gonum: gonumCumSumAlong,
		loop:  func(o *operands) any { return loopCumSumAlong(o.out.Data(), o.a.Data(), o.cols) },
		numpy: idioms{"np.cumsum(a, 1, out=out)"},
		torch: idioms{"torch.cumsum(a, 1, out=out)"},
	}
}

// calls yields the Go contestants that have the case, Cumulus first.
func (c benchCase) calls(yield func(contestant string, f call) bool) {
	_ = yield(cumulus, c.ours) && (c.gonum == nil || yield(gonum, c.gonum)) && yield(loop, c.loop)
}

// expressions yields each idiom of each Python contestant.
func (c benchCase) expressions(yield func(contestant, expression string) bool) {
	for i, e := range slices.Concat(c.numpy, c.torch) {
		contestant := numpy
		if i >= len(c.numpy) {
			contestant = torch
		}
		if !yield(contestant, e) {
			return
		}
	}
}
