package window

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// An inserter is the Roller for quantiles of short windows. It keeps each window sorted, with
// +Inf for what is absent, and rewrites all of it at each step, which takes no branch.
type inserter struct {
	// sorted has, for each group of lanes, a row for each place in the window, then one of +Inf, and one of zeros.
	sorted   []float64
	history  []float64 // a row for each step of a run, with NaN for what is absent
	entering []float64
	numbers  []int64         // in each window
	isEven   bool            // those are all the same
	places   []quantilePlace // by the numbers in a window
	room     mem.Buffer
}

// A quantilePlace is two rows of a group, and how far the quantile lies from one to the other. If there is none, that is NaN and the rows are the zeros.
type quantilePlace struct {
	below, above int
	fraction     float64
}

// groupLanes fill a cache line.
const groupLanes = 8

// longestInserted is about where a ranker becomes the faster.
var longestInserted = [isa.Levels]int{isa.Go: 8, isa.AVX2: 96, isa.AVX512: 128}

// suitsInserter weighs the idle lanes of its vectors, which cost as much as the others.
func suitsInserter(length, lanes int) bool {
	const stepCost = 28 // in elements of the window
	longest := longestInserted[isa.Active]
	return length <= longest && (isa.Active == isa.Go || (length+stepCost)*layout.RoundUp(lanes, groupLanes) <= (longest+2*stepCost)*lanes)
}

func (r *inserter) Start(t *Tile, lanes int) int {
	width := layout.RoundUp(lanes, groupLanes)
	all := mem.Cast[float64](r.room.Take(8 * width * (2*t.Length + 3)))
	r.entering, r.history, r.sorted = all[:width], all[width:][:width*t.Length], all[width*(t.Length+1):]
	move.Fill(all[:width*(t.Length+1)], math.NaN())
	move.Fill(r.sorted, math.Inf(1))
	zeros := (t.Length + 1) * groupLanes
	for first := 0; first < width; first += groupLanes {
		clear(r.sorted[startOf(first, t.Length)+zeros:][:groupLanes])
	}
	r.numbers, r.isEven = append(r.numbers[:0], make([]int64, width)...), true
	r.places = sized(r.places, t.Length+1)
	for n := range r.places {
		r.places[n] = quantilePlace{zeros, zeros, math.NaN()}
		if float64(n) >= max(1, t.Params.MinCount) {
			below, above, fraction := sorting.Straddle(t.Params.Fraction, n)
			r.places[n] = quantilePlace{below * groupLanes, above * groupLanes, fraction}
		}
	}
	return 1
}

func (r *inserter) Run(t *Tile, steps, lanes int) {
	src, dst, width := mem.Cast[float64](t.Src[0].Data), mem.Cast[float64](t.Dst.Data), len(r.entering)
	for step, slot := 0, 0; step < steps; step, slot = step+1, slot+width {
		if slot == len(r.history) {
			slot = 0
		}
		copy(r.entering, src[t.Src[0].At+step*t.Src[0].Row:][:lanes])
		r.replace(t, r.history[slot:], lanes)
		if !t.Primes {
			r.results(t, dst[t.Dst.At+step*t.Dst.Row:][:lanes])
		}
	}
}

// replace puts the entering row in the place of one that leaves.
func (r *inserter) replace(t *Tile, leaving []float64, lanes int) {
	replace := replace
	if k := vectorReplace[isa.Active]; k != nil {
		replace = k
	}
	if replace(r.sorted, leaving, r.entering, r.numbers, t.Length) > 0 {
		r.isEven = !slices.ContainsFunc(r.numbers[:lanes], func(n int64) bool { return n != r.numbers[0] })
	}
}

func (r *inserter) results(t *Tile, dst []float64) {
	first, place, rises := 0, &r.places[r.numbers[0]], 0.0
	for ; r.isEven && first+groupLanes <= len(dst); first += groupLanes {
		group, out := r.sorted[startOf(first, t.Length):], (*[groupLanes]float64)(dst[first:])
		if place.fraction == 0 {
			row := [groupLanes]float64(group[place.below:]) // which spares a call of memmove
			*out = row
			continue
		}
		rises += interpolateAlike(out, (*[groupLanes]float64)(group[place.below:]), (*[groupLanes]float64)(group[place.above:]), place.fraction)
	}
	for ; first < len(dst); first += groupLanes {
		rises += interpolate(dst[first:min(len(dst), first+groupLanes)], r.sorted[startOf(first, t.Length):], r.numbers[first:], r.places)
	}
	for lane := 0; math.IsNaN(rises-rises) && lane < len(dst); lane++ {
		p, window := &r.places[r.numbers[lane]], r.sorted[startOf(lane, t.Length):]
		if dst[lane] = p.fraction; p.fraction >= 0 {
			dst[lane] = sorting.Between(window[p.below], window[p.above], p.fraction)
		}
	}
}

// startOf returns where the sorted windows of a length have a lane's least element.
func startOf(lane, length int) int { return lane&^(groupLanes-1)*(length+1) + lane }

// interpolate takes one group, with no branch on its numbers, which cannot be foreseen.
// It returns the sum of the lines' rises. The results are right if that is finite.
//
//go:noinline
func interpolate(dst, group []float64, numbers []int64, places []quantilePlace) (rises float64) {
	for lane, n := range numbers[:len(dst)] {
		p := &places[n]
		a := group[p.below+lane]
		rise := group[p.above+lane] - a
		dst[lane], rises = a+float64(p.fraction*rise), rises+rise
	}
	return rises
}

// interpolateAlike is interpolate for lanes with one place.
func interpolateAlike(dst, below, above *[groupLanes]float64, fraction float64) (rises float64) {
	for lane := range dst {
		rise := above[lane] - below[lane]
		dst[lane], rises = below[lane]+float64(fraction*rise), rises+rise
	}
	return rises
}

type replaceKernel func(sorted, history, entering []float64, numbers []int64, length int) (changes int)

// replace puts the entering row in the place of one of the history, there and in the sorted
// windows, whose numbers it counts. It returns more than 0 if a count changes.
func replace(sorted, history, entering []float64, numbers []int64, length int) (changes int) {
	sortedAs := func(x float64) float64 {
		if math.IsNaN(x) {
			return math.Inf(1)
		}
		return x
	}
	for lane := range entering {
		x, leaving := entering[lane]+0, history[lane] // the zeros are equal
		gain := int64(kernel.BitOf(math.IsNaN(leaving)) - kernel.BitOf(math.IsNaN(x)))
		history[lane], numbers[lane], changes = x, numbers[lane]+gain, changes|int(gain&1)
		x, leaving = sortedAs(x), sortedAs(leaving)
		window, floor := sorted[startOf(lane, length):], x
		for at := 0; at < length*groupLanes; at += groupLanes {
			kept := window[at+groupLanes*int(kernel.BitOf(window[at] >= leaving))]
			window[at], floor = min(floor, kept), max(kept, x)
		}
	}
	return changes
}
