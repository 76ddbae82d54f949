package scan_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cumulus/cumulus/internal/loop"
	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// Only long runs are written around the cache, and random shapes seldom have them.
func TestNonTemporalResultsEqualCachedOnes(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		t.Run("float64", testNonTemporal[float64])
		t.Run("float32", testNonTemporal[float32])
		t.Run("int64", testNonTemporal[int64])
		t.Run("int32", testNonTemporal[int32])
	})
}

func testNonTemporal[T float64 | float32 | int64 | int32](t *testing.T) {
	defer func(size int) { loop.NonTemporalFrom = size }(loop.NonTemporalFrom)
	r := rand.New(rand.NewPCG(1, 2))
	// Rows of odd length start at every place in a cache line.
	for _, shape := range [][]int{{19, 301}, {6, 320}, {1, 1001}, {301, 3}} {
		a := mat.Must(mat.New(kit.Tabulate(shape, func(int) T { return T(1+r.IntN(3)/2*2) * T(1-r.IntN(2)*2) }).Data, shape...))
		for name, f := range map[string]scanFunc[T]{"CumSum": scan.CumSum[T], "CumProd": scan.CumProd[T], "CumMax": scan.CumMax[T]} {
			for i, options := range [][]scan.Option{{}, {scan.Reverse()}, {scan.Exclusive()}, {scan.Reverse(), scan.Exclusive(), scan.SkipNaN()}} {
				for axis := range shape {
					t.Run(fmt.Sprint(name, shape, "options", i, "axis", axis), func(t *testing.T) {
						loop.NonTemporalFrom = math.MaxInt
						want := mat.Must(f(nil, a, axis, options...)).Data()
						loop.NonTemporalFrom = 1
						got, err := f(nil, a, axis, options...)
						kit.Expect(t, kit.Plain[T]{Shape: shape, Data: want}, got, err)
					})
				}
			}
		}
	}
}

func TestStreamedWindowsEqualCachedOnes(t *testing.T) {
	kit.Paths(t, func(t *testing.T) {
		t.Run("float64", testStreamedWindows[float64])
		t.Run("float32", testStreamedWindows[float32])
	})
}

func testStreamedWindows[T float64 | float32](t *testing.T) {
	const n = 7
	defer func(size int) { loop.NonTemporalFrom = size }(loop.NonTemporalFrom)
	r := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][]int{{1100, 8}, {90, 301}, {40, 1100}, {2, 150, 72}} {
		a := mat.Must(mat.New(kit.Tabulate(shape, func(int) T { return T(math.Sqrt(r.NormFloat64() + 2)) }).Data, shape...)) // a few are NaN
		marks := mat.Must(mask.New(kit.Tabulate(shape, func(int) bool { return r.IntN(9) == 0 }).Data, shape...))
		for name, f := range map[string]func(*mat.Dense[T], mat.Matrix[T], int, int, ...scan.Option) (*mat.Dense[T], error){
			"Mean": scan.RollingMean[T], "Std": scan.RollingStd[T], "Median": scan.RollingMedian[T],
		} {
			for i, options := range [][]scan.Option{{}, {scan.Reverse(), scan.Exclusive()}, {scan.Center(), scan.Skip(marks), scan.MinCount(2)}} {
				t.Run(fmt.Sprint(name, shape, "options", i), func(t *testing.T) {
					loop.NonTemporalFrom = math.MaxInt
					want := mat.Must(f(nil, a, len(shape)-2, n, options...)).Data()
					loop.NonTemporalFrom = 1
					got, err := f(nil, a, len(shape)-2, n, options...)
					kit.Expect(t, kit.Plain[T]{Shape: shape, Data: want}, got, err)
				})
			}
		}
	}
}
