package scan_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/internal/isa"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/intmat"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// The kernel looks for windows of equal elements only in the runs where a few of those show that there may be one.
func TestThePlateausOfAMeanAreExact(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		n, steps, lanes := 2+c.Rand.IntN(kit.Pick(c, 12, 70)), 1+c.Rand.IntN(300), 1+c.Rand.IntN(13)
		series, scale := make([]float64, steps*lanes), kit.Pick(c, 1, math.MaxFloat64)
		for k := range series {
			series[k] = scale * c.Rand.Float64()
		}
		first, lane, level := c.Rand.IntN(steps), c.Rand.IntN(lanes), scale*kit.Pick(c, 0.1, 0.7, 1)
		if c.OneIn(2) { // these have about as many digits as a sum can keep
			unused := c.Rand.IntN(9)
			level = math.Float64frombits(kit.Pick(c, math.Float64bits(level), c.Rand.Uint64N(1<<kit.Pick(c, 10, 54, 58)), 1<<63) >> unused << unused)
		}
		end := min(steps, first+n+c.Rand.IntN(2))
		for i := first; i < end; i++ {
			series[i*lanes+lane] = level
		}
		means := mat.Must(scan.RollingMean(nil, mat.Must(mat.New(series, steps, lanes)), 0, n, scan.MinCount(kit.Pick(c, 1, n))))
		for i := n - 1; i < steps; i++ {
			if got := means.At(i, lane); math.IsInf(got, 0) || i >= first+n-1 && i < end && math.Float64bits(got) != math.Float64bits(level) {
				c.Errorf("the mean of %d at %d is %v, where the elements from %d to %d are %v", n, i, got, first, end, level)
			}
		}
	})
}

// Long lanes go through strips, in chunks, and short segments in crowds. A mask with a mark for every element of two lanes
// or more sends short pieces through the queues, which define the bits. Under Center, plain Go takes its segments whole.
func TestStripsAndQueuesGiveTheSameBits(t *testing.T) {
	type D = *mat.Dense[float64]
	quantile := func(q float64) func(D, mat.Matrix[float64], int, int, ...scan.Option) (D, error) {
		return func(dst D, a mat.Matrix[float64], axis, n int, opts ...scan.Option) (D, error) {
			return scan.RollingQuantile(dst, a, axis, n, q, opts...)
		}
	}
	kit.Check(t, func(c kit.Case) {
		f := kit.Pick(c, scan.RollingSum[float64], scan.RollingMean[float64], scan.RollingStd[float64], scan.RollingMax[float64],
			scan.RollingMedian[float64], quantile(kit.Pick(c, 0, 0.3, 1)), withItsSize(scan.RollingCorr[float64]))
		n, shape := kit.Pick(c, 1, 2, 7, 20, 65, 150), kit.Pick(c, []int{500 + c.Rand.IntN(5000), 2 + c.Rand.IntN(4)}, []int{1 + c.Rand.IntN(700), 9 + c.Rand.IntN(12)})
		if c.OneIn(8) { // a segment may be longer than a tile
			shape = kit.Pick(c, []int{20_000, 2}, []int{130, 200}, []int{300, 270}, []int{4500, 17})
		}
		a, odds := kit.Dense(c, kit.Values[float64](c, shape)), kit.Pick(c, 3, 40, 900, math.MaxInt)
		width := kit.Pick(c, 1, 1, shape[1]) // of the mask
		starts := kit.Tabulate([]int{shape[0], width}, func(k int) bool {
			isAnEnd := k < width || k >= (shape[0]-1)*width
			return c.OneIn(odds) || isAnEnd && c.OneIn(2)
		})
		skips := c.Bools(shape)
		options := slices.DeleteFunc([]scan.Option{scan.SkipNaN(), scan.KeepGaps(), scan.MinCount(2)}, func(scan.Option) bool { return c.OneIn(2) })
		course, skipping := c.Rand.IntN(6), c.OneIn(3)
		isCentred, isReversed := course >= 4, course%2 == 1
		var times []int64
		if !isCentred && c.OneIn(2) {
			for now := int64(0); len(times) < shape[0]; now += kit.Pick[int64](c, 0, 1, 1, 2, 9) {
				times = append(times, now)
			}
		}
		options = append(options, [...]scan.Option{{}, scan.Exclusive(), scan.Center()}[course/2], [...]scan.Option{{}, scan.Reverse()}[course%2])
		between := func(lo, hi int, restarts kit.Plain[bool], more ...scan.Option) (D, error) {
			more = append(more, scan.Restart(c.Mask(restarts)))
			if times != nil {
				more = append(more, scan.Times(mat.Vector(times[lo:hi])))
			}
			if skipping {
				more = append(more, scan.Skip(c.Mask(kit.Plain[bool]{Shape: []int{hi - lo, shape[1]}, Data: skips.Data[lo*shape[1] : hi*shape[1]]})))
			}
			return f(nil, mat.Must(a.Slice(0, lo, hi)), 0, n, append(more, options...)...)
		}
		// inPieces visits each, in the order of travel.
		inPieces := func(cuts []int, restarts kit.Plain[bool], visit func(lo, hi int, got D, err error)) {
			resume, width := scan.Option{}, restarts.Shape[1]
			if len(cuts) > 2 {
				resume = scan.Resume(new(scan.Carry))
			}
			for i := range len(cuts) - 1 {
				if isReversed {
					i = len(cuts) - 2 - i
				}
				lo, hi := cuts[i], cuts[i+1]
				got, err := between(lo, hi, kit.Plain[bool]{Shape: []int{hi - lo, width}, Data: restarts.Data[lo*width : hi*width]}, resume)
				visit(lo, hi, got, err)
			}
		}
		cuts, want, active := []int{0, shape[0]}, make([]float64, a.Len()), isa.Active
		for cut := 0; !isCentred && cut < shape[0]; cut += 100 {
			cuts = slices.Insert(cuts, len(cuts)-1, cut)
		}
		isa.Active = isa.Go
		inPieces(cuts, kit.Tabulate(shape, func(k int) bool { return starts.At(shape, k) }), func(lo, _ int, got D, err error) {
			copy(want[lo*shape[1]:], mat.Must(got, err).Data())
		})
		isa.Active = active

		if cuts = []int{0, shape[0]}; !isCentred && c.OneIn(2) {
			cuts = append(cuts, c.Rand.IntN(shape[0]), c.Rand.IntN(shape[0]))
			slices.Sort(cuts)
		}
		inPieces(cuts, starts, func(lo, hi int, got D, err error) {
			kit.Expect(c, kit.Plain[float64]{Shape: []int{hi - lo, shape[1]}, Data: want[lo*shape[1] : hi*shape[1]]}, got, err)
		})
	})
}

// Vectors take a short lane in chunks that overlap, and write some results twice. Plain Go takes it whole.
func TestAShortLaneHasTheBitsOfPlainGo(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		f := kit.Pick(c, scan.RollingSum[float64], scan.RollingMean[float64], scan.RollingVar[float64], scan.RollingStd[float64],
			scan.RollingMin[float64], withItsSize(scan.RollingCorr[float64]))
		n, axis := kit.Pick(c, 1, 2, 3, 8, 21, 64, 300), c.Rand.IntN(2)
		shape := []int{1 + c.Rand.IntN(kit.Pick(c, 6, 14, 60)*n), kit.Pick(c, 1, 1, 2, 3, 5)}
		shape[0], shape[axis] = shape[axis], shape[0]
		values := kit.Values[float64](c, shape)
		if c.OneIn(3) { // level stretches have their means mended
			values = kit.Tabulate(shape, func(k int) float64 { return 0.1 * float64(k/(5*n)) })
		}
		a := mat.Must(mat.New(values.Data, shape...))
		options := slices.DeleteFunc([]scan.Option{scan.SkipNaN(), scan.MinCount(1), scan.Reverse(), kit.Pick(c, scan.Center(), scan.Exclusive())},
			func(scan.Option) bool { return !c.OneIn(3) })
		active := isa.Active
		isa.Active = isa.Go
		want := mat.Must(f(nil, a, axis, n, options...))
		isa.Active = active
		got, err := f(nil, a, axis, n, options...)
		kit.Expect(c, kit.Plain[float64]{Shape: shape, Data: want.Data()}, got, err)
	})
}

// Calls take their memory from a pool, which two collections empty.
func TestACarryKeepsNothingOfItsCalls(t *testing.T) {
	a, resume := noise(40), scan.Resume(new(scan.Carry))
	var got []float64
	for start := 0; start < a.Len(); start += 10 {
		got = append(got, mat.Must(scan.RollingStd(nil, mat.Must(a.Slice(0, start, start+10)), 0, 7, resume)).Data()...)
		runtime.GC()
		runtime.GC()
	}
	if want := mat.Must(scan.RollingStd(nil, a, 0, 7)).Data(); !sameBits(got, want) {
		t.Errorf("the pieces give %v, and one call %v", got, want)
	}
}

func TestTheLongestWindowIsNeverFull(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		a := mat.Must(mat.Full[float64](math.NaN(), 3, 9))
		sums := mat.Must(scan.RollingSum(nil, a, 0, math.MaxInt, scan.SkipNaN()))
		if slices.ContainsFunc(sums.Data(), func(x float64) bool { return !math.IsNaN(x) }) {
			t.Errorf("the sums are %v", sums)
		}
	})
}

// A lane that has restarted turns at other steps than its neighbours, also in a piece without restarts.
func TestAnEarlierPiecesRestartsKeepTheirEffectOnTheBits(t *testing.T) {
	const steps, lanes, cut, duration = 600, 3, 100, 17
	r := rand.New(rand.NewPCG(1, 2))
	a := mat.Must(mat.New(kit.Tabulate([]int{steps, lanes}, func(int) float64 { return r.NormFloat64() }).Data, steps, lanes))
	times := mat.Must(mat.Arange[int64](steps))
	restarts := func(steps int) scan.Option {
		starts := mat.Must(mask.Zeros(steps, lanes))
		starts.Set(50, 1, true)
		return scan.Restart(starts)
	}
	want := mat.Must(scan.RollingSum(nil, a, 0, duration, scan.Times(times), restarts(steps))).Data()

	resume := scan.Resume(new(scan.Carry))
	mat.Must(scan.RollingSum(nil, mat.Must(a.Slice(0, 0, cut)), 0, duration, resume, scan.Times(mat.Must(times.Slice(0, 0, cut))), restarts(cut)))
	got, err := scan.RollingSum(nil, mat.Must(a.Slice(0, cut, steps)), 0, duration, resume, scan.Times(mat.Must(times.Slice(0, cut, steps))))
	kit.Expect(t, kit.Plain[float64]{Shape: []int{steps - cut, lanes}, Data: want[cut*lanes:]}, got, err)
}

func TestWindowsByTimesAtTheEndsOfTheRange(t *testing.T) {
	times := []int64{math.MinInt64, math.MinInt64 + 1, -1, 0, 1, math.MaxInt64 - 1, math.MaxInt64}
	ones := mat.Must(mat.Full[float64](1, len(times)))
	got, err := scan.RollingSum(nil, ones, 0, 3, scan.Times(mat.Vector(times)))
	kit.Expect(t, kit.Plain[float64]{Shape: ones.Shape(), Data: []float64{1, 2, 1, 2, 3, 1, 2}}, got, err)
}

// The rows are sorted by user and then by time. The second user's start in a later word of the mask.
func TestTimesMayFallOnlyWhereEveryLaneRestarts(t *testing.T) {
	const rows, second = 100, 70
	times := scan.Times(mat.Vector(kit.Tabulate([]int{rows}, func(i int) int64 { return int64(i % second) }).Data))
	for _, lanes := range []int{1, 3, 200} {
		ones := mat.Must(mat.Full[float64](1, rows, lanes))
		sum := func(marked ...int) (floats, error) {
			marks := make([]bool, rows*lanes)
			for _, k := range marked {
				marks[k] = true
			}
			return scan.RollingSum(nil, ones, 0, 5, times, scan.Restart(mat.Must(mask.New(marks, rows, lanes))))
		}
		row := kit.Tabulate([]int{lanes}, func(lane int) int { return second*lanes + lane }).Data
		got, err := sum(row...)
		kit.Expect(t, kit.Tabulate(ones.Shape(), func(k int) float64 { return float64(min(5, 1+k/lanes%second)) }), got, err)
		if _, err := sum(append(row[:lanes-1], 0)...); !errors.Is(err, mat.ErrArgument) {
			t.Errorf("with one of %d lanes going on, the error is %v", lanes, err)
		}
	}
}

// Short segments are searched as one series, unless the pauses between them would overflow.
func TestEachUsersWindowsByTimesAreTheirOwn(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		rows, odds, unit := 1+c.Rand.IntN(6000), kit.Pick(c, 2, 10, 300), kit.Pick[int64](c, 1, 1<<20, math.MaxInt>>15)
		duration, isExclusive := kit.Pick(c, 1, 7*int(unit), math.MaxInt>>9, math.MaxInt), c.OneIn(2)
		times, starts, want := make([]int64, rows), make([]bool, rows), kit.Tabulate([]int{rows}, func(int) int64 { return 0 })
		for i, start := 0, 0; i < rows; i++ {
			if starts[i] = i == 0 || c.OneIn(odds); starts[i] {
				times[i], start = unit*(c.Rand.Int64N(100)-50), i
			} else {
				times[i] = times[i-1] + unit*c.Rand.Int64N(4)
			}
			for _, earlier := range times[start : i+1] {
				if age := times[i] - earlier; isExclusive && age > 0 && age <= int64(duration) || !isExclusive && age < int64(duration) {
					want.Data[i]++
				}
			}
		}
		options := []scan.Option{scan.Times(mat.Vector(times)), scan.Restart(mat.Must(mask.New(starts, rows)))}
		if isExclusive {
			options = append(options, scan.Exclusive())
		}
		got, err := scan.RollingSum(nil, mat.Must(mat.Full[int64](1, rows)), 0, duration, options...)
		kit.Expect(c, want, got, err)
	})
}

func TestTimesMayBeAColumnOfATable(t *testing.T) {
	table := mat.Must(mat.New([]int64{0, 10, 1, 20, 5, 30, 6, 40}, 4, 2))
	got, err := scan.RollingSum(nil, mat.Must(table.Pick(1, 1)), 0, 2, scan.Times(mat.Must(table.Pick(1, 0))))
	kit.Expect(t, kit.Plain[int64]{Shape: []int{4}, Data: []int64{10, 30, 30, 70}}, got, err)
}

func TestAResultMayOverwriteItsTimes(t *testing.T) {
	times := mat.Must(intmat.Arange[int64](300_000))
	want := kit.Tabulate(times.Shape(), func(i int) int64 { return int64(max(0, i-4)) })
	got, err := scan.RollingMin(times, times.Clone(), 0, 5, scan.Times(times))
	kit.Expect(t, want, got, err)
}

// Long segments and short ones take different routes, which meet here in every order.
func TestCenteredWindowsReachTheEndsOfEverySegment(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		n, steps, lanes := kit.Pick(c, 3, 4, 5, 300, 1100, 9001), kit.Pick(c, 5000, 12_000), kit.Pick(c, 1, 2, 9)
		width, a := kit.Pick(c, 1, lanes), kit.Tabulate([]int{steps, lanes}, func(int) int64 { return c.Rand.Int64N(1000) })
		starts, want := make([]bool, steps*width), kit.Tabulate(a.Shape, func(int) int64 { return 0 })
		for column := range width {
			for i := 0; i < steps; i += kit.Pick(c, 1, 4, 30, 700, 2048, 2200, 3001) {
				starts[i*width+column] = true
			}
		}
		for lane := range lanes {
			for start, end := 0, 1; start < steps; start, end = end, end+1 {
				totals := []int64{0, a.Data[start*lanes+lane]}
				for ; end < steps && !starts[end*width+lane%width]; end++ {
					totals = append(totals, totals[end-start]+a.Data[end*lanes+lane])
				}
				for i := range end - start {
					want.Data[(start+i)*lanes+lane] = totals[min(end-start, i+(n+1)/2)] - totals[max(0, i-n/2)]
				}
			}
		}
		got, err := scan.RollingSum(nil, kit.Dense(c, a), 0, n, scan.Center(), scan.Restart(mat.Must(mask.New(starts, steps, width))))
		kit.Expect(c, want, got, err)
	})
}

func TestARestartAtTheFirstStepChangesNothing(t *testing.T) {
	const steps, lanes = 400, 300
	ones, starts := mat.Must(mat.Full[int64](1, steps, lanes)), make([]bool, steps)
	starts[0] = true
	restart := scan.Restart(mat.Must(mask.New(starts, steps)))
	for _, course := range []scan.Option{{}, scan.Center(), scan.Exclusive()} {
		want := mat.Must(scan.RollingSum(nil, ones, 0, 3, course))
		got, err := scan.RollingSum(nil, ones, 0, 3, course, restart)
		kit.Expect(t, kit.Plain[int64]{Shape: want.Shape(), Data: want.Data()}, got, err)
	}
}
