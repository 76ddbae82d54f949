package scan_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/internal/isa"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

type scanFunc[T mat.Element] func(*mat.Dense[T], mat.Matrix[T], int, ...scan.Option) (*mat.Dense[T], error)

// exactExp sums the series in 200 bits, after halving x until it is small.
func exactExp(x float64) *big.Float {
	number := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(200) }
	const halvings = 20
	small, term, total := number(x/(1<<halvings)), number(1), number(1)
	for n := 1.0; n < 20; n++ {
		total.Add(total, term.Quo(term.Mul(term, small), number(n)))
	}
	for range halvings {
		total.Mul(total, total)
	}
	return total
}

func TestLogCumSumExpKeepsTinyTermsToTheLastBits(t *testing.T) {
	const n = 1500
	a := mat.Must(mat.Zeros[float64](2, n))
	for j := range n {
		a.Set(1, j, -750*math.Pow(float64(j)/n, 2))
	}
	kit.Paths(t, func(t *testing.T) {
		got := mat.Must(scan.LogCumSumExp(nil, a, 0))
		for j := range n {
			term, _ := exactExp(a.At(1, j)).Float64()
			want := math.Log1p(term)
			if ulp := math.Nextafter(want, 1) - want; math.Abs(got.At(1, j)-want) > 4*ulp {
				t.Fatalf("log(1 + exp(%v)) is %v, want %v", a.At(1, j), got.At(1, j), want)
			}
		}
	})
}

func TestLongRowsKeepTinyTermsToo(t *testing.T) {
	// The terms grow, so each sum ends in the last few, while the maximum stays the first element.
	const rows, n = 5, 1100
	a, want, total := mat.Must(mat.Zeros[float64](rows, n)), make([]float64, n), new(big.Float).SetPrec(200)
	for j := 1; j < n; j++ {
		x := -750 * float64(n-j) / n
		for i := range rows {
			a.Set(i, j, x)
		}
		sum, _ := total.Add(total, exactExp(x)).Float64()
		want[j] = math.Log1p(sum)
	}
	kit.Paths(t, func(t *testing.T) {
		for k, got := range mat.Must(scan.LogCumSumExp(nil, a, 1)).Data() {
			if w := want[k%n]; math.Abs(got-w) > 4*(math.Nextafter(w, 1)-w) {
				t.Fatalf("step %d is %v, want %v", k%n, got, w)
			}
		}
	})
}

// longLane is past the length from which stretches of a lane go to threads.
func longLane(draw func(*rand.Rand) float64) *mat.Dense[float64] {
	r := rand.New(rand.NewPCG(1, 2))
	return mat.Vector(kit.Tabulate([]int{150_013}, func(int) float64 { return draw(r) }).Data)
}

func onThreads(n int, f func() []float64) []float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(n))
	return f()
}

func near(want, got float64) bool { return math.Abs(got-want) <= 1e-11*math.Abs(want) }

func TestReassociateHasOneOrderEverywhere(t *testing.T) {
	// Magnitudes that differ widely make a careless order step down.
	sizes := longLane(func(r *rand.Rand) float64 { return math.Ldexp(r.Float64(), -r.IntN(70)) })
	factors := longLane(func(r *rand.Rand) float64 { return 1 + r.NormFloat64()/1000 })
	sizes.Set(77, 0, math.NaN())
	for _, options := range [][]scan.Option{{}, {scan.Reverse()}, {scan.Exclusive(), scan.FromScalar(0.1)}, {scan.Exclusive(), scan.Reverse()}} {
		options = append(options, scan.SkipNaN())
		for a, f := range map[*mat.Dense[float64]]scanFunc[float64]{sizes: scan.CumSum[float64], factors: scan.CumProd[float64]} {
			tree := func() []float64 { return mat.Must(f(nil, a, 0, append(options, scan.Reassociate())...)).Data() }
			isa.Active = isa.Go
			want, loop := onThreads(1, tree), mat.Must(f(nil, a, 0, options...)).Data()
			if slices.Equal(want, loop) || !slices.EqualFunc(loop, want, near) {
				t.Error("the tree should differ from the loop, in the last bits alone")
			}
			if a == sizes && !slices.IsSorted(want) && !slices.IsSortedFunc(want, func(a, b float64) int { return big.NewFloat(b).Cmp(big.NewFloat(a)) }) {
				t.Error("a sum of non-negative numbers steps down")
			}
			kit.Paths(t, func(t *testing.T) {
				if !slices.Equal(onThreads(1, tree), want) || !slices.Equal(onThreads(3, tree), want) {
					t.Error("the bits differ from those of plain Go on one thread")
				}
			})
		}
	}
}

func TestLongLogCumSumExpIgnoresTheThreadCount(t *testing.T) {
	a := longLane(func(r *rand.Rand) float64 { return 2 + r.Float64() })
	run := func() []float64 { return mat.Must(scan.LogCumSumExp(nil, a, 0)).Data() }
	want, total := make([]float64, a.Len()), 0.0
	for i, x := range a.Data() {
		total += math.Exp(x)
		want[i] = math.Log(total)
	}
	kit.Paths(t, func(t *testing.T) {
		if one := onThreads(1, run); !slices.Equal(one, onThreads(4, run)) || !slices.EqualFunc(want, one, near) {
			t.Error("the results differ from each other or from the plain loop")
		}
	})
}

// A thread may write a chunk before it knows the maximum so far, and must then write it again.
// Records in pairs catch one that does so over its own input.
func TestRareRecordsInALongLane(t *testing.T) {
	a := mat.Must(mat.Zeros[int64](2_000_000))
	want, wantIndex := make([]int64, a.Len()), make([]int64, a.Len())
	for i, peak := 0, 0; i < a.Len(); i++ {
		want[i], wantIndex[i] = int64(peak), int64(peak)
		if i%90_001 == 0 || i%90_001 == 17_000 {
			peak = i
		}
		a.Set(i, 0, int64(2*peak-i))
	}
	want[0], wantIndex[0] = math.MinInt64, -1
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, dst := range []*mat.Dense[int64]{nil, a} {
		got, index, err := scan.CumMaxIndex(dst, nil, a, 0, scan.Exclusive())
		kit.Expect(t, kit.Plain[int64]{Shape: a.Shape(), Data: want}, got, err)
		kit.Expect(t, kit.Plain[int64]{Shape: a.Shape(), Data: wantIndex}, index, err)
	}
}

// A vector is passed over unless it can beat the extreme so far, by however little.
func TestARecordMayBeTheNextFloat(t *testing.T) {
	t.Run("float64", func(t *testing.T) { testNeighbours(t, math.Nextafter, 0x1p-1022, math.MaxFloat64) })
	t.Run("float32", func(t *testing.T) { testNeighbours(t, math.Nextafter32, 0x1p-126, math.MaxFloat32) })
}

func testNeighbours[T float32 | float64](t *testing.T, next func(from, toward T) T, leastNormal, largest T) {
	const run = 40
	inf, nan := T(math.Inf(1)), T(math.NaN())
	values := []T{nan}
	for _, v := range []T{0, leastNormal, 2 * leastNormal, 1, 1.3, 1.7, largest} {
		values = append(values, next(v, 0), v, next(v, inf), -next(v, 0), -v, -next(v, inf))
	}
	// Each row has a run of one value and a run of another.
	shape := []int{len(values) * len(values), 2 * run}
	rows := kit.Tabulate(shape, func(k int) T {
		if k%(2*run) < run {
			return values[k/(2*run)/len(values)]
		}
		return values[k/(2*run)%len(values)]
	})
	a := mat.Must(mat.New(rows.Data, shape...))
	for sign, f := range map[T]scanFunc[T]{1: scan.CumMax[T], -1: scan.CumMin[T]} {
		for _, options := range [][]scan.Option{{}, {scan.SkipNaN()}} {
			want, skipsNaN := kit.Plain[T]{Shape: shape, Data: slices.Clone(rows.Data)}, len(options) > 0
			for k, x := range want.Data {
				if soFar := want.Data[max(0, k-1)]; k%(2*run) > 0 && (sign*x < sign*soFar || skipsNaN && kit.IsNaN(x) || !skipsNaN && kit.IsNaN(soFar)) {
					want.Data[k] = soFar
				}
			}
			kit.Paths(t, func(t *testing.T) {
				got, err := f(nil, a, 1, options...)
				kit.Expect(t, want, got, err)
			})
		}
	}
}

// Threads cut the rows anywhere, and each counts its own start.
func TestLongRowsAreCountedBackward(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	const rows, cols, period = 3, 100_003, 7
	marks := kit.Tabulate([]int{rows, cols}, func(k int) bool { return (cols-1-k%cols)%period == 0 })
	m := mat.Must(mask.New(marks.Data, rows, cols))
	kit.Paths(t, func(t *testing.T) {
		for own, options := range [][]scan.Option{{scan.Reverse(), scan.Exclusive()}, {scan.Reverse()}} {
			got, err := scan.CumCount(nil, m, 1, options...)
			kit.Expect(t, kit.Tabulate(marks.Shape, func(k int) int64 { return int64((cols - 1 - k%cols + own + period - 1) / period) }), got, err)
		}
	})
}

func TestAListServesAsFromForTheRows(t *testing.T) {
	got, err := scan.CumSum(nil, mat.Must(mat.Full[float64](1, 2, 3)), 1, scan.From(mat.Vector([]float64{10, 20})))
	kit.Expect(t, kit.Plain[float64]{Shape: []int{2, 3}, Data: []float64{11, 12, 13, 21, 22, 23}}, got, err)
}

func TestGonumTypesWithJunkInTheirStorage(t *testing.T) {
	const junk = 1e9
	for name, a := range map[string]gonum.Matrix{
		"symmetric":  gonum.NewSymDense(2, []float64{1, 2, junk, 3}),
		"triangular": gonum.NewTriDense(2, gonum.Upper, []float64{1, 2, junk, 3}).TTri(),
		"banded":     gonum.NewBandDense(2, 2, 0, 1, []float64{1, 2, 3, junk}),
		"diagonal":   gonum.NewDiagDense(2, []float64{1, 2}),
	} {
		want := gonum.NewDense(2, 2, []float64{a.At(0, 0), a.At(0, 1), a.At(0, 0) + a.At(1, 0), a.At(0, 1) + a.At(1, 1)})
		if got := mat.Must(scan.CumSum(nil, a, 0)); !gonum.Equal(got, want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestDstMayBeTheTransposeOfTheInputOrHoldFrom(t *testing.T) {
	a := mat.Must(mat.New([]int64{1, 2, 3, 4}, 2, 2))
	got, err := scan.CumSum(mat.Must(a.Transpose()), a, 1, scan.From[int64](mat.Must(a.Slice(1, 1, 2))))
	kit.Expect(t, kit.Plain[int64]{Shape: []int{2, 2}, Data: []int64{3, 5, 7, 11}}, got, err)
}

func TestValuesAndIndicesMayInterleave(t *testing.T) {
	both := mat.Must(mat.Zeros[int64](3, 2))
	_, _, err := scan.CumMaxIndex(mat.Must(both.Slice(1, 0, 1)), mat.Must(both.Slice(1, 1, 2)), mat.Must(mat.New([]int64{5, 9, 7}, 3, 1)), 0)
	kit.Expect(t, kit.Plain[int64]{Shape: []int{3, 2}, Data: []int64{5, 0, 9, 1, 9, 1}}, both, err)
}

func TestLargeScansAllocateLittle(t *testing.T) {
	n := 4000
	if testing.Short() {
		n = 700
	}
	a, dst := gonum.NewDense(n, n, nil), mat.Must(mat.Zeros[float64](n, n))
	marks := mat.Must(mask.Zeros(n, n))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, in := range []mat.Matrix[float64]{a, a.T(), dst} {
		for axis, options := range [][]scan.Option{{scan.Skip(marks)}, {scan.Exclusive()}} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			mat.Must(scan.CumSum(dst, in, axis, options...))
			runtime.ReadMemStats(&after)
			if after.TotalAlloc-before.TotalAlloc > 1e6 {
				t.Errorf("%T, axis %d: allocated %d bytes", in, axis, after.TotalAlloc-before.TotalAlloc)
			}
		}
	}
}

type vast struct{ mat.Matrix[float64] }

func (vast) Dims() (r, c int) { return 1 << 30, 1 << 30 }

func TestBadArgumentsLeaveDstAlone(t *testing.T) {
	a, dst := gonum.NewDense(2, 3, nil), mat.Must(mat.Full[float64](7, 2, 3))
	row, ints := mat.Must(mask.Zeros(3)), mat.Must(mat.Zeros[int64](2, 3))
	sum := func(a mat.Matrix[float64], axis int, options ...scan.Option) error {
		return kit.Failure(scan.CumSum(dst, a, axis, options...))
	}
	_, _, overlap := scan.CumMaxIndex(ints, ints, ints.Clone(), 0)
	_, _, badIndex := scan.CumMinIndex(dst, mat.Scalar[int64](0), a, 0)
	kit.CheckRefusals(t,
		kit.Refused(sum(a, 2), mat.ErrAxis, "scan.CumSum: axis 2 is out of range for rank 2"),
		kit.Refused(sum(&gonum.Dense{}, -3), mat.ErrAxis, "axis -3"),
		kit.Refused(sum(a.T(), 0), gonum.ErrShape, "dst has shape [2 3], but the result has shape [3 2]"),
		kit.Refused(sum(nil, 0), mat.ErrArgument, "a is nil"),
		kit.Refused(sum((*gonum.Dense)(nil), 0), mat.ErrArgument, "a is nil"),
		kit.Refused(sum((*mat.Dense[float64])(nil), 0), mat.ErrArgument, "a is nil"),
		kit.Refused(sum(gonum.Transpose{Matrix: (*gonum.SymDense)(nil)}, 0), mat.ErrArgument, "a is nil"),
		kit.Refused(sum(gonum.TransposeVec{}, 0), mat.ErrArgument, "a is nil"),
		kit.Refused(sum(vast{}, 0), mat.ErrTooLarge, "above the limit"),
		kit.Refused(sum(a, 0, scan.Skip(nil)), mat.ErrArgument, "Skip's mask is nil"),
		kit.Refused(sum(a, 0, scan.From[float64](nil)), mat.ErrArgument, "From's value is nil"),
		kit.Refused(sum(a, 0, scan.Restart(row)), mat.ErrShape, "does not run along axis 0"),
		kit.Refused(sum(a, 1, scan.Skip(row), scan.Skip(row)), mat.ErrArgument, "Skip is given twice"),
		kit.Refused(sum(a, 1, scan.FromScalar(1), scan.From(a)), mat.ErrArgument, "From is given twice"),
		kit.Refused(sum(a, 1, scan.From(a)), mat.ErrShape, "From has shape [2 3]"),
		kit.Refused(sum(a, 1, scan.From(ints)), mat.ErrArgument, "From holds int64, but the result holds float64"),
		kit.Refused(kit.Failure(scan.CumSum(nil, ints, 0, scan.FromScalar(0.5))), mat.ErrRange, "int64 cannot hold 0.5"),
		kit.Refused(kit.Failure(scan.CumCount(nil, nil, 0)), mat.ErrArgument, "m is nil"),
		kit.Refused(overlap, mat.ErrArgument, "dst and index overlap"),
		kit.Refused(badIndex, mat.ErrShape, "index has shape []"),
	)
	if !slices.Equal(dst.Data(), []float64{7, 7, 7, 7, 7, 7}) {
		t.Errorf("dst became %v", dst)
	}
}
