package order_test

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/convert"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/order"
)

// patterns give element i of n. The last two defeat a pivot from the ends and the middle, and one from even steps.
var patterns = map[string]func(r *rand.Rand, i, n int) float64{
	"random":           func(r *rand.Rand, _, _ int) float64 { return r.NormFloat64() },
	"sorted":           func(_ *rand.Rand, i, _ int) float64 { return float64(i) },
	"reversed":         func(_ *rand.Rand, i, _ int) float64 { return float64(-i) },
	"equal":            func(*rand.Rand, int, int) float64 { return 1 },
	"few":              func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(10)) / 10 },
	"organ pipe":       func(_ *rand.Rand, i, n int) float64 { return float64(min(i, n-i)) },
	"mostly NaN":       func(r *rand.Rand, _, _ int) float64 { return math.Sqrt(r.Float64() - 0.9) },
	"close, with gaps": func(r *rand.Rand, _, _ int) float64 { return 1 + math.Sqrt(r.Float64()-0.05)/1e6 },
	"last bits":        func(r *rand.Rand, i, _ int) float64 { return float64(i%3-1) * (1 + 0x1p-52*float64(r.IntN(1<<16))) },
	"Musser": func(_ *rand.Rand, i, n int) float64 {
		if i >= n/2 {
			return float64(2 * (i - n/2 + 1))
		}
		return float64(i + 1 + i%2*(n/2-1))
	},
	"periodic": func(_ *rand.Rand, i, n int) float64 { return float64(i % (1 + n/32)) },
}

func patterned(name string, n int) []float64 {
	r := rand.New(rand.NewPCG(1, 2))
	return kit.Tabulate([]int{n}, func(i int) float64 { return patterns[name](r, i, n) }).Data
}

func TestLongLanesOfEveryPattern(t *testing.T) {
	for name := range patterns {
		data := patterned(name, 70_001)
		stable := kit.Tabulate([]int{len(data)}, func(i int) int64 { return int64(i) })
		slices.SortFunc(stable.Data, func(i, j int64) int { return cmp.Or(cmp.Compare(-data[j], -data[i]), int(i-j)) })
		sorted := kit.Tabulate(stable.Shape, func(i int) float64 { return data[stable.Data[i]] })
		t.Run(name, func(t *testing.T) {
			kit.Paths(t, func(t *testing.T) {
				got, err := order.Sort(nil, mat.Vector(data), 0, order.Ascending)
				kit.Expect(t, sorted, got, err)
				positions, err := order.ArgSort(nil, mat.Vector(data), 0, order.Ascending)
				kit.Expect(t, stable, positions, err)
				_, positions, err = order.BottomK(nil, nil, mat.Vector(data), 0, 20)
				kit.Expect(t, kit.Plain[int64]{Shape: []int{20}, Data: stable.Data[:20]}, positions, err)
				got, err = order.Median(nil, mat.Vector(data), 0)
				median := sorted.Data[len(data)/2]
				if last := sorted.Data[len(data)-1]; math.IsNaN(last) {
					median = last
				}
				kit.Expect(t, kit.Plain[float64]{Shape: []int{1}, Data: []float64{median}}, got, err)
			})
		})
	}
}

// The columns of a tall table are searched side by side. A few that are all ties or NaN go alone, and with many all do.
func TestBestOfTallColumns(t *testing.T) {
	const rows, cols = 1500, 70
	for name := range patterns {
		for _, every := range []int{1, 40} {
			odd, data := patterned(name, rows), patterned("random", rows*cols)
			for i := 0; i < len(data); i += cols {
				for j := 0; j < cols; j += every {
					data[i+j] = odd[i/cols]
				}
			}
			a := mat.Must(mat.New(data, rows, cols))
			t.Run(name, func(t *testing.T) {
				checkBest(t, a, 0, order.Descending, order.TopK)
				checkBest(t, mat.Must(convert.Cast[float32](nil, a)), 0, order.Ascending, order.BottomK)
				checkBest(t, mat.Must(convert.Cast[int32](nil, mat.Must(mat.Scale(nil, a, 1e3)))), 0, order.Descending, order.TopK)
				checkBest(t, mat.Must(a.Transpose()), 1, order.Ascending, order.BottomK)
			})
		}
	}
}

// A column without numbers has no bound. A few such go alone, and with many all do.
func TestBestOfTallColumnsOfNaN(t *testing.T) {
	const rows, cols = 1500, 70
	for _, every := range []int{3, 40} {
		data := patterned("random", rows*cols)
		for i := range data {
			if i%cols%every == 0 && i/cols != 700 {
				data[i] = math.NaN()
			}
		}
		a := mat.Must(mat.New(data, rows, cols))
		checkBest(t, a, 0, order.Descending, order.TopK)
		checkBest(t, a, 0, order.Ascending, order.BottomK)
	}
}

// A row's bound comes from the best of its columns, some of which have no number.
func TestBestOfRowsWithFewNumbers(t *testing.T) {
	const rows, cols = 80, 1000
	data := patterned("random", rows*cols)
	for i := range data {
		switch row, col := i/cols, i%cols; {
		case col*37%cols >= row*row/8:
			data[i] = math.NaN()
		case row%3 == 0:
			data[i] = math.Copysign(math.Inf(1), data[i])
		}
	}
	a := mat.Must(mat.New(data, rows, cols))
	checkBest(t, a, 1, order.Descending, order.TopK)
	checkBest(t, a, 1, order.Ascending, order.BottomK)
	checkBest(t, mat.Must(convert.Cast[float32](nil, a)), 1, order.Descending, order.TopK)
}

func checkBest[T float64 | float32 | int32](t *testing.T, a *mat.Dense[T], axis int, d order.Direction,
	best func(*mat.Dense[T], *mat.Dense[int64], mat.Matrix[T], int, int) (*mat.Dense[T], *mat.Dense[int64], error),
) {
	all := mat.Must(order.ArgSort(nil, a, axis, d))
	for _, k := range []int{1, 7, 30, 100} {
		want := mat.Must(all.Slice(axis, 0, k))
		wantPositions := kit.Plain[int64]{Shape: want.Shape(), Data: want.Data()}
		wantValues := kit.Plain[T]{Shape: want.Shape(), Data: mat.Must(mat.TakeAlong(nil, a, axis, want)).Data()}
		kit.Paths(t, func(t *testing.T) {
			values, positions, err := best(nil, nil, a, axis, k)
			kit.Expect(t, wantPositions, positions, err)
			kit.Expect(t, wantValues, values, err)
		})
	}
}

// A long lane's quantiles are looked for between two elements of a sample.
func TestQuantilesOfLongLanes(t *testing.T) {
	for name := range patterns {
		data := patterned(name, 1<<17)
		data[7], data[8], data[9] = math.Inf(1), math.Inf(-1), math.NaN()
		numbers := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(data), math.IsNaN)))
		for _, q := range []float64{0, 1e-4, 0.25, 0.9, 1} {
			at := q * float64(len(numbers)-1)
			got := mat.Must(order.NaNQuantile(nil, mat.Vector(data), 0, q)).Data()[0]
			if below, above := numbers[int(at)], numbers[int(math.Ceil(at))]; !(below <= got && got <= above) {
				t.Errorf("%s: quantile %v is %v, want from %v to %v", name, q, got, below, above)
			}
		}
		if got := mat.Must(order.Median(nil, mat.Vector(data), 0)).Data()[0]; !math.IsNaN(got) {
			t.Errorf("%s: the median beside a NaN is %v", name, got)
		}
	}
}

func TestALongLaneOfCloseIntegersKeepsItsOutliers(t *testing.T) {
	const n = 20_011
	for _, at := range []int{0, 100, n / 2, n - 513, n - 512, n - 1} {
		for _, outlier := range []int32{-9, 90, math.MinInt32, math.MaxInt32} {
			data := kit.Tabulate([]int{n}, func(i int) int32 { return int32(i * i % 41) })
			data.Data[at] = outlier
			got, err := order.Sort(nil, mat.Vector(data.Data), 0, order.Ascending)
			kit.Expect(t, kit.Plain[int32]{Shape: data.Shape, Data: slices.Sorted(slices.Values(data.Data))}, got, err)
		}
	}
}

func TestIntegersThatLieCloseTogether(t *testing.T) {
	for _, least := range []int64{math.MinInt64, -20, math.MaxInt64 - 40} {
		data := kit.Tabulate([]int{1000}, func(i int) int64 { return least + int64(i*i%41) })
		want := kit.Plain[int64]{Shape: data.Shape, Data: slices.Sorted(slices.Values(data.Data))}
		inPlace := mat.Vector(data.Data)
		got, err := order.Sort(inPlace, inPlace, 0, order.Ascending)
		kit.Expect(t, want, got, err)
	}
}

// By the zero-one principle, these columns are all that a network has to sort.
func TestEveryColumnOfBits(t *testing.T) {
	for n := 4; n <= 14; n++ {
		columns := 1 << n
		a := kit.Tabulate([]int{n, columns}, func(k int) int32 { return int32(k % columns >> (k / columns) & 1) })
		want := kit.Tabulate(a.Shape, func(k int) int32 { return int32(min(1, max(0, bits.OnesCount(uint(k%columns))-k/columns))) })
		got, err := order.Sort(nil, mat.Must(mat.New(a.Data, a.Shape...)), 0, order.Descending)
		kit.Expect(t, want, got, err)
	}
}

func TestEveryShortLength(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		for n := range 600 {
			checkSort[float64](t, n)
			checkSort[float32](t, n)
			checkSort[int32](t, n)
			checkSort[int64](t, n)
		}
	})
}

func checkSort[T float64 | float32 | int32 | int64](t *testing.T, n int) {
	r := rand.New(rand.NewPCG(3, uint64(n)))
	want := kit.Tabulate([]int{n}, func(int) T { return T(r.IntN(2*n) - n) })
	got, err := order.Sort(nil, mat.Vector(want.Data), 0, order.Ascending)
	slices.Sort(want.Data)
	kit.Expect(t, want, got, err)
}

func TestQuantilesOfHugeAndInfiniteEnds(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct{ a, b, want float64 }{{-1.5e308, 1.5e308, 0}, {1, inf, inf}, {-inf, 1, -inf}, {inf, inf, inf}, {-inf, inf, math.NaN()}} {
		if got := mat.Must(order.Median(nil, mat.Vector([]float64{c.b, c.a}), 0)).Data()[0]; !kit.Same(got, c.want) {
			t.Errorf("the median of %v and %v is %v, want %v", c.a, c.b, got, c.want)
		}
	}
}

// The search ends with one vector of the list or two, after more steps the more the list is clustered.
func TestSearchesInListsOfEveryShortLength(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		checkSearches[float64](t)
		checkSearches[float32](t)
		checkSearches[int64](t)
		checkSearches[int32](t)
	})
}

func checkSearches[T float64 | float32 | int64 | int32](t *testing.T) {
	drawn := func(data []float64) []T {
		return kit.Tabulate([]int{len(data)}, func(i int) T { return kit.Cast[T](100 * data[i]) }).Data
	}
	for n := range 70 {
		for _, name := range []string{"random", "periodic", "sorted"} {
			list := drawn(patterned(name, n))
			slices.Sort(list)
			values := slices.Concat(drawn([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}), list, drawn(patterned("random", 10*n+n%2*100)))
			for _, side := range []order.Side{order.Left, order.Right} {
				got, err := order.SearchSorted(nil, mat.Vector(list), mat.Vector(values), side)
				kit.Expect(t, kit.Tabulate([]int{len(values)}, func(i int) (before int64) {
					for _, x := range list {
						if x < values[i] || x == values[i] && side == order.Right || kit.IsNaN(values[i]) {
							before++
						}
					}
					return before
				}), got, err)
			}
		}
	}
}

func TestAListOutOfOrderGivesPositionsInRange(t *testing.T) {
	for name := range patterns {
		positions := mat.Must(order.SearchSorted(nil, mat.Vector(patterned(name, 50)), mat.Vector(patterned("random", 2000)), order.Right)).Data()
		if slices.Min(positions) < 0 || slices.Max(positions) > 50 {
			t.Errorf("%s: positions run from %d to %d", name, slices.Min(positions), slices.Max(positions))
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	a := mat.Must(mat.Zeros[int64](2, 3))
	_, _, tooMany := order.TopK(nil, nil, a, 1, 4)
	_, _, overlap := order.TopK(a, a, a, 1, 3)
	kit.CheckRefusals(t,
		kit.Refused(tooMany, mat.ErrIndex, "order.TopK: k is 4, but axis 1 of shape [2 3] has 3 elements"),
		kit.Refused(overlap, mat.ErrArgument, "dst and index overlap"),
		kit.Refused(kit.Failure(order.Sort(nil, a, 0, 7)), mat.ErrArgument, "7 is not a direction"),
		kit.Refused(kit.Failure(order.Quantile(nil, mat.Scalar(1.0), 0, 0.5)), mat.ErrAxis, "axis 0"),
		kit.Refused(kit.Failure(order.Quantile(nil, mat.Vector([]float64{1}), 0, 50)), mat.ErrArgument, "q is 50, but must be from 0 to 1"),
		kit.Refused(kit.Failure(order.SearchSorted(nil, a, mat.Vector([]int64{1}), order.Left)), mat.ErrShape, "neither one list nor one for each row"))
}

// No pattern should take twice as long as the random one.
func BenchmarkPatterns(b *testing.B) {
	const n = 10_000_000
	sorted, positions := mat.Must(mat.Zeros[float64](n)), mat.Must(mat.Zeros[int64](n))
	for _, name := range slices.Sorted(maps.Keys(patterns)) {
		a := mat.Vector(patterned(name, n))
		measure(b, "Sort/"+name, n, func() { mat.Must(order.Sort(sorted, a, 0, order.Ascending)) })
		measure(b, "ArgSort/"+name, n, func() { mat.Must(order.ArgSort(positions, a, 0, order.Ascending)) })
	}
}

// With -tags noasm and -cpu 1, it sets the plain Go sort beside the standard library's.
func BenchmarkBesideSlicesSort(b *testing.B) {
	data := patterned("random", 40_000)
	a, dst := mat.Vector(data), mat.Must(mat.Zeros[float64](len(data)))
	measure(b, "order", len(data), func() { mat.Must(order.Sort(dst, a, 0, order.Ascending)) })
	measure(b, "slices", len(data), func() { slices.Sort(append(dst.Data()[:0], data...)) })
}

func measure(b *testing.B, name string, elements int, call func()) {
	b.Run(name, func(b *testing.B) {
		b.SetBytes(16 * int64(elements))
		for b.Loop() {
			call()
		}
	})
}
