package gpu_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/internal/cuda/cudatest"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// seriesArguments are those beside the arrays, of which an operation takes what it needs.
type seriesArguments struct {
	axis, n  int
	fraction float64
	options  []scan.Option
}

// A seriesTwin is an operation on both sides, with the names of the options to try. One that ends
// in ! is always given. Feed adds many short pieces.
type seriesTwin[T mat.Element] struct {
	host    func(a, b mat.Matrix[T], s seriesArguments) (*mat.Dense[T], error)
	device  func(dst, a, b *gpu.Dense[T], s seriesArguments) (*gpu.Dense[T], error)
	options string
	isExact bool
}

const (
	runningOptions = "Reverse Restart Skip SkipNaN Exclusive Resume "
	windowOptions  = runningOptions + "Center Times "
	gapOptions     = "MinCount KeepGaps "
	lagOptions     = "Reverse Restart Blank Resume Lead "
)

func alongAxis[T mat.Element](host func(*mat.Dense[T], mat.Matrix[T], int, ...scan.Option) (*mat.Dense[T], error), device deviceScan[T], options string) seriesTwin[T] {
	return seriesTwin[T]{
		host: func(a, _ mat.Matrix[T], s seriesArguments) (*mat.Dense[T], error) {
			return host(nil, a, s.axis, s.options...)
		},
		device: func(dst, a, _ *gpu.Dense[T], s seriesArguments) (*gpu.Dense[T], error) {
			return device(dst, a, s.axis, s.options...)
		},
		options: options,
	}
}

// withParameter is for an operation that takes a window, a lag or an alpha.
func withParameter[T mat.Element, P int | float64](
	host func(*mat.Dense[T], mat.Matrix[T], int, P, ...scan.Option) (*mat.Dense[T], error),
	device func(dst, a *gpu.Dense[T], axis int, p P, opts ...scan.Option) (*gpu.Dense[T], error), options string,
) seriesTwin[T] {
	parameter := func(s seriesArguments) P {
		if P(1)/2 == 0 {
			return P(s.n)
		}
		return P(s.fraction)
	}
	return seriesTwin[T]{
		host: func(a, _ mat.Matrix[T], s seriesArguments) (*mat.Dense[T], error) {
			return host(nil, a, s.axis, parameter(s), s.options...)
		},
		device: func(dst, a, _ *gpu.Dense[T], s seriesArguments) (*gpu.Dense[T], error) {
			return device(dst, a, s.axis, parameter(s), s.options...)
		},
		options: options,
	}
}

func ofPair[T mat.Element](
	host func(*mat.Dense[T], mat.Matrix[T], mat.Matrix[T], int, int, ...scan.Option) (*mat.Dense[T], error),
	device func(dst, a, b *gpu.Dense[T], axis, n int, opts ...scan.Option) (*gpu.Dense[T], error), options string,
) seriesTwin[T] {
	return seriesTwin[T]{
		host: func(a, b mat.Matrix[T], s seriesArguments) (*mat.Dense[T], error) {
			return host(nil, a, b, s.axis, s.n, s.options...)
		},
		device: func(dst, a, b *gpu.Dense[T], s seriesArguments) (*gpu.Dense[T], error) {
			return device(dst, a, b, s.axis, s.n, s.options...)
		},
		options: options,
	}
}

func (t seriesTwin[T]) exactly() seriesTwin[T] {
	t.isExact = true
	return t
}

// ofMarks tries an operation on masks on the marks of a's elements that are above a bound.
func ofMarks(above int64,
	host func(m *mask.Dense, s seriesArguments) (*mask.Dense, error), device func(m *gpu.Mask, s seriesArguments) (*gpu.Mask, error), options string,
) seriesTwin[int64] {
	return seriesTwin[int64]{
		func(a, _ mat.Matrix[int64], s seriesArguments) (*mat.Dense[int64], error) {
			return convert.FromMask[int64](nil, mat.Must(host(mat.Must(mask.GreaterScalar(nil, a, above)), s)))
		},
		func(dst, a, _ *gpu.Dense[int64], s seriesArguments) (*gpu.Dense[int64], error) {
			marks := mat.Must(device(mat.Must(gpu.GreaterScalar(nil, a, above)), s))
			if m := mat.Must(marks.Download(nil)); m.Len()%64 > 0 && m.Words()[m.Len()/64]>>(m.Len()%64) != 0 {
				return nil, errors.New("spare bits are set")
			}
			return gpu.FromMask(dst, marks)
		},
		options, true,
	}
}

func seriesOf[T mat.Element](floatOptions string) map[string]seriesTwin[T] {
	return map[string]seriesTwin[T]{
		"RollingSum":  withParameter(scan.RollingSum[T], gpu.RollingSum[T], windowOptions+floatOptions),
		"RollingMax":  withParameter(scan.RollingMax[T], gpu.RollingMax[T], windowOptions+floatOptions).exactly(),
		"RollingMin":  withParameter(scan.RollingMin[T], gpu.RollingMin[T], windowOptions+floatOptions).exactly(),
		"FillForward": alongAxis(scan.FillForward[T], gpu.FillForward[T], runningOptions+"From Limit Blank").exactly(),
		"Lag":         withParameter(scan.Lag[T], gpu.Lag[T], lagOptions+"From").exactly(),
		"Diff":        withParameter(scan.Diff[T], gpu.Diff[T], lagOptions+"From").exactly(),
	}
}

func floatSeries[T mat.Float](r *rig) {
	const windows, moments, weights = windowOptions + gapOptions, runningOptions + gapOptions, "Recursive IgnoreGaps "
	type device = *gpu.Dense[T]
	checkSeries(r, seriesOf[T](gapOptions))
	checkSeries(r, map[string]seriesTwin[T]{
		"RollingMean":   withParameter(scan.RollingMean[T], gpu.RollingMean[T], windows),
		"RollingVar":    withParameter(scan.RollingVar[T], gpu.RollingVar[T], windows+"Population"),
		"RollingStd":    withParameter(scan.RollingStd[T], gpu.RollingStd[T], windows+"Population"),
		"RollingCov":    ofPair(scan.RollingCov[T], gpu.RollingCov[T], windows+"Population"),
		"RollingCorr":   ofPair(scan.RollingCorr[T], gpu.RollingCorr[T], windows),
		"RollingMedian": withParameter(scan.RollingMedian[T], gpu.RollingMedian[T], windows).exactly(),
		"RollingQuantile": {
			func(a, _ mat.Matrix[T], s seriesArguments) (*mat.Dense[T], error) {
				return scan.RollingQuantile(nil, a, s.axis, s.n, s.fraction, s.options...)
			},
			func(dst, a, _ device, s seriesArguments) (device, error) {
				return gpu.RollingQuantile(dst, a, s.axis, s.n, s.fraction, s.options...)
			},
			windows, true,
		},
		"CumMax":  alongAxis(scan.CumMax[T], gpu.CumMax[T], runningOptions+"KeepGaps").exactly(),
		"CumMean": alongAxis(scan.CumMean[T], gpu.CumMean[T], moments),
		"CumVar":  alongAxis(scan.CumVar[T], gpu.CumVar[T], moments+"Population"),
		"CumStd":  alongAxis(scan.CumStd[T], gpu.CumStd[T], moments+"Population"),
		"EWMean":  withParameter(scan.EWMean[T], gpu.EWMean[T], moments+weights),
		"EWVar":   withParameter(scan.EWVar[T], gpu.EWVar[T], moments+weights+"Population"),
		"EWStd":   withParameter(scan.EWStd[T], gpu.EWStd[T], moments+weights+"Population"),
		"Recur": {
			func(a, decay mat.Matrix[T], s seriesArguments) (*mat.Dense[T], error) {
				return scan.Recur(nil, decay, a, s.axis, s.options...)
			},
			func(dst, a, decay device, s seriesArguments) (device, error) {
				return gpu.Recur(dst, decay, a, s.axis, s.options...)
			},
			runningOptions + "From KeepGaps", false,
		},
		"Interpolate": alongAxis(scan.Interpolate[T], gpu.Interpolate[T], "Reverse Restart Skip Limit Times").exactly(),
		"PctChange":   withParameter(scan.PctChange[T], gpu.PctChange[T], lagOptions+"From").exactly(),
	})
}

func seriesOfMarks(above int64) map[string]seriesTwin[int64] {
	type arguments = seriesArguments
	return map[string]seriesTwin[int64]{
		"CumAny": ofMarks(above, func(m *mask.Dense, s arguments) (*mask.Dense, error) {
			return scan.CumAny(nil, m, s.axis, s.options...)
		},
			func(m *gpu.Mask, s arguments) (*gpu.Mask, error) { return gpu.CumAny(m, m, s.axis, s.options...) }, runningOptions),
		"CumAll": ofMarks(above, func(m *mask.Dense, s arguments) (*mask.Dense, error) {
			return scan.CumAll(nil, m, s.axis, s.options...)
		},
			func(m *gpu.Mask, s arguments) (*gpu.Mask, error) { return gpu.CumAll(nil, m, s.axis, s.options...) }, runningOptions),
		"LagMask": ofMarks(above, func(m *mask.Dense, s arguments) (*mask.Dense, error) {
			return scan.LagMask(nil, m, s.axis, s.n, s.options...)
		},
			func(m *gpu.Mask, s arguments) (*gpu.Mask, error) { return gpu.LagMask(m, m, s.axis, s.n, s.options...) }, lagOptions),
	}
}

func maskSeries(r *rig) {
	type arguments = seriesArguments
	checkSeries(r, seriesOf[int64](""))
	checkSeries(r, seriesOfMarks(0))
	checkSeries(r, map[string]seriesTwin[int64]{
		"RollingCount": {
			func(a, _ mat.Matrix[int64], s arguments) (*mat.Dense[int64], error) {
				return scan.RollingCount(nil, mat.Must(mask.GreaterScalar(nil, a, 0)), s.axis, s.n, s.options...)
			},
			func(dst, a, _ *gpu.Dense[int64], s arguments) (*gpu.Dense[int64], error) {
				return gpu.RollingCount(dst, mat.Must(gpu.GreaterScalar(nil, a, 0)), s.axis, s.n, s.options...)
			},
			windowOptions, true,
		},
	})
}

func TestSeriesEqualTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, floatSeries[float64], floatSeries[float32], floatSeries[mat.Float16], floatSeries[mat.BFloat16],
		func(r *rig) { checkSeries(r, seriesOf[int32]("")) }, maskSeries)
}

func checkSeries[T mat.Element](r *rig, all map[string]seriesTwin[T]) {
	cases := []scanCase{{[]int{200}, 0}, {[]int{9, 31}, 1}, {[]int{40, 3, 2}, 0}, {[]int{9001}, 0}, {[]int{600, 18}, 0}}
	forCases(r, all, func(r *rig, twin seriesTwin[T]) {
		for _, c := range cases {
			if !r.thinnedOut(5) {
				twin.check(r, c)
			}
		}
	})
}

// check holds the device, perhaps in pieces, to one call on the host.
func (t seriesTwin[T]) check(r *rig, c scanCase) {
	t.checkWindow(r, c, 1+r.IntN([]int{4, 30, 300}[r.IntN(3)]))
}

// checkWindow is check for a given window or lag.
func (t seriesTwin[T]) checkWindow(r *rig, c scanCase, n int) {
	has, odds := map[string]bool{}, 2+r.IntN(4)
	for _, name := range strings.Fields(t.options) {
		name, isAlways := strings.CutSuffix(name, "!")
		has[name] = r.IntN(odds) == 0 || isAlways
	}
	has["Center"] = has["Center"] && !has["Exclusive"] && !has["Times"]
	s := seriesArguments{axis: c.axis, n: n, fraction: []float64{0.02, 0.3, 1}[r.IntN(3)]}
	if has["Lead"] {
		s.n = -s.n
	}
	gaps := []int{4, 2 * c.steps()}[r.IntN(2)]
	a := twinsOf[T](r, normal(1, 3).sprinkled(gaps, math.NaN()), r.anyPlacement(), c.shape...)
	b := twinsOf[T](r, normal(0.5, 0.2).sprinkled(gaps, math.NaN()), r.anyPlacement(), c.shape...)
	o := drawSeriesOptions(r, c, has)
	s.options, _ = o.of(0, c.steps())
	want := mat.Must(t.host(a.host, b.host, s))

	cuts, carry := []int{0, c.steps()}, scan.Option{}
	if has["Resume"] && !has["Center"] && !has["Lead"] {
		cut := r.IntN(c.steps())
		cuts, carry = append(cuts, cut, cut, cut+1, r.IntN(c.steps())), scan.Resume(new(scan.Carry))
		for longest := []int{1, 3, 40}[r.IntN(3)]; has["Feed"] && cut < c.steps() && len(cuts) < 90; cut += 1 + r.IntN(longest) {
			cuts = append(cuts, cut)
		}
		slices.Sort(cuts)
	}
	for i := range len(cuts) - 1 {
		if has["Reverse"] {
			i = len(cuts) - 2 - i
		}
		start, end := cuts[i], cuts[i+1]
		x := a.slice(c.axis, start, end).device
		_, s.options = o.of(start, end)
		s.options = append(s.options, carry)
		got := mat.Must(t.device([]*gpu.Dense[T]{nil, x}[r.IntN(2)], x, b.slice(c.axis, start, end).device, s))
		what, part := fmt.Sprintf("%v, n %d, %v, steps %d to %d", has, s.n, s.fraction, start, end), mat.Must(want.Slice(c.axis, start, end)).Clone()
		if t.isExact {
			wantSameArray(r, what, got, part)
		} else {
			wantWithin(r, what, got, part, tolerance{ulps: map[bool]float64{true: 4096, false: 1}[elem.KindOf[T]() == elem.Float64], scale: 1})
		}
	}
}

type seriesOptions struct {
	scanCase
	has           map[string]bool
	shared        []scan.Option
	skip, restart maskTwins
	times         twins[int64]
}

func drawSeriesOptions(r *rig, c scanCase, has map[string]bool) seriesOptions {
	restarting := slices.Clone(c.shape)
	for axis := range restarting {
		if axis != c.axis && r.IntN(3) == 0 { // its lanes share their restarts
			restarting[axis] = 1
		}
	}
	o := seriesOptions{scanCase: c, has: has, skip: r.marks(4, c.shape...), restart: r.marks(1+c.steps()/4, restarting...)}
	o.times = uploaded(r, mat.Must(scan.CumSum(nil, r.intervals(c.steps()), 0)))
	if has["Times"] && has["Restart"] && r.IntN(2) == 0 {
		o.letTimesFall(r)
	}
	o.shared = o.pick(map[string]scan.Option{
		"Reverse": scan.Reverse(), "Exclusive": scan.Exclusive(), "SkipNaN": scan.SkipNaN(), "Center": scan.Center(), "KeepGaps": scan.KeepGaps(),
		"Population": scan.Population(), "Recursive": scan.Recursive(), "IgnoreGaps": scan.IgnoreGaps(),
		"MinCount": scan.MinCount(r.IntN(4)), "Limit": scan.Limit(r.IntN(4)), "Blank": scan.Blank(7), "From": scan.FromScalar(2),
	})
	return o
}

// intervals returns the differences of some times. They are 1.5 on average, or else come in bursts with long pauses.
func (r *rig) intervals(steps int) *mat.Dense[int64] {
	intervals := sampleOf[int64](r, wholeNumbers(0, 3), []int{steps})
	if burst := 1 + r.IntN(2*steps); r.IntN(2) == 0 {
		for i, data, scale := 0, intervals.Data(), int64(1); i < steps; i++ {
			data[i] = data[i] * scale / 3
			if r.IntN(burst) == 0 || i%700 == 0 {
				data[i], scale = r.Int64N(3000), []int64{0, 1, 3, 100}[r.IntN(4)]
			}
		}
	}
	return intervals
}

// letTimesFall makes the rows those of several users, each in the order of time.
func (o *seriesOptions) letTimesFall(r *rig) {
	shape := slices.Repeat([]int{1}, len(o.shape))
	shape[o.axis] = o.steps()
	users := r.marks(2+r.IntN(o.steps()), o.steps()).host
	o.times = uploaded(r, mat.Must(scan.CumSum(nil, r.intervals(o.steps()), 0, scan.Restart(users))))
	if o.has["Reverse"] {
		users = mat.Must(scan.LagMask(nil, users, 0, -1))
	}
	o.restart.host = mat.Must(mask.Or(nil, o.restart.host, mat.Must(users.Reshape(shape...))))
	o.restart.device = mat.Must(gpu.UploadMask(r.device, o.restart.host))
}

func (o seriesOptions) pick(options map[string]scan.Option) []scan.Option {
	picked := slices.Clone(o.shared)
	for name, option := range options {
		if o.has[name] {
			picked = append(picked, option)
		}
	}
	return picked
}

// of returns the options of the whole series on the host, and of some steps on the device.
func (o seriesOptions) of(start, end int) (host, device []scan.Option) {
	part := func(m maskTwins) *gpu.Mask { return mat.Must(gpu.Slice(nil, m.device, o.axis, start, end)) }
	host = o.pick(map[string]scan.Option{"Skip": scan.Skip(o.skip.host), "Restart": scan.Restart(o.restart.host), "Times": scan.Times(o.times.host)})
	return host, o.pick(map[string]scan.Option{
		"Skip": gpu.Skip(part(o.skip)), "Restart": gpu.Restart(part(o.restart)), "Times": gpu.Times(o.times.slice(0, start, end).device),
	})
}

func TestAbsentElementsRepeatARunningStatistic(t *testing.T) {
	forCases(newRig(t), scanCases, func(r *rig, c scanCase) {
		if r.thinnedOut(4) {
			return
		}
		a, skip := twinsOf[float64](r, normal(0, 1), dense, c.shape...).device, r.marks(2, c.shape...).device
		idle := mat.Must(gpu.Slice(nil, skip, c.axis, 1, c.steps()))
		for name, outputs := range map[string]*gpu.Dense[float64]{
			"EWVar": mat.Must(gpu.EWVar(nil, a, c.axis, 0.01, gpu.Skip(skip), scan.Recursive())),
			"Recur": mat.Must(gpu.Recur(nil, mat.Must(gpu.Full[float64](r.device, 0.99)), a, c.axis, gpu.Skip(skip))),
		} {
			if moves := countSteps(outputs, c, gpu.Less[float64], idle) + countSteps(outputs, c, gpu.Greater[float64], idle); moves != 0 {
				r.Errorf("%s moves %d times", name, moves)
			}
		}
	})
}

func TestASeriesStopsAtAnyLaunchThatFails(t *testing.T) {
	r := newRig(t)
	a, m := twinsOf[float64](r, normal(0, 1), dense, 50, 70).device, r.marks(9, 50, 70).device
	skip, restart, times := gpu.Skip(m), gpu.Restart(r.marks(9, 50, 1).device), gpu.Times(mat.Must(gpu.Arange[int64](r.device, 50)))
	long, longTimes := twinsOf[float64](r, normal(0, 1), dense, 1500).device, gpu.Times(mat.Must(gpu.Arange[int64](r.device, 1500)))
	tall, tallMarks := twinsOf[float64](r, normal(0, 1), dense, 300, 60).device, gpu.Skip(r.marks(9, 300, 60).device)
	for name, run := range map[string]func() error{
		"Interpolate": func() error { return failureOf(gpu.Interpolate(nil, a, 0, skip, restart, times)) },
		"CumAll":      func() error { return failureOf(gpu.CumAll(nil, m, 0, skip, restart)) },
		"LagMask":     func() error { return failureOf(gpu.LagMask(nil, m, 0, -2, restart, scan.Blank(1))) },
		"Diff":        func() error { return failureOf(gpu.Diff(nil, a, 0, 2, restart, scan.Resume(new(scan.Carry)))) },
		"RollingMean": func() error {
			return failureOf(gpu.RollingMean(nil, a, 0, 9, restart, times, scan.Resume(new(scan.Carry))))
		},
		"RollingMedian":   func() error { return failureOf(gpu.RollingMedian(nil, a, 0, 9, restart, scan.MinCount(1))) },
		"RollingQuantile": func() error { return failureOf(gpu.RollingQuantile(nil, long, 0, 1000, 0.3, longTimes)) },
		"RollingMax":      func() error { return failureOf(gpu.RollingMax(nil, a, 0, 9, restart, scan.Center())) },
		"RollingStd":      func() error { return failureOf(gpu.RollingStd(nil, long, 0, 900, longTimes, scan.Exclusive())) },
		"RollingSum":      func() error { return failureOf(gpu.RollingSum(nil, a, 0, 9, scan.Resume(new(scan.Carry)))) },
		"RollingVar":      func() error { return failureOf(gpu.RollingVar(nil, a, 1, 9, skip)) },
		"RollingMin": func() error {
			resume := scan.Resume(new(scan.Carry))
			return errors.Join(failureOf(gpu.RollingMin(nil, tall, 0, 9, resume)), failureOf(gpu.RollingMin(nil, tall, 0, 9, tallMarks, resume)))
		},
		"Lag": func() error { return failureOf(gpu.Lag(nil, a, 0, 5, restart)) },
	} {
		launches := cudatest.During(t, func() { wantSuccess(t, run()) }).Launches
		for n := range launches {
			t.Run(name, func(t *testing.T) {
				cudatest.RefuseLaunch(t, n+1)
				wantFailure(t, run(), gpu.ErrDevice)
			})
		}
	}
}

func TestTheLeastAlphaGivesNumbers(t *testing.T) {
	r := newRig(t)
	a := twinsOf[float64](r, normal(0, 1), dense, 100)
	got := mat.Must(gpu.EWVar(nil, a.device, 0, math.SmallestNonzeroFloat64, scan.Recursive()))
	wantWithin(r, "EWVar", got, mat.Must(scan.EWVar(nil, a.host, 0, 1e-200, scan.Recursive())), tolerance{ulps: 4096, scale: 1})
}

func TestTimesMayFallOnlyAtARestart(t *testing.T) {
	r := newRig(t)
	a, times := uploaded(r, mat.Vector([]float64{1, 2, 4})).device, gpu.Times(uploadList(r.device, 5, 6, 2))
	restart := gpu.Restart(mat.Must(gpu.UploadMask(r.device, mat.Must(mask.New([]bool{false, false, true}, 3)))))
	wantFailure(t, failureOf(gpu.RollingSum(a, a, 0, 2, times)), mat.ErrArgument, "Times decrease")
	wantFailure(t, failureOf(gpu.Interpolate(a, a, 0, times)), mat.ErrArgument, "Times decrease")
	wantFailure(t, failureOf(gpu.Interpolate(a, a, 0, times, restart, scan.Reverse())), mat.ErrArgument, "Times decrease")
	wantElements(t, mat.Must(gpu.Interpolate(nil, a, 0, times, restart)), 1, 2, 4)
	wantElements(t, mat.Must(gpu.RollingSum(nil, a, 0, 2, times, restart)), 1, 3, 4)
}

// Each length meets a way of cutting tiles: within a run, with and without a ragged end, and with cores.
func TestWindowsOfEveryLengthEqualTheHosts(t *testing.T) {
	cases := []scanCase{{[]int{7001}, 0}, {[]int{1500, 9}, 0}, {[]int{50, 45}, 1}, {[]int{70, 5}, 1}, {[]int{3, 1100}, 1}, {[]int{2, 2100}, 1}}
	checkLengths(newRig(t), runningOptions+"Center ", cases, 1, 3, 4, 7, 8, 13, 16, 17, 31, 40, 63, 100, 333, 600, 1000, 1024, 1025, 2500, 6000, math.MaxInt)
}

// The segments are both longer and shorter than half a window.
func TestCenteredWindowsWithRestartsEqualTheHosts(t *testing.T) {
	cases := []scanCase{{[]int{5001}, 0}, {[]int{900, 9}, 0}, {[]int{50, 45}, 1}, {[]int{70, 5}, 1}}
	checkLengths(newRig(t), "Reverse Skip SkipNaN Center! Restart! ", cases, 3, 4, 15, 16, 31, 100, 1100, 2500, math.MaxInt)
}

// The windows run from less than a run to several tiles.
func TestWindowsByTimesOfEveryLengthEqualTheHosts(t *testing.T) {
	cases := []scanCase{{[]int{5001}, 0}, {[]int{1300, 5}, 0}, {[]int{50, 45}, 1}, {[]int{70, 5}, 1}, {[]int{2, 1900}, 1}}
	checkLengths(newRig(t), runningOptions+"Times! ", cases, 1, 2, 5, 11, 24, 50, 130, 400, 900, 1300, 2500, math.MaxInt)
}

// Pieces of many windows are rolled where they lie, and only their ends are copied.
func TestLongPiecesEqualTheHosts(t *testing.T) {
	r, cases := newRig(t), []scanCase{{[]int{30_000}, 0}, {[]int{900, 40}, 0}, {[]int{60, 600}, 1}}
	options := runningOptions + "Resume! Times "
	checkLengths(r, options, cases, 1, 20, 90)
	for _, c := range unlessShort(cases, cases[:1]) {
		withParameter(scan.RollingMedian[float32], gpu.RollingMedian[float32], options+gapOptions).exactly().checkWindow(r, c, 9)
		withParameter(scan.Diff[int32], gpu.Diff[int32], "Resume! Restart! Reverse From").exactly().checkWindow(r, c, 70)
	}
}

func TestALongPieceWhoseTimesBeginTooEarlyChangesNothing(t *testing.T) {
	const n = 10_000
	r := newRig(t)
	a, times := twinsOf[int64](r, wholeNumbers(-99, 99), dense, 2*n), uploaded(r, mat.Must(mat.Arange[int64](2*n)))
	first, second, resume := a.slice(0, 0, n), a.slice(0, n, 2*n), scan.Resume(new(scan.Carry))
	from := func(start int) scan.Option { return gpu.Times(times.slice(0, start, start+n).device) }
	mat.Must(gpu.RollingSum(nil, first.device, 0, 9, from(0), resume))
	wantFailure(t, failureOf(gpu.RollingSum(second.device, second.device, 0, 9, from(n-2), resume)), mat.ErrArgument, "Times decrease")
	want := mat.Must(mat.Must(scan.RollingSum(nil, a.host, 0, 9)).Slice(0, n, 2*n))
	wantSameArray(r, "the piece", mat.Must(gpu.RollingSum(nil, second.device, 0, 9, from(n), resume)), want)
}

// Such masks are first turned, in tiles that these shapes leave ragged both ways.
func TestLargeMasksDownColumnsEqualTheHosts(t *testing.T) {
	r, options := newRig(t), "Reverse Exclusive Skip! Restart! "
	for _, c := range []scanCase{{[]int{128, 128}, 0}, {[]int{2100, 9}, 0}, {[]int{33, 700}, 0}, {[]int{2, 150, 3, 33}, 1}} {
		for range unlessShort(3, 1) {
			alongAxis(scan.CumSum[int32], gpu.CumSum[int32], options).exactly().check(r, c)
			withParameter(scan.RollingSum[int32], gpu.RollingSum[int32], options+"Center Times").exactly().check(r, c)
		}
		m := r.marks(3, c.shape...)
		wantSameArray(r, fmt.Sprint("CumCount of ", c), mat.Must(gpu.CumCount(nil, m.device, c.axis)), mat.Must(scan.CumCount(nil, m.host, c.axis)))
	}
}

func checkLengths(r *rig, options string, cases []scanCase, lengths ...int) {
	ofFloats := []func(*rig, scanCase, int){
		withParameter(scan.RollingMax[float32], gpu.RollingMax[float32], options+gapOptions).exactly().checkWindow,
		withParameter(scan.RollingMean[float64], gpu.RollingMean[float64], options+gapOptions).checkWindow,
		ofPair(scan.RollingCov[float64], gpu.RollingCov[float64], options+gapOptions).checkWindow,
	}
	for _, c := range cases {
		for _, n := range lengths {
			if !r.thinnedOut(5) {
				withParameter(scan.RollingSum[int64], gpu.RollingSum[int64], options).exactly().checkWindow(r, c, n)
				ofFloats[r.IntN(len(ofFloats))](r, c, n)
			}
		}
	}
}

// The times come in bursts, after each of which the window empties, and span the whole range.
func TestBurstsOfTimesEqualTheHosts(t *testing.T) {
	r := newRig(t)
	a := twinsOf[int64](r, wholeNumbers(-99, 99), dense, 4000)
	for _, burst := range []int{3, 40, 500} {
		list := []int64{math.MinInt64}
		for len(list) < a.host.Len()-1 {
			list = append(list, list[len(list)-1]+int64(r.IntN(2)+r.IntN(burst)/(burst-1)*r.IntN(600)))
		}
		times := uploaded(r, mat.Vector(append(list, math.MaxInt64)))
		want := mat.Must(scan.RollingSum(nil, a.host, 0, 300, scan.Times(times.host)))
		wantSameArray(r, fmt.Sprint("bursts of ", burst), mat.Must(gpu.RollingSum(times.device, a.device, 0, 300, gpu.Times(times.device))), want)
	}
}

// The segment before a window's has later times, wherever in a run it ends.
func TestAWindowTakesNothingFromTheLaterTimesOfAnotherSegment(t *testing.T) {
	const steps, segment = 800, 45
	r := newRig(t)
	a := twinsOf[int64](r, wholeNumbers(1, 99), dense, steps, 5)
	list := make([]int64, steps)
	for i := range list {
		list[i] = int64(i % segment)
	}
	times := uploaded(r, mat.Vector(list))
	starts := mat.Must(mask.EqualScalar(nil, times.host, 0))
	restart := gpu.Restart(mat.Must(gpu.UploadMask(r.device, starts)))
	for n := 1; n < segment; n += 4 {
		want := mat.Must(scan.RollingSum(nil, a.host, 0, n, scan.Times(times.host), scan.Restart(starts)))
		wantSameArray(r, fmt.Sprint("a window of ", n), mat.Must(gpu.RollingSum(nil, a.device, 0, n, gpu.Times(times.device), restart)), want)
	}
}

// The falls lie around the ends of runs, of warps' runs and of the parts that are searched together.
func TestOneFallOfTimesIsFoundAnywhere(t *testing.T) {
	const n = 3000
	r := newRig(t)
	a := twinsOf[float64](r, normal(0, 1), dense, n).device
	falls := []int{1, 2, 15, 16, 17, 511, 512, 513, n - 2, n - 1}
	for fall := 955; fall < 980; fall++ {
		falls = append(falls, fall, n-fall)
	}
	for _, fall := range falls {
		times := mat.Must(mat.Arange[int64](n))
		times.Set(fall, 0, int64(fall-2))
		option := gpu.Times(uploaded(r, times).device)
		wantFailure(t, failureOf(gpu.RollingSum(a, a, 0, 5, option)), mat.ErrArgument, "Times decrease")
		wantFailure(t, failureOf(gpu.RollingSum(a, a, 0, 5, option, scan.Reverse())), mat.ErrArgument, "Times decrease")
	}
}

// The stretches are found before the times are checked, and from such times they are nonsense.
func TestTimesInAnyOrderAreRefused(t *testing.T) {
	const n = 20_000
	r := newRig(t)
	a := twinsOf[float64](r, normal(0, 1), dense, n)
	for _, sorted := range []int{1, 50, 3000, n / 2} {
		list := make([]int64, n)
		for i := range list {
			list[i] = int64(r.Uint64())
			if i%sorted > 0 {
				list[i] = list[i-1] + r.Int64N(3)
			}
		}
		list[n/2] = list[n/2-1] - 1
		times := gpu.Times(uploaded(r, mat.Vector(list)).device)
		for _, window := range []int{1, 700, 1 << 30, math.MaxInt} {
			wantFailure(t, failureOf(gpu.RollingMean(a.device, a.device, 0, window, times)), mat.ErrArgument, "Times decrease")
			wantFailure(t, failureOf(gpu.RollingMedian(a.device, a.device, 0, window, times, scan.Exclusive())), mat.ErrArgument, "Times decrease")
		}
	}
	wantSameArray(r, "dst", a.device, a.host)
}

// Some of the ties lie across the ends of tiles, and some across whole ones.
func TestOutputsOfOneTimeShareTheBitsOfAnExclusiveWindow(t *testing.T) {
	const n = 12_000
	r := newRig(t)
	a := twinsOf[float64](r, normal(0, 1), dense, n)
	for _, ties := range []int{7, 100, 2500} {
		list := make([]int64, n)
		for i := range list {
			list[i] = int64(i / ties)
		}
		times := uploaded(r, mat.Vector(list))
		means := mat.Must(gpu.RollingMean(nil, a.device, 0, 3, gpu.Times(times.device), scan.Exclusive()))
		wantWithin(r, "means", means, mat.Must(scan.RollingMean(nil, a.host, 0, 3, scan.Times(times.host), scan.Exclusive())), tolerance{ulps: 64, scale: 1})
		shared := mat.Must(means.Download(nil))
		for i, data := 0, shared.Data(); i < n; i++ {
			data[i] = data[i-i%ties]
		}
		wantSameArray(r, fmt.Sprint("ties of ", ties), means, shared)
	}
}

// A windowKind is the options, on the host and on the device, that take a lane to one of the kernels for windows.
type windowKind struct{ host, device []scan.Option }

func windowKinds(r *rig, steps int) map[string]windowKind {
	times := uploaded(r, mat.Must(mat.Arange[int64](steps)))
	starts := mat.Must(mask.EqualScalar(nil, times.host, int64(steps-5)))
	restart := gpu.Restart(mat.Must(gpu.UploadMask(r.device, starts)))
	return map[string]windowKind{
		"plain":     {},
		"Times":     {[]scan.Option{scan.Times(times.host)}, []scan.Option{gpu.Times(times.device)}},
		"Exclusive": {[]scan.Option{scan.Times(times.host), scan.Exclusive()}, []scan.Option{gpu.Times(times.device), scan.Exclusive()}},
		"Center":    {[]scan.Option{scan.Center(), scan.Restart(starts), scan.MinCount(1)}, []scan.Option{scan.Center(), restart, scan.MinCount(1)}},
	}
}

// The sums of the first stretch overflow, and those of the next in both directions. Tiny elements follow, and then infinities among huge ones.
func TestMeansOfHugeElementsEqualTheHosts(t *testing.T) {
	const steps, stretch = 4000, 800
	r := newRig(t)
	list := make([]float64, steps)
	for i := range list {
		huge := math.MaxFloat64 * (1 - r.Float64()/4)
		list[i] = []float64{huge, math.Copysign(huge, float64(i%9-1)), 0x1p-1050 * float64(r.IntN(9)), -huge, 1}[i/stretch]
	}
	list[3*stretch+400], list[4*stretch+400], list[4*stretch+410] = math.Inf(1), math.Inf(-1), math.NaN()
	a := uploaded(r, mat.Vector(list))
	for name, kind := range windowKinds(r, steps) {
		for _, n := range unlessShort([]int{27, 450}, []int{27}) {
			got, want := mat.Must(gpu.RollingMean(nil, a.device, 0, n, kind.device...)), mat.Must(scan.RollingMean(nil, a.host, 0, n, kind.host...))
			wantWithin(r, fmt.Sprint(name, " of ", n), got, want, tolerance{ulps: float64(2 * n)})
		}
	}
}

// No sum of these levels is exact. They recur, so that a run may end as it begins and yet not be level.
func TestAMeanIsExactWhereverItsElementsAreEqual(t *testing.T) {
	r := newRig(t)
	for _, n := range unlessShort([]int{5, 16, 17, 31, 32, 50, 200, 1500}, []int{17, 50}) {
		for _, levels := range [][]float64{{0.1, 0.7, -1.1}, {0.1, 0.7, 0.9 * math.MaxFloat64, 0.7 * math.MaxFloat64, 0.1, math.NaN()}} {
			steps := 1200 + 4*n
			list, level := make([]float64, steps), levels[0]
			for i := range list {
				if r.IntN([]int{3, n}[i/(2*n+100)%2]) == 0 {
					level = levels[r.IntN(len(levels))]
				}
				list[i] = level
			}
			a := uploaded(r, mat.Vector(list))
			for _, options := range []string{"", "Skip", "Restart", "Skip Restart Exclusive"} {
				o := seriesOptions{scanCase: scanCase{[]int{steps}, 0}, has: map[string]bool{}, skip: r.marks(2, steps), restart: r.marks(2*n, steps)}
				o.times, o.shared = uploaded(r, mat.Must(mat.Arange[int64](steps))), []scan.Option{scan.MinCount(0)}
				for _, name := range strings.Fields(options) {
					o.has[name] = true
				}
				o.shared = o.pick(map[string]scan.Option{"Exclusive": scan.Exclusive()})
				host, device := o.of(0, steps)
				got, want := mat.Must(gpu.RollingMean(nil, a.device, 0, n, device...)), mat.Must(scan.RollingMean(nil, a.host, 0, n, host...))
				wantWithin(r, fmt.Sprint(options, " of ", n), got, want, tolerance{ulps: float64(2 * n), scale: 1})
				means := mat.Must(got.Download(nil)).Data()
				least, most := mat.Must(scan.RollingMin(nil, a.host, 0, n, host...)).Data(), mat.Must(scan.RollingMax(nil, a.host, 0, n, host...)).Data()
				for i, mean := range means {
					if least[i] == most[i] && mean != least[i] {
						t.Fatalf("%s of %d: output %d is %v, and its elements all %v", options, n, i, mean, least[i])
					}
				}
			}
		}
	}
}

// The lengths lie on either side of the longest that a tile selects from, and the first lane takes two stretches of those past it.
func TestQuantilesOfEveryLengthEqualTheHosts(t *testing.T) {
	r := newRig(t)
	median := withParameter(scan.RollingMedian[float64], gpu.RollingMedian[float64], windowOptions+gapOptions).exactly()
	byTimes := median
	byTimes.options += "Times! "
	for _, c := range []scanCase{{[]int{9000}, 0}, {[]int{1100, 2}, 0}, {[]int{300, 9}, 0}, {[]int{40, 50}, 1}} {
		for _, n := range []int{1, 2, 16, 17, 64, 400, 896, 897, 1500, math.MaxInt} {
			if !r.thinnedOut(4) {
				median.checkWindow(r, c, n)
				byTimes.checkWindow(r, c, n)
			}
		}
	}
}

// The lengths are the shortest and the longest of each network, and the fractions put the ranks at either end of a core.
func TestShortQuantilesEqualTheHosts(t *testing.T) {
	forTypes(t, elem.Float64, checkShortQuantiles[float64], checkShortQuantiles[float32])
}

func checkShortQuantiles[T mat.Float](r *rig) {
	const steps = 3300
	a := twinsOf[T](r, wholeNumbers(-9, 9).sprinkled(100, math.Inf(1), math.Inf(-1), math.Copysign(0, -1)).sprinkled(steps, math.NaN()), dense, steps)
	for _, n := range []int{3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 47, 48, 79} {
		for _, q := range []float64{0, 0.1, 0.5, 0.97, 1} {
			if r.thinnedOut(5) {
				continue
			}
			opts := [][]scan.Option{{}, {scan.MinCount(1), scan.SkipNaN()}, {scan.MinCount(2), scan.Center()}, {scan.MinCount(1), scan.Exclusive()}}[r.IntN(4)]
			want := mat.Must(scan.RollingQuantile(nil, a.host, 0, n, q, opts...))
			wantSameArray(r, fmt.Sprint("quantile ", q, " of ", n), mat.Must(gpu.RollingQuantile(nil, a.device, 0, n, q, opts...)), want)
		}
	}
}

// The rows are whole words, ragged, and shorter than a word, and the marks so rare or so common that lanes stay undecided.
func TestSeriesOfMasksEqualTheHostsInWords(t *testing.T) {
	r := newRig(t)
	cases := []scanCase{
		{[]int{140_001}, 0}, {[]int{128}, 0}, {[]int{70, 128}, 1}, {[]int{3, 333}, 1}, {[]int{50, 9}, 1},
		{[]int{2100, 63}, 1}, {[]int{40, 65}, 1}, {[]int{70, 1001}, 1}, {[]int{3, 70_001}, 1},
		{[]int{1100, 64}, 0}, {[]int{2, 40, 3, 64}, 1}, {[]int{3, 150, 70}, 1}, {[]int{1, 70}, 0},
	}
	for _, above := range []int64{-13, -7, 6, 12} {
		forCases(r, seriesOfMarks(above), func(r *rig, twin seriesTwin[int64]) {
			for _, c := range cases {
				if !r.thinnedOut(3) {
					twin.check(r, c)
				}
			}
		})
	}
}

// Lags, tables and the trails of restarts are shorter than a word, as long, and longer.
func TestLagsAroundAWordEqualTheHosts(t *testing.T) {
	r := newRig(t)
	lags := map[string]seriesTwin[int64]{"LagMask": seriesOfMarks(0)["LagMask"], "Diff": seriesOf[int64]("")["Diff"]}
	cases := []scanCase{
		{[]int{1}, 0}, {[]int{700}, 0}, {[]int{100, 2}, 1}, {[]int{40, 7}, 1}, {[]int{5, 64}, 1}, {[]int{4, 199}, 1},
		{[]int{9, 5, 3}, 1}, {[]int{3, 70, 2}, 1}, {[]int{2, 30, 21}, 1}, {[]int{2, 9, 63}, 1}, {[]int{2, 9, 64}, 1}, {[]int{3, 6, 70}, 1},
	}
	forCases(r, lags, func(r *rig, twin seriesTwin[int64]) {
		for _, always := range []string{"", " Restart!", " Reverse!"} {
			twin.options += always
			for _, c := range cases {
				for _, n := range []int{0, 1, 2, 4, 5, 22, 32, 33, 63, 64, 65, 130, math.MaxInt} {
					if !r.thinnedOut(5) {
						twin.checkWindow(r, c, n)
					}
				}
			}
		}
	})
}

func TestLagsOfMasksWithoutStepsOrLanes(t *testing.T) {
	r := newRig(t)
	for _, shape := range [][]int{{}, {0}, {0, 3}, {3, 0}} {
		m := r.marks(1, shape...)
		for _, n := range []int{0, 1, -70, math.MinInt} {
			want := mat.Must(scan.LagMask(nil, m.host, 0, n, scan.Restart(m.host), scan.Blank(1)))
			wantSameMask(r, fmt.Sprint(shape, n), mat.Must(gpu.LagMask(nil, m.device, 0, n, gpu.Restart(m.device), scan.Blank(1))), want)
		}
	}
}

// Gaps are from one element to many chunks long, and run from one lane into the next.
func TestGapsOfEveryLengthAreInterpolatedAsOnTheHost(t *testing.T) {
	r := newRig(t)
	for _, c := range []scanCase{{[]int{5003}, 0}, {[]int{7, 333}, 1}, {[]int{200, 5}, 1}, {[]int{3, 150, 37}, 1}} {
		for _, apart := range []int{2, 30, 200} {
			a := twinsOf[float32](r, func(r *rand.Rand) float64 { return r.Float64() + 0/float64(r.IntN(apart)/(apart-1)) }, dense, c.shape...)
			has := map[string]bool{"Reverse": r.IntN(2) == 0, "Restart": r.IntN(2) == 0, "Times": r.IntN(2) == 0}
			host, device := drawSeriesOptions(r, c, has).of(0, c.steps())
			want := mat.Must(scan.Interpolate(nil, a.host, c.axis, host...))
			wantSameArray(r, fmt.Sprint(c, apart, has), mat.Must(gpu.Interpolate(nil, a.device, c.axis, device...)), want)
		}
	}
}

func TestAnInfinityLeavesNoVariance(t *testing.T) {
	r := newRig(t)
	a, b := twinsOf[float64](r, normal(0, 1).sprinkled(40, math.Inf(1)), dense, 300), twinsOf[float64](r, normal(0, 1), dense, 300)
	for _, n := range []int{1, 2, 5, 20} {
		options, loose := []scan.Option{scan.Population(), scan.MinCount(1)}, tolerance{ulps: 4096, scale: 1}
		wantWithin(r, "RollingVar", mat.Must(gpu.RollingVar(nil, a.device, 0, n, options...)), mat.Must(scan.RollingVar(nil, a.host, 0, n, options...)), loose)
		wantWithin(r, "RollingCov", mat.Must(gpu.RollingCov(nil, a.device, b.device, 0, n, options...)), mat.Must(scan.RollingCov(nil, a.host, b.host, 0, n, options...)), loose)
	}
}

func TestSquaresBeyondTheRangeLeaveNoCorrelation(t *testing.T) {
	r := newRig(t)
	for _, scale := range []float64{1e-200, 1e200} {
		a, b := uploaded(r, mat.Vector([]float64{scale, 3 * scale, 2 * scale})), uploaded(r, mat.Vector([]float64{1, 2, 4}))
		wantSameArray(r, fmt.Sprint(scale), mat.Must(gpu.RollingCorr(nil, a.device, b.device, 0, 3)), mat.Must(mat.Full[float64](math.NaN(), 3)))
	}
}

// Near these scales the square of a sum of deviations overflows before the sum of their squares does.
func TestAnOverflowDoesNotPassForASmallDeviation(t *testing.T) {
	const steps = 400
	r := newRig(t)
	for _, n := range []int{3, 20, 100} {
		ones := mat.Must(mat.Full[float64](1, steps))
		for i := 0; i < steps; i += n {
			ones.Set(i, 0, 0)
		}
		for name, kind := range windowKinds(r, steps) {
			unit := mat.Must(scan.RollingStd(nil, ones, 0, n, kind.host...))
			for scale := 1e152; scale < 1e156; scale *= 3 {
				a := uploaded(r, mat.Must(mat.Scale(nil, ones, scale)))
				got := mat.Must(mat.Must(gpu.RollingStd(nil, a.device, 0, n, kind.device...)).Download(nil))
				for i := range steps {
					if x, want := got.At(i, 0), scale*unit.At(i, 0); !math.IsInf(x, 1) && math.Abs(x-want) > 1e-12*want {
						t.Fatalf("%s of %d: step %d is %g, want %g, +Inf or NaN", name, n, i, x, want)
					}
				}
			}
		}
	}
}

func TestAWindowForgetsWhatHasLeftIt(t *testing.T) {
	r := newRig(t)
	for _, n := range []int{3, 20, 600, 2500} {
		a := mat.Must(mat.Full[float64](0.1, 9000))
		for i, spike := range []float64{1e34, math.Inf(1), math.NaN(), -math.MaxFloat64} {
			a.Set(700*i, 0, spike)
		}
		x := uploaded(r, a).device
		for name, kind := range windowKinds(r, 9000) {
			calm, end := 2101+n, 9000-5
			means, variances := mat.Must(gpu.RollingMean(nil, x, 0, n, kind.device...)), mat.Must(gpu.RollingVar(nil, x, 0, n, kind.device...))
			for want, got := range map[float64]*gpu.Dense[float64]{0.1: means, 0: variances} {
				wantSameArray(r, fmt.Sprint(name, " of ", n), mat.Must(got.Slice(0, calm, end)), mat.Must(mat.Full[float64](want, end-calm)))
			}
		}
	}
}
