package mat_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/convert"
	"github.com/cumulus/cumulus/internal/mem"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// asLanes calls check with the reduction of the same lane laid out in several ways, beside tame ones.
func asLanes[T mat.Float](f reduction[T], lane []float64, check func(way string, got float64)) {
	n := len(lane)
	for _, width := range []int{1, 2, 5, 70} {
		if n*width > 1<<21 {
			continue
		}
		data := kit.Tabulate([]int{n * width}, func(k int) T {
			if k%width == width-1 {
				return kit.FromFloat[T](lane[k/width])
			}
			return kit.FromFloat[T](1)
		}).Data
		columns := mat.Must(mat.New(data, n, width))
		rows := mat.Must(columns.Transpose()).Clone()
		check(fmt.Sprint("down ", width), kit.Float(mat.Must(f(nil, columns, 0)).At(0, width-1)))
		check(fmt.Sprint("along ", width), kit.Float(mat.Must(f(nil, rows, 1)).At(width-1, 0)))
		check(fmt.Sprint("strided ", width), kit.Float(mat.Must(f(nil, mat.Must(columns.Slice(1, width-1, width)))).At(0, 0)))
		if width == 1 && n%4 == 0 {
			// The same elements in row-major order, stored column-major.
			turned := mat.Must(mat.Must(mat.Must(columns.Reshape(-1, 4)).Transpose()).Clone().Transpose())
			check("over two axes", kit.Float(mat.Must(f(nil, turned)).At(0, 0)))
		}
	}
}

func ulpsApart(got, want float64) float64 {
	if got == want || math.IsNaN(got) && math.IsNaN(want) {
		return 0
	}
	return math.Abs(got-want) / (math.Abs(want) - math.Nextafter(math.Abs(want), 0))
}

func TestReductionsStayInRangeWhereTheLoopDoes(t *testing.T) {
	const huge, largest = 1e308, math.MaxFloat64
	nan, inf := math.NaN(), math.Inf(1)
	repeated := func(times int, lane ...float64) []float64 { return slices.Repeat(lane, times) }
	counting := kit.Tabulate([]int{400}, func(k int) float64 { return float64(k) }).Data
	cases := []struct {
		name string
		f    reduction[float64]
		lane []float64
		want float64
	}{
		{"a product that starts with 0", mat.Prod[float64], counting, 0},
		{"factors that cancel", mat.Prod[float64], repeated(9000, 2, 0.5), 1},
		{"factors that cancel, on threads", mat.Prod[float64], repeated(100_000, 0x1p600, 0x1p-600), 1},
		{"a partial product that vanishes", mat.Prod[float64], repeated(2, 0x1p-600, 0x1p200, 0x1p200, 0x1p200), 1},
		{"a partial product that is subnormal", mat.Prod[float64], repeated(2, 0x1p-536*1.1, 0x1p200, 0x1p200, 0x1p136), 1.1 * 1.1},
		{"the same, in a long lane", mat.Prod[float64], repeated(2, append([]float64{0x1p-536 * 1.1, 0x1p200, 0x1p200, 0x1p136}, repeated(60, 1)...)...), 1.1 * 1.1},
		{"a product that overflows", mat.Prod[float64], repeated(100, -1e10, 1e10), inf},
		{"a product with NaN", mat.Prod[float64], append(repeated(100, 1), nan), nan},
		{"terms that cancel", mat.Sum[float64], append(repeated(64, huge, -huge), 3, 0, 0, 0), 3},
		{"terms that cancel, on threads", mat.Sum[float64], append(repeated(100_000, huge, -huge), 3), 3},
		{"terms that cancel between gaps", mat.NaNSum[float64], append(repeated(64, huge, nan, -huge, nan), 3), 3},
		{"a sum that overflows", mat.Sum[float64], repeated(64, huge, huge, -huge, huge), inf},
		{"a sum with an infinity", mat.Sum[float64], append(repeated(64, huge, -huge), -inf), -inf},
		{"a sum with NaN", mat.Sum[float64], append(repeated(64, 1), nan), nan},
		{"a mean of two", mat.Mean[float64], repeated(2, huge), huge},
		{"a mean of many", mat.Mean[float64], repeated(200_000, -huge), -huge},
		{"a mean of the largest", mat.Mean[float64], repeated(77, largest), largest},
		{"a mean of terms that cancel", mat.Mean[float64], append(repeated(64, huge, -huge), 129e-300), 1e-300},
		{"a mean with an infinity", mat.Mean[float64], []float64{huge, huge, -inf}, -inf},
		{"a mean between gaps", mat.NaNMean[float64], repeated(40, huge, nan), huge},
		{"a mean of gaps", mat.NaNMean[float64], repeated(40, nan), nan},
	}
	kit.Paths(t, func(t *testing.T) {
		for _, c := range cases {
			asLanes(c.f, c.lane, func(way string, got float64) {
				if !(ulpsApart(got, c.want) <= 2) {
					t.Errorf("%s, %s: got %v, want %v", c.name, way, got, c.want)
				}
			})
		}
		narrow := func(way string, got float64) {
			if got != 1 {
				t.Errorf("narrow factors that cancel, %s: got %v", way, got)
			}
		}
		asLanes(mat.Prod[float32], repeated(500, 0x1p100, 0x1p-100), narrow)
		asLanes(mat.Prod[mat.Float16], repeated(5000, 0x1p14, 0x1p-14), narrow)
		asLanes(mat.Prod[mat.BFloat16], repeated(500, 0x1p100, 0x1p-100), narrow)
	})
}

// Once a product is 0 or infinite, the factors that are left go in any order.
func TestAProductPastTheRangeIsThatOfTheLoop(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		scale, want := kit.Pick(c, 1e-30, 1e30), 1.0
		lane := kit.Tabulate([]int{12 + c.Rand.IntN(kit.Pick(c, 90, 3000))}, func(int) float64 { return float64(float32(scale * c.Rand.NormFloat64())) }).Data
		lane[c.Rand.IntN(len(lane))] *= kit.Pick(c, 1, 1, 0, math.Inf(-1), math.NaN())
		for _, x := range lane {
			want *= x
		}
		check := func(way string, got float64) {
			if math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
				c.Errorf("%s: got %v, want %v", way, got, want)
			}
		}
		asLanes(mat.Prod[float64], lane, check)
		asLanes(mat.Prod[float32], lane, check)
	})
}

// A product that is 0 or subnormal is redone in order, however few its factors and its lanes.
func TestShortProductsKeepATinyFactor(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		for _, tiny := range []float64{0, 1e-320} {
			for factors := 1; factors <= 3; factors++ {
				for lanes := 1; lanes <= 5; lanes++ {
					a := mat.Must(mat.Full[float64](1, factors, lanes))
					for lane := range lanes {
						a.Set(0, lane, tiny)
					}
					for _, got := range mat.Must(mat.Prod(nil, a, 0)).Data() {
						if got != tiny {
							t.Errorf("%d lanes of %d factors give %v, want %v", lanes, factors, got, tiny)
						}
					}
				}
			}
		}
	})
}

func TestALaneThatIsRedoneLeavesItsNeighboursAlone(t *testing.T) {
	a := mat.Must(mat.Full[float64](0.3, 5000, 3))
	want := mat.Must(mat.Sum(nil, a, 0)).At(0, 0)
	a.Set(9, 1, math.Inf(1))
	if got := mat.Must(mat.Sum(nil, a, 0)).Data(); !slices.Equal(got, []float64{want, math.Inf(1), want}) {
		t.Errorf("got %v, want %v beside +Inf", got, want)
	}
}

func TestLongSumsAreAccurateOnAnyAxis(t *testing.T) {
	data := make([]float64, 3_000_000)
	shapes := [][]int{{600_000, 5}, {5, 600_000}, {1, 3_000_000}, {30_000, 100}, {1000, 3000}, {100_000, 10, 3}, {3, 10, 100_000}}
	if testing.Short() {
		shapes = shapes[:2]
	}
	kit.Paths(t, func(t *testing.T) {
		for i, shape := range shapes {
			term := []float64{0.3, 0.1, 1.0 / 3}[i%3]
			for k := range data {
				data[k] = term
			}
			whole := mat.Must(mat.New(data, shape...))
			for _, a := range []*mat.Dense[float64]{whole, mat.Must(whole.Slice(-1, 1, shape[len(shape)-1]))} {
				for _, axes := range [][]int{{0}, {-1}, {0, -1}, {}} {
					sums := mat.Must(mat.Sum(nil, a, axes...))
					total, last := term*float64(a.Len()/sums.Len()), sums.Len()-1
					misses := []float64{ulpsApart(sums.Data()[last], total), ulpsApart(mat.Must(mat.NaNMean(nil, a, axes...)).Data()[0], term)}
					if !(slices.Max(misses) <= 128) {
						t.Errorf("shape %v over axes %v: the sum and the mean are off by %v ulp", a.Shape(), axes, misses)
					}
				}
			}
		}
	})
}

func TestTallSumsIgnoreTheThreadCount(t *testing.T) {
	a := mat.Must(mat.Must(mat.Sqrt(nil, mat.Must(mat.Arange[float64](700_007)))).Reshape(-1, 7))
	on := func(threads int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return mat.Must(mat.Sum(nil, a, 0)).Data()
	}
	for _, threads := range []int{2, 3, 7} {
		if got, want := on(threads), on(1); !slices.Equal(got, want) {
			t.Errorf("%d threads give %v, and one %v", threads, got, want)
		}
	}
}

func TestAResultLargerThanTheMachineIsRefused(t *testing.T) {
	total, known := mem.Total()
	if !known || total > 1<<38 {
		t.Skip("the size of the memory is not known, or near the limit on any array")
	}
	n := int(math.Sqrt(float64(total)/8)) + 2
	column, row := mat.Must(mat.Zeros[float64](n, 1)), mat.Must(mat.Zeros[float64](1, n))
	diagonal := gonum.NewDiagDense(n, nil)
	for name, err := range map[string]error{
		"Sub":                   kit.Failure(mat.Sub(nil, column, row)),
		"MatMul":                kit.Failure(mat.MatMul(nil, column, row)),
		"Zeros":                 kit.Failure(mat.Zeros[float64](n, n)),
		"a mask":                kit.Failure(mask.Zeros(8*n, 8*n)),
		"FromGonum":             kit.Failure(convert.FromGonum(diagonal)),
		"ToGonum":               kit.Failure(convert.ToGonum(diagonal)),
		"Compress":              kit.Failure(mask.Compress(diagonal, mat.Must(mask.Ones(n)), 0)),
		"an input with only At": kit.Failure(mat.Sum(nil, struct{ mat.Matrix[float64] }{diagonal})),
	} {
		if !errors.Is(err, mat.ErrTooLarge) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
