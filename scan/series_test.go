package scan_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

type (
	floats     = *mat.Dense[float64]
	seriesFunc func(dst, a floats, opts ...scan.Option) (floats, error)
)

func over(n int, f func(floats, mat.Matrix[float64], int, int, ...scan.Option) (floats, error)) seriesFunc {
	return func(dst, a floats, opts ...scan.Option) (floats, error) { return f(dst, a, 0, n, opts...) }
}

func weighted(alpha float64, f func(floats, mat.Matrix[float64], int, float64, ...scan.Option) (floats, error)) seriesFunc {
	return func(dst, a floats, opts ...scan.Option) (floats, error) { return f(dst, a, 0, alpha, opts...) }
}

func windowsOf(n int) map[string]seriesFunc {
	return map[string]seriesFunc{
		"Sum": over(n, scan.RollingSum[float64]), "Mean": over(n, scan.RollingMean[float64]), "Std": over(n, scan.RollingStd[float64]),
		"Max": over(n, scan.RollingMax[float64]), "Median": over(n, scan.RollingMedian[float64]),
		"Cov": func(dst, a floats, opts ...scan.Option) (floats, error) {
			return scan.RollingCov(dst, a, a, 0, n, opts...)
		},
	}
}

func noise(shape ...int) floats {
	a, r := mat.Must(mat.Zeros[float64](shape...)), rand.New(rand.NewPCG(1, 2))
	for i, data := 0, a.Data(); i < len(data); i++ {
		data[i] = r.NormFloat64()
	}
	return a
}

func sameBits(a, b []float64) bool { return slices.EqualFunc(a, b, kit.Same[float64]) }

func TestResultsDependOnlyOnTheirWindow(t *testing.T) {
	const n, at = 7, 103
	kit.Paths(t, func(t *testing.T) {
		for name, f := range windowsOf(n) {
			clean := mat.Must(f(nil, noise(400))).Data()
			for _, spike := range []float64{1e34, -math.MaxFloat64, math.Inf(1), math.NaN()} {
				spiked := noise(400)
				spiked.Data()[at] = spike
				if got := mat.Must(f(nil, spiked)).Data(); !sameBits(got[:at], clean[:at]) || !sameBits(got[at+n:], clean[at+n:]) {
					t.Errorf("%s: %v shows outside its windows", name, spike)
				}
			}
		}
	})
}

func TestSeriesHaveTheSameBitsOnAnyThreadsAndInOnePiece(t *testing.T) {
	all := windowsOf(33)
	all["long Mean"], all["EWStd"] = over(700, scan.RollingMean[float64]), weighted(0.2, scan.EWStd[float64])
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, a := range []floats{noise(150_001), noise(40_000, 3), noise(400, 600)} {
		for name, f := range all {
			for _, direction := range []scan.Option{{}, scan.Reverse()} {
				runtime.GOMAXPROCS(1)
				want := mat.Must(f(nil, a, direction, scan.Resume(new(scan.Carry)))).Data()
				runtime.GOMAXPROCS(3)
				if !sameBits(mat.Must(f(nil, a, direction)).Data(), want) {
					t.Errorf("%s of %v differs", name, a.Shape())
				}
			}
		}
	}
}

const streakWindow = 20

// streaky returns streaks of up to three such windows, of values whose sums are not exact, with some gaps.
func streaky(shape ...int) floats {
	const n = streakWindow
	a, r := noise(shape...), rand.New(rand.NewPCG(3, 4))
	data, cols := a.Data(), a.Len()/shape[0]
	for j := range cols {
		for i, left, x := j, 0, 0.0; i < len(data); i, left = i+cols, left-1 {
			if left == 0 {
				left, x = 1+r.IntN(3)*r.IntN(3*n/2), data[i]
			}
			data[i] = x
			if r.IntN(4*n) == 0 {
				data[i] = math.NaN()
			}
		}
	}
	return a
}

// The long shapes are cut into chunks, several to a task.
func TestWindowsOverStreaksHaveTheBitsOfPlainGo(t *testing.T) {
	rows := mat.Must(mat.Copy(nil, streaky(701, 21).T()))
	for _, a := range []floats{streaky(600_000), streaky(190_000, 3), streaky(700, 21), rows} {
		shape := a.Shape()
		axis := slices.Index(shape, slices.Max(shape))
		for _, opts := range [][]scan.Option{nil, {scan.SkipNaN(), scan.MinCount(1), scan.Reverse()}} {
			var want []float64
			kit.Paths(t, func(t *testing.T) {
				got := mat.Must(scan.RollingMean(nil, a, axis, streakWindow, opts...)).Data()
				if want == nil {
					want = got
				}
				if !sameBits(got, want) {
					t.Errorf("the means of shape %v with %d options differ", shape, len(opts))
				}
			})
		}
	}
}

// Without a mask, the lanes share their weights.
func TestAnEmptySkipChangesNoWeightedMean(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		for _, shape := range [][]int{{3000}, {2500, 3}, {1100, 37}} {
			a, none := noise(shape...), scan.Skip(mat.Must(mask.Zeros(shape...)))
			for _, alpha := range []float64{1e-4, 0.1, 0.5, 0.7} {
				for _, opts := range [][]scan.Option{nil, {scan.Recursive(), scan.MinCount(50)}} {
					got, want := mat.Must(scan.EWMean(nil, a, 0, alpha, opts...)), mat.Must(scan.EWMean(nil, a, 0, alpha, append(opts, none)...))
					if !sameBits(got.Data(), want.Data()) {
						t.Errorf("shape %v, alpha %v and %d options: the means differ", shape, alpha, len(opts))
					}
				}
			}
		}
	})
}

// Such lanes are cut into chunks that start from guesses.
// A level stretch, a spike, a NaN and a long gap each make some of those wrong.
func TestALongWeightedStatisticHasTheBitsOfItsSteps(t *testing.T) {
	t.Run("float64", testALongWeightedStatistic[float64])
	t.Run("float32", testALongWeightedStatistic[float32])
}

func testALongWeightedStatistic[T float64 | float32](t *testing.T) {
	const elements = 120_003
	disturbances := []func(i int, x float64) float64{
		func(_ int, x float64) float64 { return x },
		replacing(0.7, func(i int, _ float64) bool { return i > 20_000 && i < 70_000 }),
		replacing(1e300, func(i int, _ float64) bool { return i%2000 == 0 }),
		replacing(math.NaN(), func(i int, _ float64) bool { return i == 30_000 }),
		replacing(math.NaN(), func(i int, x float64) bool { return x > 1 || i > 55_000 && i < 61_000 }),
	}
	kit.Check(t, func(c kit.Case) {
		disturb := kit.Pick(c, disturbances...)
		data := kit.Tabulate([]int{elements}, func(i int) T { return T(disturb(i, c.Rand.NormFloat64())) }).Data
		a := mat.Must(mat.Must(mat.New(data, elements)).Reshape(-1, kit.Pick(c, 1, 1, 3)))
		restarts := kit.Tabulate(a.Shape()[:1], func(int) bool { return c.OneIn(9000) })
		options := slices.DeleteFunc([]scan.Option{
			scan.Reverse(), scan.Exclusive(), scan.Recursive(), scan.IgnoreGaps(), scan.KeepGaps(),
			scan.MinCount(kit.Pick(c, 5, 700)), scan.Restart(c.Mask(restarts)),
		}, func(scan.Option) bool { return !c.OneIn(4) })
		statistic, alpha := kit.Pick(c, scan.EWMean[T], scan.EWStd[T]), kit.Pick(c, 0.01, 0.1, 0.5, 1)
		own, skipsNaN := slices.Clone(options), c.OneIn(2)
		if skipsNaN {
			own = append(own, scan.SkipNaN())
		}
		in := a
		if skipsNaN && c.OneIn(3) { // the gaps are skipped numbers
			in, own = mat.Must(mat.FillNaN(nil, a, 7)), append(own, scan.Skip(mat.Must(mask.IsNaN(nil, a))))
		}
		got, err := statistic(nil, in, 0, alpha, own...)
		// Marks for the gaps in the place of SkipNaN keep a call from guessing, and from taking any step for steady.
		gaps := mat.Must(mask.Zeros(a.Shape()...))
		if skipsNaN {
			gaps = mat.Must(mask.IsNaN(gaps, a))
		}
		want := mat.Must(statistic(a, a, 0, alpha, append(options, scan.Skip(gaps))...))
		kit.Expect(c, kit.Plain[T]{Shape: a.Shape(), Data: want.Data()}, got, err)
	})
}

func replacing(value float64, isChosen func(i int, x float64) bool) func(int, float64) float64 {
	return func(i int, x float64) float64 {
		if isChosen(i, x) {
			return value
		}
		return x
	}
}

// Threads take chunks of the lane, some of which have no number at all.
func TestALongLaneIsFilledAcrossGapsOfAnyLength(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	kit.Paths(t, func(t *testing.T) {
		checkLongFill[float64](t)
		checkLongFill[float32](t)
	})
}

func checkLongFill[T float64 | float32](t *testing.T) {
	const n = 1 << 20
	nan := T(math.NaN())
	gappy, filled := slices.Repeat([]T{nan}, n), slices.Repeat([]T{nan}, n)
	for i, gap := 5, 1; i < n; i, gap = i+gap, gap+1+gap/4 {
		gappy[i] = T(i)
		for j := i; j < min(n, i+gap); j++ {
			filled[j] = T(i)
		}
	}
	for _, options := range [][]scan.Option{nil, {scan.Reverse()}} {
		got, err := scan.FillForward(nil, mat.Vector(gappy), 0, options...)
		kit.Expect(t, kit.Plain[T]{Shape: []int{n}, Data: filled}, got, err)
		slices.Reverse(gappy)
		slices.Reverse(filled)
	}
}

func TestMeansAndVariancesAtTheExtremes(t *testing.T) {
	last := func(f seriesFunc, values ...float64) float64 {
		return mat.Must(f(nil, mat.Vector(values))).Data()[len(values)-1]
	}
	means := []seriesFunc{over(3, scan.RollingMean[float64]), weighted(0.3, scan.EWMean[float64])}
	variances := []seriesFunc{over(3, scan.RollingVar[float64]), weighted(0.3, scan.EWVar[float64])}
	kit.Paths(t, func(t *testing.T) {
		for i, mean := range means {
			for _, v := range []float64{0.1, 5e-324, math.MaxFloat64} {
				if m, variance := last(mean, v, v, v, v), last(variances[i], v, v, v, v); m != v || variance != 0 {
					t.Errorf("form %d: equal values %v have mean %v and variance %v", i, v, m, variance)
				}
			}
			if m := last(mean, -1e308, 1.7e308, 1.6e308, -1.7e308); !(math.Abs(m) < 1e308) {
				t.Errorf("form %d: large values have mean %v", i, m)
			}
			if far, near := last(variances[i], 1e9+1, 1e9+5, 1e9+2, 1e9+3), last(variances[i], 1, 5, 2, 3); far != near {
				t.Errorf("form %d: an offset moves the variance from %v to %v", i, near, far)
			}
		}
	})
}

// Nine lanes go through the vectors, and one through a queue.
func TestMeansByTimesKeepTinyAndHugeElements(t *testing.T) {
	times := scan.Times(mat.Must(mat.Arange[int64](4)))
	kit.Paths(t, func(t *testing.T) {
		for _, unit := range []float64{5e-324, 0x1.23456789abcp-1000, 0x1p1020} {
			for _, lanes := range []int{1, 9} {
				a := mat.Must(mat.Full[float64](unit, 4, lanes))
				mat.Must(mat.MulElem(a, a, mat.Must(mat.Vector([]float64{15, 13, 11, 3}).Reshape(4, 1))))
				means := mat.Must(scan.RollingMean(nil, a, 0, 3, times))
				for i, got := range means.Data() {
					if want := unit * []float64{15, 14, 13, 9}[i/lanes]; got != want {
						t.Errorf("in %d lanes, mean %d is %v, want %v", lanes, i, got, want)
					}
				}
			}
		}
	})
}

func TestSquaresOutOfRangeGiveNoFalseCorrelation(t *testing.T) {
	y := noise(40, 9)
	kit.Paths(t, func(t *testing.T) {
		for _, scale := range []float64{1e-170, 3e153, 1e154, 1e160} {
			x := mat.Must(mat.Scale(nil, y, scale))
			for _, opts := range [][]scan.Option{nil, {scan.MinCount(2)}} {
				got := mat.Must(scan.RollingCorr(nil, x, mat.Must(mat.Abs(nil, y)), 0, 3, opts...)).Data()
				for i, want := range mat.Must(scan.RollingCorr(nil, y, mat.Must(mat.Abs(nil, y)), 0, 3, opts...)).Data() {
					if math.Abs(got[i]-want) > 1e-9 {
						t.Fatalf("scaled by %v, element %d is %v, want %v or NaN", scale, i, got[i], want)
					}
				}
			}
		}
	})
}

// Full windows multiply by a reciprocal, and the others divide. The sums of small whole numbers are exact in both.
func TestTheVarianceOfAFullWindowIsTheRoundedQuotient(t *testing.T) {
	a := mat.Must(mat.Round(nil, mat.Must(mat.Scale(nil, noise(600, 9), 10_000))))
	kit.Paths(t, func(t *testing.T) {
		for n := 2; n < 300; n++ {
			for _, opts := range [][]scan.Option{nil, {scan.Population()}} {
				full, counted := mat.Must(scan.RollingVar(nil, a, 0, n, opts...)), mat.Must(scan.RollingVar(nil, a, 0, n, append(opts, scan.MinCount(1))...))
				if first := 9 * (n - 1); !sameBits(full.Data()[first:], counted.Data()[first:]) {
					t.Fatalf("windows of %d have other bits under MinCount", n)
				}
			}
		}
	})
}

func TestBadSeriesArgumentsChangeNothing(t *testing.T) {
	sum, times := over(2, scan.RollingSum[float64]), func(t ...int64) scan.Option { return scan.Times(mat.Vector(t)) }
	quantile := func(dst, a floats, opts ...scan.Option) (floats, error) {
		return scan.RollingQuantile(dst, a, 0, 2, math.NaN(), opts...)
	}
	type options = []scan.Option
	for name, c := range map[string]struct {
		f       seriesFunc
		options options
		want    error
	}{
		"no window":          {over(0, scan.RollingSum[float64]), nil, mat.ErrArgument},
		"another window":     {over(3, scan.RollingSum[float64]), nil, mat.ErrArgument},
		"a NaN quantile":     {quantile, nil, mat.ErrArgument},
		"a large alpha":      {weighted(1.5, scan.EWMean[float64]), nil, mat.ErrArgument},
		"a lead":             {over(-1, scan.Lag[float64]), nil, mat.ErrArgument},
		"Center":             {sum, options{scan.Center()}, mat.ErrArgument},
		"negative MinCount":  {sum, options{times(5, 6, 7), scan.MinCount(-1)}, mat.ErrArgument},
		"a foreign option":   {sum, options{times(5, 6, 7), scan.Limit(1)}, mat.ErrArgument},
		"Times twice":        {sum, options{times(5, 6, 7), times(5, 6, 7)}, mat.ErrArgument},
		"no Times":           {sum, nil, mat.ErrArgument},
		"short Times":        {sum, options{times(5, 6)}, mat.ErrShape},
		"falling Times":      {sum, options{times(5, 7, 6)}, mat.ErrArgument},
		"Times before these": {sum, options{times(3, 6, 7)}, mat.ErrArgument},
	} {
		var carry scan.Carry
		mat.Must(sum(nil, mat.Vector([]float64{10}), times(4), scan.Resume(&carry)))
		dst, a := mat.Vector([]float64{9, 9, 9}), mat.Vector([]float64{1, 2, 3})
		if got, err := c.f(dst, a, append(c.options, scan.Resume(&carry))...); got != nil || !errors.Is(err, c.want) || !sameBits(dst.Data(), []float64{9, 9, 9}) {
			t.Errorf("%s: got %v and %v, and dst is %v", name, got, err, dst)
		}
		restart := scan.Restart(mat.Must(mask.New([]bool{false, false, true}, 3)))
		if got := mat.Must(sum(nil, a, times(5, 6, 0), restart, scan.Resume(&carry))).Data(); !sameBits(got, []float64{11, 3, 3}) {
			t.Errorf("%s: the series goes on with %v", name, got)
		}
	}
	if _, err := scan.Lag(nil, mat.Vector([]int32{1}), 0, 1, scan.Blank(0.5)); !errors.Is(err, mat.ErrRange) {
		t.Errorf("a blank that does not fit gives %v", err)
	}
}

// BenchmarkWindowLengths should be flat, but for the median, and BenchmarkLaneLengths flat in its rate and its bytes.
func BenchmarkWindowLengths(b *testing.B) {
	for _, name := range []string{"Mean", "Std", "Max", "Median"} {
		for n := 10; n <= 100_000; n *= 10 {
			benchmarkSeries(b, name+"/"+strconv.Itoa(n), windowsOf(n)[name], 40_000_000)
		}
	}
}

func BenchmarkLaneLengths(b *testing.B) {
	for steps := 10; steps <= 100_000_000; steps *= 10 {
		benchmarkSeries(b, strconv.Itoa(steps), windowsOf(5)["Mean"], steps)
	}
}

func benchmarkSeries(b *testing.B, name string, f seriesFunc, steps int) {
	b.Run(name, func(b *testing.B) {
		a, dst := noise(steps), noise(steps)
		b.SetBytes(int64(16 * steps))
		b.ReportAllocs()
		for b.Loop() {
			mat.Must(f(dst, a))
		}
	})
}

// Segments that all lanes share are scanned by kernels that read no mask. Two tables with a mark for each element are not.
func TestSharedRestartsHaveTheBitsOfOwnOnes(t *testing.T) {
	t.Run("float64", testSharedRestarts[float64])
	t.Run("float32", testSharedRestarts[float32])
}

func testSharedRestarts[T float64 | float32](t *testing.T) {
	type D = *mat.Dense[T]
	weighted := func(dst D, a mat.Matrix[T], axis int, opts ...scan.Option) (D, error) {
		return scan.EWStd(dst, a, axis, 0.2, opts...)
	}
	recur := func(dst D, a mat.Matrix[T], axis int, opts ...scan.Option) (D, error) {
		return scan.Recur(dst, mat.Vector([]T{0.5}), a, axis, opts...)
	}
	kit.Check(t, func(c kit.Case) {
		all := []func(D, mat.Matrix[T], int, ...scan.Option) (D, error){scan.CumMean[T], weighted, scan.CumSum[T], scan.CumProd[T], scan.CumMax[T], scan.FillForward[T], recur}
		which, lanes, axis := c.Rand.IntN(len(all)), kit.Pick(c, 1, 1, 2, 5, 70), c.Rand.IntN(2)
		steps, odds := (5000+c.Rand.IntN(20_000))/lanes, kit.Pick(c, 2, 30, 150, 2000, math.MaxInt)
		shapeOf := func(steps, lanes int) []int { return [][]int{{steps, lanes}, {lanes, steps}}[axis] }
		quiet := c.Rand.IntN(2 * steps) // from where a long segment may lie among the short
		starts := kit.Tabulate(shapeOf(steps, 1), func(k int) bool { return c.OneIn(odds) && (k < quiet || k > quiet+3000) })
		shape := shapeOf(steps, lanes)
		options := slices.DeleteFunc([]scan.Option{scan.Reverse(), scan.Exclusive(), scan.SkipNaN(), scan.Skip(c.Mask(c.Bools(shape)))},
			func(scan.Option) bool { return c.OneIn(2) })
		if takesFrom := which > 1; takesFrom && c.OneIn(4) {
			options = append(options, scan.FromScalar(2))
		}
		a, resumes := kit.Dense(c, kit.Values[T](c, shape)), [2]scan.Option{}
		if c.OneIn(3) {
			resumes = [...]scan.Option{scan.Resume(new(scan.Carry)), scan.Resume(new(scan.Carry))}
		}
		own := c.Mask(kit.Tabulate(append([]int{2}, shape...), func(k int) bool { return starts.At(shape, k%a.Len()) }))
		for range 2 { // the second goes on from the first
			twice := mat.Must(all[which](nil, mat.Must(mat.Stack(nil, 0, a, a)), 1+axis, append(options, resumes[0], scan.Restart(own))...))
			got, err := all[which](kit.Pick(c, nil, nil, a), a, axis, append(options, resumes[1], scan.Restart(c.Mask(starts)))...)
			kit.Expect(c, kit.Plain[T]{Shape: shape, Data: twice.Data()[:a.Len()]}, got, err)
		}
	})
}

// Few marks that the lanes share are blanked a step at a time.
func TestLagsBlankTheSameStepsForSharedRestarts(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		shape, n := []int{1 + c.Rand.IntN(3), 1 + c.Rand.IntN(300), 1 + c.Rand.IntN(9)}, kit.Pick(c, -2, 1, 3)
		starts := kit.Tabulate([]int{shape[1], 1}, func(int) bool { return c.OneIn(50) })
		a, course := kit.Dense(c, kit.Values[int32](c, shape)), kit.Pick(c, scan.Option{}, scan.Reverse())
		own := c.Mask(kit.Tabulate(shape, func(k int) bool { return starts.At(shape, k) }))
		want := mat.Must(scan.Diff(nil, a, 1, n, course, scan.Blank(7), scan.Restart(own)))
		got, err := scan.Diff(nil, a, 1, n, course, scan.Blank(7), scan.Restart(c.Mask(starts)))
		kit.Expect(c, kit.Plain[int32]{Shape: shape, Data: want.Data()}, got, err)
	})
}

// BenchmarkFeed has pieces of a few rows.
func BenchmarkFeed(b *testing.B) {
	const lanes, turns = 1000, 7
	for _, steps := range []int{1, 16, 100} {
		var pieces []*mat.Dense[float64]
		for all := mat.Must(noise((steps+turns)*lanes).Reshape(-1, lanes)); len(pieces) < turns; {
			pieces = append(pieces, mat.Must(all.Slice(0, len(pieces), len(pieces)+steps)))
		}
		dst := mat.Must(mat.Zeros[float64](steps, lanes))
		for _, n := range []int{20, 250, 2000} {
			for i, f := range [...]func(*mat.Dense[float64], mat.Matrix[float64], int, int, ...scan.Option) (*mat.Dense[float64], error){
				scan.RollingMean[float64], scan.RollingMedian[float64],
			} {
				resume, turn := scan.Resume(new(scan.Carry)), 0
				feed := func() {
					turn++
					mat.Must(f(dst, pieces[turn%turns], 0, n, resume))
				}
				for turn*steps < 3*n { // until the windows are full, and have their room
					feed()
				}
				benchmarkEach(b, fmt.Sprintf("%s/%d/rows=%d", [...]string{"Mean", "Median"}[i], n, steps), dst.Len(), feed)
			}
		}
	}
}

// BenchmarkSegments has groups of rows, whose lengths are random about a mean. The times of each group start anew.
func BenchmarkSegments(b *testing.B) {
	const elements = 100_000
	r := rand.New(rand.NewPCG(1, 2))
	for _, columns := range []int{1, 4} {
		rows := elements / columns
		a, dst := mat.Must(noise(elements).Reshape(rows, columns)), mat.Must(noise(elements).Reshape(rows, columns))
		intervals := mat.Must(mat.New(kit.Tabulate([]int{rows}, func(int) int64 { return r.Int64N(5) }).Data, rows, 1))
		for _, mean := range []int{10, 200, math.MaxInt32} {
			restart := scan.Restart(mat.Must(mask.New(kit.Tabulate([]int{rows}, func(int) bool { return r.IntN(mean) == 0 }).Data, rows, 1)))
			times := scan.Times(mat.Must(scan.CumSum(nil, intervals, 0, restart)))
			add := func(name string, call func()) {
				benchmarkEach(b, fmt.Sprintf("%s/%d/columns=%d", name, mean, columns), elements, call)
			}
			add("CumSum", func() { mat.Must(scan.CumSum(dst, a, 0, restart)) })
			add("EWMean", func() { mat.Must(scan.EWMean(dst, a, 0, 0.1, restart)) })
			add("PctChange", func() { mat.Must(scan.PctChange(dst, a, 0, 1, restart)) })
			add("RollingMean", func() { mat.Must(scan.RollingMean(dst, a, 0, 20, restart)) })
			add("RollingSumByTimes", func() { mat.Must(scan.RollingSum(dst, a, 0, 40, restart, times)) })
		}
	}
}

func benchmarkEach(b *testing.B, name string, elements int, call func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			call()
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(elements), "ns/element")
	})
}
