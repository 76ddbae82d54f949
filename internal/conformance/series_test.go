package conformance

import (
	"math"
	"slices"
	"strings"

	"github.com/cumulus/cumulus/convert"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// A seriesCall is good arguments for an operation on a series. Package scan's own tests have the bad ones.
type seriesCall struct {
	shape           []int
	axis            int
	has             map[string]bool // by the names of the options
	isFloat         bool
	n               int     // a window or a lag
	fraction        float64 // an alpha or a quantile
	minCount, limit int
	blank           float64
	skip, restart   kit.Plain[bool]
	instants        kit.Plain[int64]
	restarted       func(step int) bool // of the lane in hand
}

// The options that the kinds of operation take. Those after a bar are for floats.
const (
	runningOptions = "Reverse Restart Skip SkipNaN Exclusive Resume"
	windowOptions  = runningOptions + " Center Times | MinCount KeepGaps"
	momentOptions  = runningOptions + " MinCount KeepGaps"
	ewOptions      = momentOptions + " Recursive IgnoreGaps"
	lagOptions     = "Reverse Restart Blank Resume Lead"
)

// drawSeries keeps lanes short unless the model looks at only a window of them.
func drawSeries(t *trial, options string, isFloat bool) *seriesCall {
	t.strayOdds = 0
	s := &seriesCall{has: map[string]bool{}, isFloat: isFloat, minCount: 1, limit: math.MaxInt, fraction: kit.Pick(t.Case, 0.1, 0.3, 0.5, 1)}
	s.shape = kit.Pick(t.Case, []int{t.below(40)}, []int{t.below(30), 1 + t.below(40)}, []int{1 + t.below(3), 1 + t.below(20), 1 + t.below(12)})
	s.axis, s.n = t.below(len(s.shape)), 1+t.below(kit.Pick(t.Case, 3, 9, 45))
	if strings.Contains(options, "Center") && t.OneIn(8) {
		s.shape, s.axis = kit.Pick(t.Case, []int{200 + t.below(1100)}, []int{150 + t.below(200), 3}, []int{100, 17}), 0
		s.n = kit.Pick(t.Case, 2, 5, 9, 70)
	}
	if !isFloat {
		options, _, _ = strings.Cut(options, "|")
	}
	odds := kit.Pick(t.Case, 2, 5, 12)
	for _, name := range strings.Fields(options) {
		s.has[name] = name == "Resume" || t.OneIn(odds)
	}
	s.has["Center"] = s.has["Center"] && !s.has["Exclusive"] && !s.has["Times"]
	s.has["Resume"] = s.has["Resume"] && !s.has["Center"] && !s.has["Lead"]
	if s.has["Lead"] {
		s.n = 1 - s.n
	}
	s.drawArguments(t)
	t.Logf("%+v", *s)
	return s
}

func (s *seriesCall) drawArguments(t *trial) {
	if s.has["MinCount"] {
		s.minCount = t.below(4)
	}
	if s.has["Limit"] {
		s.limit = t.below(4)
	}
	switch {
	case s.has["Blank"]:
		s.blank = 1
	case s.isFloat:
		s.blank = nan
	}
	marks := func(name string, odds int) kit.Plain[bool] {
		return kit.Tabulate(s.shape, func(int) bool { return s.has[name] && t.Rand.IntN(odds) == 0 })
	}
	s.skip, s.restart = marks("Skip", 4), marks("Restart", 11)
	now := int64(0)
	s.instants = kit.Tabulate(s.shape[s.axis:][:1], func(i int) int64 {
		now += t.Rand.Int64N(4)
		if s.has["Times"] {
			return now
		}
		return int64(i)
	})
	if s.has["Times"] && s.has["Restart"] && t.OneIn(2) {
		s.letTimesFall(t)
	}
}

// letTimesFall sets the times back at some places, and has every lane restart there.
func (s *seriesCall) letTimesFall(t *trial) {
	odds, fallen, restarts := kit.Pick(t.Case, 4, 30, 200), int64(0), map[int]bool{}
	for i := range s.instants.Data {
		if i > 0 && t.Rand.IntN(odds) == 0 {
			fallen, restarts[i-int(oneIf(s.has["Reverse"]))] = fallen+t.Rand.Int64N(200), true
		}
		s.instants.Data[i] -= fallen
	}
	keepsOthers := t.OneIn(2)
	for k := range s.restart.Data {
		s.restart.Data[k] = s.restart.Data[k] && keepsOthers || restarts[position(s.shape, s.axis, k)]
	}
}

// options returns those of a piece.
func (s *seriesCall) options(t *trial, piece span) (options []scan.Option) {
	marks := func(m kit.Plain[bool]) *mask.Dense { return t.Mask(within(m, s.shape, s.axis, piece)) }
	for name, option := range map[string]scan.Option{
		"Reverse": scan.Reverse(), "Exclusive": scan.Exclusive(), "SkipNaN": scan.SkipNaN(), "Center": scan.Center(), "KeepGaps": scan.KeepGaps(),
		"Population": scan.Population(), "Recursive": scan.Recursive(), "IgnoreGaps": scan.IgnoreGaps(),
		"MinCount": scan.MinCount(s.minCount), "Limit": scan.Limit(s.limit), "Blank": scan.Blank(1), "From": scan.FromScalar(2),
		"Skip": scan.Skip(marks(s.skip)), "Restart": scan.Restart(marks(s.restart)),
		"Times": scan.Times(mat.Vector(s.instants.Data[piece.start:piece.end])),
	} {
		if s.has[name] {
			options = append(options, option)
		}
	}
	return options
}

// evaluate applies a model to every element.
func (s *seriesCall) evaluate(m model, x, y func(k int) float64, alwaysSkipsNaN bool) []float64 {
	results := make([]float64, kit.Len(s.shape))
	kit.Lanes(s.shape, s.axis, func(_ int, elements []int) {
		elements, instants := slices.Clone(elements), slices.Clone(s.instants.Data)
		if s.has["Reverse"] {
			slices.Reverse(elements)
			slices.Reverse(instants)
		}
		l, start, from := &lane{seriesCall: s}, 0, 2.0
		for i, k := range elements {
			if s.restart.Data[k] {
				start = i
			}
			isSkipped := s.skip.Data[k] || (s.has["SkipNaN"] || alwaysSkipsNaN) && math.IsNaN(x(k)+y(k))
			l.x, l.y, l.times = append(l.x, x(k)), append(l.y, y(k)), append(l.times, float64(instants[i]))
			l.present, l.start = append(l.present, !isSkipped), append(l.start, start)
		}
		s.restarted = func(step int) bool { return s.restart.Data[elements[l.start[step]]] }
		if s.has["From"] {
			l.from = &from
		}
		for i, k := range elements {
			results[k] = m(l, i)
			if s.has["KeepGaps"] && !l.present[i] {
				results[k] = nan
			}
		}
	})
	return results
}

// A seriesFunc calls an operation, which takes what it needs of the arguments.
type seriesFunc[T mat.Element] func(dst *mat.Dense[T], a, b mat.Matrix[T], s *seriesCall, opts []scan.Option) (*mat.Dense[T], error)

// onSeries holds one call to the model, and the pieces of the series to the bits of that call.
func onSeries[T mat.Element](call seriesFunc[T], m model, options string) func(*trial) {
	return func(t *trial) {
		s := drawSeries(t, options, !kit.IsInt[T]())
		gapOdds := kit.Pick(t.Case, 3, 30, 1000)
		draw := func(scale float64) kit.Plain[T] {
			return kit.Tabulate(s.shape, func(int) T {
				switch {
				case !s.isFloat:
					return kit.FromInt[T](t.Rand.Int64N(19) - 9)
				case t.Rand.IntN(gapOdds) == 0:
					return kit.FromFloat[T](nan)
				}
				return kit.FromFloat[T](scale * (t.Rand.Float64() - 0.4))
			})
		}
		a, b := draw(8), draw(1)
		valueOf := func(p kit.Plain[T], isUsed bool) func(int) float64 {
			values := mat.Must(convert.Cast[float64](nil, mat.Vector(p.Data))).Data()
			if !isUsed {
				clear(values)
			}
			return func(k int) float64 { return values[k] }
		}
		wanted := s.evaluate(m, valueOf(a, true), valueOf(b, strings.Contains(options, "Paired")), strings.Contains(options, "Limit"))
		want := mat.Must(convert.Cast[T](nil, mat.Vector(wanted))).Data()

		all := span{0, s.shape[s.axis]}
		whole, err := call(nil, dense(t.Case, a), dense(t.Case, b), s, s.options(t, all))
		approximate[T]().check(t, whole, err, s.shape, func(k int) T { return want[k] })
		expect := func(piece span, more ...scan.Option) {
			t.inputs = nil
			x, y := usable(t, within(a, s.shape, s.axis, piece)), usable(t, within(b, s.shape, s.axis, piece))
			same := within(kit.Plain[T]{Shape: s.shape, Data: whole.Data()}, s.shape, s.axis, piece)
			numbers[T]().expect(t, x.Shape,
				func(dst *mat.Dense[T]) (*mat.Dense[T], error) {
					return call(dst, x.in, y.in, s, append(s.options(t, piece), more...))
				},
				func(k int) T { return same.Data[k] })
		}
		expect(all)
		s.inPieces(t, expect)
	}
}

func (s *seriesCall) inPieces(t *trial, expect func(piece span, more ...scan.Option)) {
	if !s.has["Resume"] {
		return
	}
	carry := new(scan.Carry)
	for _, piece := range t.cuts(s.shape[s.axis], s.has["Reverse"]) {
		if t.OneIn(3) {
			expect(piece, scan.Resume(carry.Clone()))
		}
		expect(piece, scan.Resume(carry))
	}
}

// onMasks is onSeries for an operation on a mask.
func onMasks[E comparable, D array[E, D]](result kind[E, D], call func(D, *mask.Dense, *seriesCall, []scan.Option) (D, error), m model, options string, element func(float64) E) func(*trial) {
	return func(t *trial) {
		s := drawSeries(t, options, false)
		odds := kit.Pick(t.Case, 0.002, 0.05, 0.5, 0.95, 0.998)
		marks := kit.Tabulate(s.shape, func(int) bool { return t.Rand.Float64() < odds })
		wanted := s.evaluate(m, func(k int) float64 { return float64(oneIf(marks.Data[k])) }, func(int) float64 { return 0 }, false)
		expect := func(piece span, more ...scan.Option) {
			want := within(kit.Plain[float64]{Shape: s.shape, Data: wanted}, s.shape, s.axis, piece)
			in := t.Mask(within(marks, s.shape, s.axis, piece))
			result.expect(t, want.Shape, func(dst D) (D, error) { return call(dst, in, s, append(s.options(t, piece), more...)) },
				func(k int) E { return element(want.Data[k]) })
		}
		expect(span{0, s.shape[s.axis]})
		s.inPieces(t, expect)
	}
}

// These adapt the forms of the operations' arguments.

func alongAxis[T mat.Element](f scanFunc[T]) seriesFunc[T] {
	return func(dst *mat.Dense[T], a, _ mat.Matrix[T], s *seriesCall, opts []scan.Option) (*mat.Dense[T], error) {
		return f(dst, a, s.axis, opts...)
	}
}

func withN[T mat.Element](f func(*mat.Dense[T], mat.Matrix[T], int, int, ...scan.Option) (*mat.Dense[T], error)) seriesFunc[T] {
	return func(dst *mat.Dense[T], a, _ mat.Matrix[T], s *seriesCall, opts []scan.Option) (*mat.Dense[T], error) {
		return f(dst, a, s.axis, s.n, opts...)
	}
}

func withAlpha[T mat.Element](f func(*mat.Dense[T], mat.Matrix[T], int, float64, ...scan.Option) (*mat.Dense[T], error)) seriesFunc[T] {
	return func(dst *mat.Dense[T], a, _ mat.Matrix[T], s *seriesCall, opts []scan.Option) (*mat.Dense[T], error) {
		return f(dst, a, s.axis, s.fraction, opts...)
	}
}

func ofPair[T mat.Element](f func(*mat.Dense[T], mat.Matrix[T], mat.Matrix[T], int, int, ...scan.Option) (*mat.Dense[T], error)) seriesFunc[T] {
	return func(dst *mat.Dense[T], a, b mat.Matrix[T], s *seriesCall, opts []scan.Option) (*mat.Dense[T], error) {
		return f(dst, a, b, s.axis, s.n, opts...)
	}
}

func addSeries[T mat.Element](ops table) {
	ops.add("scan.RollingSum", onSeries(withN(scan.RollingSum[T]), rollingSum, windowOptions))
	ops.add("scan.RollingMax", onSeries(withN(scan.RollingMax[T]), windowExtreme(1), windowOptions))
	ops.add("scan.RollingMin", onSeries(withN(scan.RollingMin[T]), windowExtreme(-1), windowOptions))
	ops.add("scan.FillForward", onSeries(alongAxis(scan.FillForward[T]), fillForwardModel, runningOptions+" From Limit Blank"))
	ops.add("scan.Lag", onSeries(withN(scan.Lag[T]), lagModel, lagOptions+" From"))
	ops.add("scan.Diff", onSeries(withN(scan.Diff[T]), lagged(func(x, earlier float64) float64 { return x - earlier }), lagOptions+" From"))
	runningSum := func(l *lane, i int) float64 {
		_, x, _ := l.soFar(i)
		return sumOf(x)
	}
	ops.add("scan.KeepGaps", onSeries(alongAxis(scan.CumSum[T]), runningSum, runningOptions+" | KeepGaps"))
}

func addFloatSeries[T mat.Float](ops table) {
	ops.add("scan.RollingMean", onSeries(withN(scan.RollingMean[T]), rollingMean, windowOptions))
	ops.add("scan.RollingVar", onSeries(withN(scan.RollingVar[T]), rollingVar, windowOptions+" Population"))
	ops.add("scan.RollingStd", onSeries(withN(scan.RollingStd[T]), rootOf(rollingVar), windowOptions+" Population"))
	ops.add("scan.RollingCov", onSeries(ofPair(scan.RollingCov[T]), rollingCov, windowOptions+" Population Paired"))
	ops.add("scan.RollingCorr", onSeries(ofPair(scan.RollingCorr[T]), rollingCorr, windowOptions+" Paired"))
	ops.add("scan.RollingMedian", onSeries(withN(scan.RollingMedian[T]), rollingQuantile(func(*lane) float64 { return 0.5 }), windowOptions))
	ops.add("scan.RollingQuantile", onSeries(func(dst *mat.Dense[T], a, _ mat.Matrix[T], s *seriesCall, opts []scan.Option) (*mat.Dense[T], error) {
		return scan.RollingQuantile(dst, a, s.axis, s.n, s.fraction, opts...)
	}, rollingQuantile(func(l *lane) float64 { return l.fraction }), windowOptions))

	ops.add("scan.CumMean", onSeries(alongAxis(scan.CumMean[T]), weighted(false, weightedMean), momentOptions))
	ops.add("scan.CumVar", onSeries(alongAxis(scan.CumVar[T]), weighted(false, weightedVar), momentOptions+" Population"))
	ops.add("scan.CumStd", onSeries(alongAxis(scan.CumStd[T]), rootOf(weighted(false, weightedVar)), momentOptions+" Population"))
	ops.add("scan.EWMean", onSeries(withAlpha(scan.EWMean[T]), weighted(true, weightedMean), ewOptions))
	ops.add("scan.EWVar", onSeries(withAlpha(scan.EWVar[T]), weighted(true, weightedVar), ewOptions+" Population"))
	ops.add("scan.EWStd", onSeries(withAlpha(scan.EWStd[T]), rootOf(weighted(true, weightedVar)), ewOptions+" Population"))
	ops.add("scan.Recur", onSeries(func(dst *mat.Dense[T], a, decay mat.Matrix[T], s *seriesCall, opts []scan.Option) (*mat.Dense[T], error) {
		return scan.Recur(dst, decay, a, s.axis, opts...)
	}, recurModel, runningOptions+" From KeepGaps Paired"))

	ops.add("scan.Interpolate", onSeries(alongAxis(scan.Interpolate[T]), interpolateModel, "Reverse Restart Skip Limit Times"))
	ops.add("scan.PctChange", onSeries(withN(scan.PctChange[T]), lagged(func(x, earlier float64) float64 { return (x - earlier) / earlier }), lagOptions+" From"))
}

func addMaskSeries(ops table) {
	type option = scan.Option
	isSet := func(v float64) bool { return v != 0 }
	quantify := func(f func(dst, m *mask.Dense, axis int, opts ...option) (*mask.Dense, error), m model) func(*trial) {
		return onMasks(masks(), func(dst, m *mask.Dense, s *seriesCall, opts []option) (*mask.Dense, error) {
			return f(dst, m, s.axis, opts...)
		}, m, runningOptions, isSet)
	}
	ops.add("scan.CumAny", quantify(scan.CumAny, seen(1)))
	ops.add("scan.CumAll", quantify(scan.CumAll, seen(0)))
	ops.add("scan.LagMask", onMasks(masks(), func(dst, m *mask.Dense, s *seriesCall, opts []option) (*mask.Dense, error) {
		return scan.LagMask(dst, m, s.axis, s.n, opts...)
	}, lagModel, lagOptions, isSet))
	ops.add("scan.RollingCount", onMasks(numbers[int64](), func(dst *mat.Dense[int64], m *mask.Dense, s *seriesCall, opts []option) (*mat.Dense[int64], error) {
		return scan.RollingCount(dst, m, s.axis, s.n, opts...)
	}, rollingSum, windowOptions, func(v float64) int64 { return int64(v) }))
	ops.add("scan.Span", func(t *trial) {
		steps := 1 + 99*t.Rand.Float64()
		centre, left := (1-scan.Span(steps))/scan.Span(steps), math.Pow(1-scan.HalfLife(steps), steps)
		if math.Abs(centre-(steps-1)/2) > 1e-12 || math.Abs(left-0.5) > 1e-12 {
			t.Fatalf("for %v steps the weights centre on %v, and fall to %v", steps, centre, left)
		}
	})
}
