package window

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
)

// A ranker is the Roller for quantiles of long windows, or of few lanes. It sorts a few runs of a lane at once.
// A window is then a set of their ranks, in which the quantile moves a member or so at each step.
type ranker struct {
	transposer
	sorter       sorting.Ranker[float64]
	history      []float64 // each lane's last run, if hasRun
	hasRun       bool
	order, ranks []int64 // the second count from centre
	numbers      []int   // before each element and the end, if any is NaN

	// The NaNs of a window are its highest members. So many members are below the cursor, which need not be one itself.
	window         rankSet
	span           Span
	cursor, passed int

	// Each of a batch of quantiles is a fraction of the way from the member with the wanted number to the next, or NaN.
	spans     [rankedBatch]Span
	wanted    [rankedBatch]int
	fractions [rankedBatch]float64
	found     [rankedBatch][2]int // the ranks of those two
}

const (
	// rankedRuns are sorted with the one before them. More would leave the members of a window far apart.
	rankedRuns = 4
	// fewestRanked steps repay a sort.
	fewestRanked = 48
	// A batch is first placed, then found and then read, since three short loops are quicker than one.
	rankedBatch = 128
)

func (r *ranker) Start(t *Tile, lanes int) int {
	r.history, r.hasRun = sized(r.history, lanes*t.Length), false
	return rankedRuns
}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (r *ranker) Run(t *Tile, steps, lanes int) {
	r.eachLane(t, t.Src[0], t.Length, steps, steps, lanes, func(lane int, results, elements []float64) {
		history := r.history[lane*t.Length:][:t.Length]
		copy(elements, history)
		copy(history, elements[steps:])
		for from, each := 0, max(rankedRuns*t.Length, fewestRanked); from < steps && !t.Primes; from += each {
			first, to := from, min(steps, from+each)
			if from == 0 && !r.hasRun {
				first = t.Length
			}
			r.roll(results[from:to], elements[first:t.Length+to], t.Length, &t.Params)
		}
	})
	r.hasRun = true
}

// slideSpans is Rollers.Slide.
func (r *ranker) slideSpans(t *Tile, lanes int) {
	first, end := t.Spans[0].Lo, t.Spans[len(t.Spans)-1].Hi
	r.eachLane(t, t.Src[0].From(first, 0), 0, end-first, len(t.Spans), lanes, func(_ int, results, elements []float64) {
		r.slide(results, elements, t.Spans, first, &t.Params)
	})
}

// rank orders the elements, and empties the window.
func (r *ranker) rank(elements []float64) {
	r.order, r.ranks, r.numbers = sized(r.order, len(elements)), sized(r.ranks, len(elements)), r.numbers[:0]
	r.sorter.Rank(r.order, elements)
	for rank, position := range r.order {
		r.ranks[position] = int64(centre + rank)
	}
	if len(elements) > 0 && math.IsNaN(elements[r.order[len(elements)-1]]) {
		r.numbers = sized(r.numbers, len(elements)+1)
		count := 0
		for i, x := range elements {
			r.numbers[i], count = count, count+int(kernel.BitOf(!math.IsNaN(x)))
		}
		r.numbers[len(elements)] = count
	}
	r.window.empty(centre + len(elements))
	r.span, r.cursor, r.passed = Span{}, centre, 0
}

// roll gives the results of windows of one length, which end at the last elements and are cut at the first.
func (r *ranker) roll(results, elements []float64, length int, p *Params) {
	r.rank(elements)
	follow, need := follow, nothing
	if k := vectorFollow[isa.Active]; k != nil {
		follow = k
	}
	for first := 0; first < len(results); first += rankedBatch {
		n, end := min(rankedBatch, len(results)-first), len(elements)-len(results)+first+1
		spanOf := func(i int) Span { return Span{max(0, end+i-length), end + i} }
		if isLikeLast := first > 0 && end-rankedBatch >= length && len(r.numbers) == 0; !isLikeLast {
			for i := range n {
				r.spans[i] = spanOf(i)
			}
			need = r.place(n, p)
		}
		for i := 0; i < n && need != nothing; {
			from := i
			i = min(n, max(i, length-end)+1) // no element leaves before a window is whole
			r.spans[i-1] = spanOf(i - 1)
			r.walk(from, i)
			if done := follow(r.window.words, r.found[i:n], r.wanted[i:], r.ranks[r.span.Hi:], r.ranks[r.span.Lo:], r.cursor, r.passed, need == pairs); done > 0 {
				i += done
				r.span, r.cursor, r.passed = spanOf(i-1), r.found[i-1][0], r.wanted[i-1]
			}
		}
		r.read(results[first:][:n], elements, need)
	}
}

// slide gives the results of some spans, for which the elements count from origin.
func (r *ranker) slide(results, elements []float64, spans []Span, origin int, p *Params) {
	r.rank(elements)
	for first := 0; first < len(results); first += rankedBatch {
		n := min(rankedBatch, len(results)-first)
		for i, span := range spans[first:][:n] {
			r.spans[i] = Span{span.Lo - origin, span.Hi - origin}
		}
		need := r.place(n, p)
		if need != nothing {
			r.walk(0, n)
		}
		r.read(results[first:][:n], elements, need)
	}
}

// A need is the most members that a quantile of a batch is made from.
type need int

const (
	nothing need = iota
	singles
	pairs
)

// place sets what the first n of a batch's spans want.
func (r *ranker) place(n int, p *Params) need {
	numbers, q, fewest := r.numbers, p.Fraction, int(max(1, p.fewest()))
	most, fractions := 0, 0.0
	for i, span := range r.spans[:n] {
		count := span.Hi - span.Lo
		if len(numbers) > 0 {
			count = numbers[span.Hi] - numbers[span.Lo]
		}
		wanted, fraction := sorting.Place(q, max(1, count))
		if most, fractions = max(most, count), fractions+fraction; count < fewest {
			fraction = math.NaN()
		}
		r.wanted[i], r.fractions[i] = wanted, fraction
	}
	switch {
	case most < fewest:
		return nothing
	case fractions == 0:
		return singles
	}
	return pairs
}

// walk finds some quantiles of a batch, whatever their spans.
func (r *ranker) walk(from, to int) {
	window, ranks, lo, hi, cursor, passed := &r.window, r.ranks, r.span.Lo, r.span.Hi, r.cursor, r.passed
	for i := from; i < to; i++ {
		for end := r.spans[i].Hi; hi < end; hi++ {
			passed -= (int(ranks[hi]) - cursor) >> 63
			window.toggle(int(ranks[hi]))
		}
		for end := r.spans[i].Lo; lo < end; lo++ {
			passed += (int(ranks[lo]) - cursor) >> 63
			window.toggle(int(ranks[lo]))
		}
		if lo == hi {
			r.found[i] = [2]int{cursor, cursor}
			continue
		}
		// Which way the cursor goes cannot be foreseen, nor whether a second member is needed, so the usual step takes no branch on those.
		distance, word := r.wanted[i]-passed, around(window.words, cursor)
		place := stepWithin(word, distance)
		if next := placeAfter(word, place); uint(distance+1) <= 2 && isWithin(place|next) {
			r.found[i], cursor = [2]int{cursor - centre + place, cursor - centre + next}, cursor-centre+place
		} else {
			cursor = window.member(cursor, distance)
			r.found[i] = [2]int{cursor, window.member(cursor, int(kernel.BitOf(r.fractions[i] > 0)))}
		}
		passed = r.wanted[i]
	}
	r.span, r.cursor, r.passed = Span{lo, hi}, cursor, passed
}

// read gives the results of a batch.
func (r *ranker) read(results, elements []float64, need need) {
	if need == nothing {
		move.Fill(results, math.NaN())
		return
	}
	order := r.order
	for i, found := range r.found[:len(results)] {
		x, fraction := elements[order[found[0]-centre]]+0, r.fractions[i] // the zeros are equal
		results[i] = x + fraction
		if need == singles {
			continue
		}
		y := elements[order[found[1]-centre]] + 0
		if rise := y - x; rise-rise == 0 {
			results[i] = x + float64(fraction*rise)
		} else if fraction > 0 {
			results[i] = sorting.Between(x, y, fraction)
		}
	}
}
