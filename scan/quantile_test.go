package scan_test

import (
	"math"
	"slices"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

// The patterns leave a window's ranks scattered, in one block, or in blocks so far apart that the quantile leaps between them.
func TestQuantilesOfOneLaneAreThoseOfSortedWindows(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		n := 2 + c.Rand.IntN(kit.Pick(c, 20, 400))
		series, times := make([]float64, 1+c.Rand.IntN(7*n+100)), []int64{0}
		pattern := kit.Pick(c,
			func(int) int { return c.Rand.IntN(1 << 20) },
			func(int) int { return c.Rand.IntN(3) },
			func(i int) int { return i + c.Rand.IntN(9) },
			func(i int) int { return -i },
			func(i int) int { return i * (i%2*2 - 1) },
		)
		gapOdds, longestGap := kit.Pick(c, 3, 200, math.MaxInt), kit.Pick(c, 1, 2*n)
		for i, gap := 0, 0; i < len(series); i, gap = i+1, gap-1 {
			if c.OneIn(gapOdds) {
				gap = 1 + c.Rand.IntN(longestGap)
			}
			if series[i] = float64(pattern(i)); gap > 0 {
				series[i] = math.NaN()
			}
		}
		q, fewest, byTimes := kit.Pick(c, 0, 0.25, 0.5, 127.0/128, 1), kit.Pick(c, 1, n/2, n), c.OneIn(3)
		for len(times) < len(series) {
			interval := int64(1)
			if byTimes {
				interval = c.Rand.Int64N(3)
			}
			times = append(times, times[len(times)-1]+interval)
		}
		options := []scan.Option{scan.SkipNaN(), scan.MinCount(fewest)}
		if byTimes {
			options = append(options, scan.Times(mat.Vector(times)))
		}

		got := mat.Must(scan.RollingQuantile(nil, mat.Vector(series), 0, n, q, options...)).Data()
		var sorted []float64
		for i, oldest := 0, 0; i < len(series); i++ {
			if place, _ := slices.BinarySearch(sorted, series[i]); !math.IsNaN(series[i]) {
				sorted = slices.Insert(sorted, place, series[i])
			}
			for ; times[i]-times[oldest] >= int64(n); oldest++ {
				if place, isThere := slices.BinarySearch(sorted, series[oldest]); isThere {
					sorted = slices.Delete(sorted, place, place+1)
				}
			}
			want := math.NaN()
			if h := q * float64(len(sorted)-1); len(sorted) >= fewest { // all of this is exact
				below, above := sorted[int(h)], sorted[int(math.Ceil(h))]
				want = below + (h-math.Floor(h))*(above-below)
			}
			if got[i] != want && (!math.IsNaN(got[i]) || !math.IsNaN(want)) {
				c.Fatalf("quantile %v of %d at %d is %v, want %v", q, n, i, got[i], want)
			}
		}
	})
}
