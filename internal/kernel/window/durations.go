package window

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
)

// A Duration is a window by times, which rise.
type Duration struct {
	Farthest    int64 // the greatest distance in time within a window
	IsExclusive bool  // it ends where its own time starts
}

// Oldest returns the earliest time that a window may have.
func (d Duration) Oldest(now int64) int64 { return max(now, math.MinInt64+d.Farthest) - d.Farthest }

// Latest returns the last time whose window reaches back to another.
func (d Duration) Latest(then int64) int64 { return min(then, math.MaxInt64-d.Farthest) + d.Farthest }

// Last returns the window of the last of some times, which starts at lo or later.
func (d Duration) Last(times []int64, lo int) Span {
	now, span := times[len(times)-1], Span{Hi: len(times)}
	span.Lo = firstFrom(times, lo, d.Oldest(now))
	if d.IsExclusive {
		span.Hi = firstFrom(times, span.Lo, now)
	}
	return span
}

func firstFrom(times []int64, lo int, oldest int64) int {
	n, _ := slices.BinarySearch(times[lo:], oldest)
	return lo + n
}

// A spansKernel returns how many of the spans it has found.
type spansKernel func(spans []Span, times []int64, lo, hi int, farthest int64, isExclusive bool) int

// FindSpans sets the windows of the last so many times. Earlier is that of the step before them or, if there is none, empty at the first.
func (d Duration) FindSpans(spans []Span, times []int64, earlier Span) {
	const fewest = 16 // steps give any of the kernels a group
	if k := vectorFindSpans[isa.Active]; k != nil && len(spans) >= fewest {
		done := k(spans, times, earlier.Lo, earlier.Hi, d.Farthest, d.IsExclusive)
		earlier, spans = spans[done-1], spans[done:]
	}
	d.findStarts(spans, times, earlier.Lo)
	for k, end := 0, earlier.Hi; d.IsExclusive && k < len(spans); k++ {
		own := len(times) - len(spans) + k
		end += (own - end) & -int(kernel.BitOf(times[end] != times[own])) // ties cannot be foreseen
		spans[k].Hi = end
	}
}

// findStarts is FindSpans as if each window ended with its own step.
func (d Duration) findStarts(spans []Span, times []int64, lo int) {
	// Each start waits for the one before, so the two halves of the steps take turns.
	first, half := len(times)-len(spans), len(spans)/2
	laterLo := lo
	if half > 0 {
		laterLo = firstFrom(times[:first+half], lo, d.Oldest(times[first+half]))
	}
	for k := range half {
		lo = passOlder(times, lo, d.Oldest(times[first+k]))
		laterLo = passOlder(times, laterLo, d.Oldest(times[first+half+k]))
		spans[k], spans[half+k] = Span{lo, first + k + 1}, Span{laterLo, first + half + k + 1}
	}
	if last := len(times) - 1; len(spans)%2 == 1 {
		spans[2*half] = Span{passOlder(times, laterLo, d.Oldest(times[last])), last + 1}
	}
}

// passOlder returns the first step from lo on that is no older than oldest.
func passOlder(times []int64, lo int, oldest int64) int {
	if uint(lo+2) < uint(len(times)) { // a few are counted without a branch, which irregular times would defeat
		lo += int(kernel.BitOf(times[lo] < oldest) + kernel.BitOf(times[lo+1] < oldest) + kernel.BitOf(times[lo+2] < oldest))
	}
	for times[lo] < oldest {
		lo++
	}
	return lo
}
