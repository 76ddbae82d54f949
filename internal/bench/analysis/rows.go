package main

import (
	"context"
	"math"

	"github.com/cumulus/cumulus/expr"
	"github.com/cumulus/cumulus/group"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
	"github.com/cumulus/cumulus/random"
	"github.com/cumulus/cumulus/scan"
)

const cumulus = "Cumulus"

// rivals has an expression for each library, in the names that rivals.py sets.
type rivals map[string]string

// A row is one operation, down the columns.
type row struct {
	name   string
	ours   func(in *operands) any
	rivals rivals
}

type operands struct {
	a, b, gaps, out, edges *mat.Dense[float64]
	keys, positions, times *mat.Dense[int64]
}

const groups = 100

// newOperands returns prices of about 100, of which gaps lacks one in twenty.
func newOperands(rows, cols int) *operands {
	src := random.New(1)
	prices := func() *mat.Dense[float64] {
		return mat.Must(mat.AddScalar(nil, mat.Must(random.Normal[float64](nil, src, rows, cols)), 100))
	}
	missing := mat.Must(mask.LessScalar(nil, mat.Must(random.Uniform[float64](nil, src, rows, cols)), 0.05))
	in := &operands{
		a: prices(), b: prices(), gaps: mat.Must(mask.Fill(nil, prices(), missing, math.NaN())), out: prices(),
		edges: mat.Must(mat.Linspace[float64](96, 104, groups+1)),
		keys:  mat.Must(random.Integers[int64](nil, src, 0, groups, rows)), positions: mat.Must(mat.Zeros[int64](rows, cols)),
	}
	in.times = mat.Must(scan.CumSum(nil, mat.Must(intmat.AddScalar(nil, in.keys, 1)), 0))
	return in
}

func evaluate[T mat.Element](e expr.Array[T], dst *mat.Dense[T]) *mat.Dense[T] {
	err := expr.CPU{}.Eval(context.Background(), e.To(&dst))
	return mat.Must(dst, err)
}

var rows = []row{
	{"RollingMean of 20", func(in *operands) any { return mat.Must(scan.RollingMean(in.out, in.a, 0, 20)) }, rivals{
		"bottleneck": "bn.move_mean(a, 20, axis=0)", "numbagg": "numbagg.move_mean(a, window=20, axis=0)", "Polars": "table.select(each.rolling_mean(20))",
	}},
	{"RollingMean of 20, SkipNaN", func(in *operands) any {
		return mat.Must(scan.RollingMean(in.out, in.gaps, 0, 20, scan.SkipNaN(), scan.MinCount(1)))
	}, rivals{
		"bottleneck": "bn.move_mean(gaps, 20, 1, 0)", "numbagg": "numbagg.move_mean(gaps, window=20, min_count=1, axis=0)",
		"Polars": "gapped.select(each.rolling_mean(20, min_samples=1))",
	}},
	{"RollingMean by Times, of about 20", func(in *operands) any {
		return mat.Must(scan.RollingMean(in.out, in.a, 0, 1000, scan.Times(in.times)))
	}, rivals{"pandas": "timed_frame.rolling('1000ns').mean()", "Polars": "timed_table.select(pl.exclude('t').rolling_mean_by('t', '1000i'))"}},
	{"RollingStd of 20", func(in *operands) any { return mat.Must(scan.RollingStd(in.out, in.a, 0, 20)) }, rivals{
		"bottleneck": "bn.move_std(a, 20, axis=0, ddof=1)", "numbagg": "numbagg.move_std(a, window=20, axis=0)", "Polars": "table.select(each.rolling_std(20))",
	}},
	{"RollingMax of 20", func(in *operands) any { return mat.Must(scan.RollingMax(in.out, in.a, 0, 20)) }, rivals{
		"bottleneck": "bn.move_max(a, 20, axis=0)", "Polars": "table.select(each.rolling_max(20))",
	}},
	{"RollingMedian of 21", func(in *operands) any { return mat.Must(scan.RollingMedian(in.out, in.a, 0, 21)) }, rivals{
		"bottleneck": "bn.move_median(a, 21, axis=0)", "Polars": "table.select(each.rolling_median(21))",
	}},
	{"RollingMedian by Times, of about 20", func(in *operands) any {
		return mat.Must(scan.RollingMedian(in.out, in.a, 0, 1000, scan.Times(in.times)))
	}, rivals{"pandas": "timed_frame.rolling('1000ns').median()", "Polars": "timed_table.select(pl.exclude('t').rolling_median_by('t', '1000i'))"}},
	{"RollingCorr of 60", func(in *operands) any { return mat.Must(scan.RollingCorr(in.out, in.a, in.b, 0, 60)) }, rivals{
		"numbagg": "numbagg.move_corr(a, b, window=60, axis=0)",
	}},
	{"EWMean", func(in *operands) any { return mat.Must(scan.EWMean(in.out, in.a, 0, 0.1)) }, rivals{
		"numbagg": "numbagg.move_exp_nanmean(a, alpha=0.1, axis=0)", "Polars": "table.select(each.ewm_mean(alpha=0.1))",
	}},
	{"CumStd", func(in *operands) any { return mat.Must(scan.CumStd(in.out, in.a, 0)) }, rivals{
		"bottleneck": "bn.move_std(a, len(a), 1, 0, 1)", "pandas": "frame.expanding().std()",
	}},
	{"Recur", func(in *operands) any { return mat.Must(scan.Recur(in.out, mat.Scalar(0.9), in.a, 0)) }, rivals{
		"SciPy": "signal.lfilter([1], [1, -0.9], a, 0)",
	}},
	{"FillForward", func(in *operands) any { return mat.Must(scan.FillForward(in.out, in.gaps, 0)) }, rivals{
		"bottleneck": "bn.push(gaps, axis=0)", "numbagg": "numbagg.ffill(gaps, axis=0)", "Polars": "gapped.select(each.forward_fill())",
	}},
	{"Interpolate", func(in *operands) any { return mat.Must(scan.Interpolate(in.out, in.gaps, 0)) }, rivals{
		"Polars": "gapped.select(each.interpolate())",
	}},
	{"Sort", func(in *operands) any { return mat.Must(order.Sort(in.out, in.a, 0, order.Ascending)) }, rivals{
		"NumPy": "np.sort(a, 0)", "Polars": "table.select(each.sort())",
	}},
	{"ArgSort", func(in *operands) any { return mat.Must(order.ArgSort(in.positions, in.a, 0, order.Ascending)) }, rivals{
		"NumPy": "np.argsort(a, 0, stable=True)", "Polars": "table.select(each.arg_sort())",
	}},
	{"TopK of 10", func(in *operands) any {
		values, _, err := order.TopK(nil, nil, in.a, 0, 10)
		return mat.Must(values, err)
	}, rivals{"PyTorch": "torch.topk(tensor, 10, 0)[0]"}},
	{"Median", func(in *operands) any { return mat.Must(order.Median(nil, in.a, 0)) }, rivals{
		"NumPy": "np.median(a, 0)", "bottleneck": "bn.median(a, 0)", "Polars": "table.select(each.median())",
	}},
	{"RankData", func(in *operands) any { return mat.Must(order.RankData(in.out, in.a, 0, order.Average)) }, rivals{
		"bottleneck": "bn.rankdata(a, 0)", "Polars": "table.select(each.rank())",
	}},
	{"SearchSorted in 101", func(in *operands) any {
		return mat.Must(order.SearchSorted(in.positions, in.edges, in.a, order.Left))
	}, rivals{"NumPy": "np.searchsorted(edges, a)", "PyTorch": "torch.searchsorted(torch.from_numpy(edges), tensor)"}},
	{"Var", func(in *operands) any { return mat.Must(mat.Var(nil, in.a, 0)) }, rivals{
		"NumPy": "a.var(0, ddof=1)", "bottleneck": "bn.nanvar(a, 0, 1)", "PyTorch": "tensor.var(0)",
	}},
	{"SumBy 100 keys", func(in *operands) any { return mat.Must(group.SumBy(nil, in.a, 0, in.keys, groups)) }, rivals{
		"numbagg": "numbagg.group_nansum(a, keys, axis=0, num_labels=100).T",
		"PyTorch": "torch.zeros(100, a.shape[1], dtype=tensor.dtype).index_add_(0, key_tensor, tensor)",
	}},
	{"Histogram of 100 bins", func(in *operands) any { return mat.Must(group.Histogram(nil, in.a, in.edges)) }, rivals{
		"NumPy": "np.histogram(a, 100, (96, 104))[0]", "PyTorch": "torch.histc(tensor, 100, 96, 104)",
	}},
	{"expr: drawdown", func(in *operands) any {
		x := expr.Of(in.a)
		return evaluate(x.DivElem(x.CumMax(0)).AddScalar(-1).Min(0), nil)
	}, rivals{
		"NumPy": "np.divide(a, np.maximum.accumulate(a, 0, out=out), out=out).min(0) - 1", "Polars": "table.select((each / each.cum_max() - 1).min())",
	}},
	{"expr: count of breakouts", func(in *operands) any {
		x := expr.Of(in.a)
		return evaluate(x.Greater(x.RollingMean(0, 20).Add(x.RollingStd(0, 20).Scale(2))).Count(0), nil)
	}, rivals{
		"bottleneck": "(a > bn.move_mean(a, 20, axis=0) + 2 * bn.move_std(a, 20, axis=0, ddof=1)).sum(0)",
		"Polars":     "table.select((each > each.rolling_mean(20) + 2 * each.rolling_std(20)).sum())",
	}},
	{"expr: a formula of two tables", func(in *operands) any {
		x, y := expr.Of(in.a), expr.Of(in.b)
		return evaluate(x.Sub(y).DivElem(x.Add(y)).Where(x.Greater(y), x.MulElem(y).Scale(0.5).AddScalar(1)), in.out)
	}, rivals{
		"numexpr": "numexpr.evaluate('where(a > b, (a - b) / (a + b), a * b * 0.5 + 1)', {'a': a, 'b': b}, out=out)",
		"NumPy":   "np.where(a > b, (a - b) / (a + b), a * b * 0.5 + 1)",
	}},
}
