package window

import (
	"math"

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
	// sorted has, for each group of lanes, a row for each place in the window, and then one of +Inf.
	sorted   []float64
	history  []float64 // a row for each step of a run, with NaN for what is absent
	entering []float64
	numbers  []int           // in each window
	isEven   bool            // those are all the same
	places   []quantilePlace // by the numbers in a window
	room     mem.Buffer
}

// A quantilePlace is a row of a group, and how far the quantile lies toward the next. That is NaN if there is none.
type quantilePlace struct {
	at       int
	fraction float64
}

// groupLanes fill a cache line.
const groupLanes = 8

// longestInserted is about where a ranker becomes the faster.
var longestInserted = [isa.Levels]int{isa.Go: 8, isa.AVX2: 96, isa.AVX512: 128}

func (r *inserter) Start(t *Tile, lanes int) int {
	width := layout.RoundUp(lanes, groupLanes)
	all := mem.Cast[float64](r.room.Take(8 * width * (2*t.Length + 2)))
	r.entering, r.history, r.sorted = all[:width], all[width:][:width*t.Length], all[width*(t.Length+1):]
	move.Fill(all[:width*(t.Length+1)], math.NaN())
	move.Fill(r.sorted, math.Inf(1))
	r.numbers, r.isEven = append(r.numbers[:0], make([]int, lanes)...), true
	r.places = sized(r.places, t.Length+1)
	for n := range r.places {
		below, _, fraction := sorting.Straddle(t.Params.Fraction, n)
		r.places[n] = (quantilePlace{below * groupLanes, fraction})
		if float64(n) < t.Params.MinCount {
			r.places[n].fraction = math.NaN()
		}
	}
	return 1
}

func (r *inserter) Run(t *Tile, steps, lanes int) {
	src, dst, width := mem.Cast[float64](t.Src[0].Data), mem.Cast[float64](t.Dst.Data), len(r.entering)
	replace := replace
	if k := vectorReplace[isa.Active]; k != nil {
		replace = k
	}
	for step, slot := 0, 0; step < steps; step, slot = step+1, slot+width {
		if slot == len(r.history) {
			slot = 0
		}
		copy(r.entering, src[t.Src[0].At+step*t.Src[0].Row:][:lanes])
		if replace(r.sorted, r.history[slot:], r.entering, t.Length) > 0 {
			r.recount(r.history[slot:], r.entering)
		}
		if !t.Primes {
			r.results(t, dst[t.Dst.At+step*t.Dst.Row:][:lanes])
		}
	}
}

func (r *inserter) recount(entered, left []float64) {
	entered, left, differences := entered[:len(r.numbers)], left[:len(r.numbers)], 0
	for lane := range r.numbers {
		r.numbers[lane] += int(kernel.BitOf(math.IsNaN(left[lane])) - kernel.BitOf(math.IsNaN(entered[lane])))
		differences |= r.numbers[lane] ^ r.numbers[0]
	}
	r.isEven = differences == 0
}

func (r *inserter) results(t *Tile, dst []float64) {
	first := 0
	if p := r.places[r.numbers[0]]; r.isEven && p.fraction == 0 {
		for ; first+groupLanes <= len(dst); first += groupLanes {
			row := [groupLanes]float64(r.sorted[first*(t.Length+1)+p.at:]) // which spares a call of memmove
			*(*[groupLanes]float64)(dst[first:]) = row
		}
	}
	for ; first < len(dst); first += groupLanes {
		group, numbers := r.sorted[first*(t.Length+1):], r.numbers[first:min(len(dst), first+groupLanes)]
		for lane, n := range numbers {
			switch p := &r.places[n]; {
			case p.fraction == 0:
				dst[first+lane] = group[p.at+lane]
			case p.fraction > 0:
				dst[first+lane] = sorting.Between(group[p.at+lane], group[p.at+lane+groupLanes], p.fraction)
			default:
				dst[first+lane] = p.fraction
			}
		}
	}
}

type replaceKernel func(sorted, history, entering []float64, length int) (changes int)

// replace swaps a row of the history with the entering one, and takes each lane's element out of its
// sorted window for the other. It returns more than 0 if a window gains or loses a number.
func replace(sorted, history, entering []float64, length int) (changes int) {
	sortedAs := func(x float64) float64 {
		if math.IsNaN(x) {
			return math.Inf(1)
		}
		return x
	}
	for lane := range entering {
		history[lane], entering[lane] = entering[lane]+0, history[lane] // the zeros are equal
		changes += int(kernel.BitOf(math.IsNaN(history[lane]) != math.IsNaN(entering[lane])))
		x, leaving := sortedAs(history[lane]), sortedAs(entering[lane])
		window, floor := sorted[lane&^(groupLanes-1)*(length+1)+lane&(groupLanes-1):], x
		for at := 0; at < length*groupLanes; at += groupLanes {
			kept := window[at+groupLanes*int(kernel.BitOf(window[at] >= leaving))]
			window[at], floor = min(floor, kept), max(kept, x)
		}
	}
	return changes
}
