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
	sorted  []float64
	history []float64 // a row for each step of a run
	absent  []uint8   // beside history
	numbers []int     // in each window
	leaving []float64
	places  []quantilePlace // by the numbers in a window
	room    mem.Buffer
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
	move.Fill(all, math.Inf(1))
	r.leaving, r.history, r.sorted = all[:width], all[width:][:width*t.Length], all[width*(t.Length+1):]
	r.absent, r.numbers = append(r.absent[:0], make([]uint8, len(r.history))...), append(r.numbers[:0], make([]int, lanes)...)
	move.Fill(r.absent, 1)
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
	src, dst, width := mem.Cast[float64](t.Src[0].Data), mem.Cast[float64](t.Dst.Data), len(r.leaving)
	replace := replace
	if k := vectorReplace[isa.Active]; k != nil {
		replace = k
	}
	for step, slot := 0, 0; step < steps; step, slot = step+1, slot+width {
		if slot == len(r.history) {
			slot = 0
		}
		entering := r.history[slot:][:width]
		copy(r.leaving, entering)
		admit(entering, r.absent[slot:], r.numbers, src[t.Src[0].At+step*t.Src[0].Row:][:lanes])
		replace(r.sorted, r.leaving, entering, t.Length)
		if !t.Primes {
			r.results(t, dst[t.Dst.At+step*t.Dst.Row:][:lanes])
		}
	}
}

// admit puts a row of elements in the place of those that leave.
func admit(entering []float64, absent []uint8, numbers []int, row []float64) {
	entering, absent, numbers = entering[:len(row)], absent[:len(row)], numbers[:len(row)]
	for lane, x := range row {
		isNaN := math.IsNaN(x)
		if isNaN != (absent[lane] != 0) {
			numbers[lane] += 2*int(absent[lane]) - 1
			absent[lane] ^= 1
		}
		if isNaN {
			x = math.Inf(1)
		}
		entering[lane] = x + 0 // the zeros are equal
	}
}

func (r *inserter) results(t *Tile, dst []float64) {
	for first := 0; first < len(dst); first += groupLanes {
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

type replaceKernel func(sorted, leaving, entering []float64, length int)

// replace takes an element out of each lane's sorted window, and puts one in.
func replace(sorted, leaving, entering []float64, length int) {
	for lane, x := range entering {
		window, floor := sorted[lane&^(groupLanes-1)*(length+1)+lane&(groupLanes-1):], x
		for at := 0; at < length*groupLanes; at += groupLanes {
			kept := window[at+groupLanes*int(kernel.BitOf(window[at] >= leaving[lane]))]
			window[at], floor = min(floor, kept), max(kept, x)
		}
	}
}
