package window_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cumulus/cumulus/internal/kernel/window"
	kit "github.com/cumulus/cumulus/internal/testkit"
)

func TestSpansAreThoseOfAPlainSearch(t *testing.T) {
	kit.Check(t, func(c kit.Case) {
		times, pauses := kit.Guarded[int64](c, 1+c.Rand.IntN(400)), kit.Pick(c, 2, 20, 200)
		gaps := kit.Pick(c, 1, 3, 50, int64(1)<<55)
		for i, now := 0, kit.Pick(c, math.MinInt64, -100, int64(math.MaxInt64-500)); i < len(times); i++ {
			gap := c.Rand.Int64N(gaps)
			if c.OneIn(pauses) {
				gap += c.Rand.Int64N(300)
			}
			now = min(now, math.MaxInt64-gap) + gap
			times[i] = now
		}
		d := window.Duration{Farthest: kit.Pick(c, 0, 1, 7, 40, 200, int64(math.MaxInt64)), IsExclusive: c.OneIn(2)}
		want := make([]window.Span, 1+len(times)) // the first is before any step
		for i, now := range times {
			want[1+i] = window.Span{Lo: slices.IndexFunc(times, func(then int64) bool { return uint64(now-then) <= uint64(d.Farthest) }), Hi: i + 1}
			if d.IsExclusive {
				want[1+i].Hi = slices.Index(times, now)
			}
		}

		first := c.Rand.IntN(len(times))
		got := kit.Guarded[window.Span](c, len(times)-first)
		d.FindSpans(got, times, want[first])
		if !slices.Equal(got, want[1+first:]) || d.Last(times, want[first].Lo) != want[len(times)] {
			c.Errorf("%+v of %v from %d has the spans %v, want %v", d, times, first, got, want[1+first:])
		}
	})
}
