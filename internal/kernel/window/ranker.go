package window

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
)

// A ranker is the Roller for quantiles of long windows. It sorts a few runs of a lane at once.
// A window is then a set of their ranks, in which the quantile moves a member or so at each step.
type ranker struct {
	transposer
	sorter       sorting.Ranker[float64]
	history      []float64 // each lane's last run
	order, ranks []int64
	window       rankSet
}

func (r *ranker) Start(t *Tile, lanes int) int {
	r.history = sized(r.history, lanes*t.Length)
	move.Fill(r.history, math.NaN())
	return 4 // of which one is sorted again for the next tile
}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (r *ranker) Run(t *Tile, steps, lanes int) {
	r.eachLane(t, t.Src[0], t.Length, steps, steps, lanes, func(lane int, results, elements []float64) {
		history := r.history[lane*t.Length:][:t.Length]
		copy(elements, history)
		copy(history, elements[steps:])
		if !t.Primes {
			r.slide(results, elements, nil, 0, &t.Params)
		}
	})
}

// slideSpans is Rollers.Slide.
func (r *ranker) slideSpans(t *Tile, lanes int) {
	first, end := t.Spans[0].Lo, t.Spans[len(t.Spans)-1].Hi
	r.eachLane(t, t.Src[0].From(first, 0), 0, end-first, len(t.Spans), lanes, func(_ int, results, elements []float64) {
		r.slide(results, elements, t.Spans, first, &t.Params)
	})
}

// rank orders the elements, and gives a NaN the rank -1.
func (r *ranker) rank(elements []float64) {
	r.order, r.ranks = sized(r.order, len(elements)), sized(r.ranks, len(elements))
	r.sorter.Rank(r.order, elements)
	for rank, position := range r.order {
		r.ranks[position] = int64(rank)
	}
	for last := len(r.order) - 1; last >= 0 && math.IsNaN(elements[r.order[last]]); last-- {
		r.ranks[r.order[last]] = -1
	}
}

// slide gives the results of some spans, for which the elements count from first.
// Without spans, the windows have one length and end at the last elements.
func (r *ranker) slide(results, elements []float64, spans []Span, first int, p *Params) {
	r.rank(elements)
	window, ranks, length := &r.window, r.ranks, len(elements)-len(results)
	window.empty(len(elements))
	// So many members of the window are below the cursor, which need not be one itself.
	n, cursor, below := 0, 0, 0
	straddled, wanted, fraction := 0, 0, 0.0 // are worked out again only when n changes
	lo, hi := 0, 0
	for i := range results {
		span := Span{i + 1, i + 1 + length}
		if spans != nil {
			span = Span{spans[i].Lo - first, spans[i].Hi - first}
		}
		for ; hi < span.Hi; hi++ {
			if rank := ranks[hi]; rank >= 0 {
				window.toggle(int(rank))
				n, below = n+1, below+int(uint64(rank-int64(cursor))>>63)
			}
		}
		for ; lo < span.Lo; lo++ {
			if rank := ranks[lo]; rank >= 0 {
				window.toggle(int(rank))
				n, below = n-1, below-int(uint64(rank-int64(cursor))>>63)
			}
		}
		result := math.NaN()
		if float64(n) >= p.MinCount {
			if n != straddled {
				straddled = n
				wanted, _, fraction = sorting.Straddle(p.Fraction, n)
			}
			cursor, below = window.member(cursor, wanted-below), wanted
			result = elements[r.order[cursor]] + 0 // the zeros are equal
			if fraction > 0 {
				result = sorting.Between(result, elements[r.order[window.atOrAfter(0, cursor+1)]]+0, fraction)
			}
		}
		results[i] = result
	}
}

// A rankSet has a bit for each rank and, on each further level, one for each word below that is not zero.
type rankSet struct {
	levels [][]uint64
	words  []uint64 // of them all, the lowest first
}

func (s *rankSet) empty(ranks int) {
	s.levels, s.words = s.levels[:0], sized(s.words, ranks/32+32)
	clear(s.words)
	for n, rest := ranks, s.words; len(s.levels) == 0 || n > 1; rest = rest[n+1:] {
		n = n/64 + 1
		s.levels = append(s.levels, rest[:n+1]) // member reads past the last
	}
}

// toggle seldom empties or starts a word, if the members are many.
func (s *rankSet) toggle(i int) {
	word, bit := &s.words[i>>6], uint64(1)<<(i&63)
	*word ^= bit
	if *word&^bit == 0 {
		s.toggleAbove(i >> 6)
	}
}

func (s *rankSet) toggleAbove(i int) {
	for _, level := range s.levels[1:] {
		bit := uint64(1) << (i & 63)
		i >>= 6
		level[i] ^= bit
		if level[i]&^bit != 0 {
			return
		}
	}
}

// member returns the one that is so many members after the first from i on. There is one.
func (s *rankSet) member(i, distance int) int {
	// Which way the cursor goes cannot be foreseen, so its usual step takes no branch.
	if from := uint(i - 32); i >= 32 && uint(distance+1) <= 2 {
		words := s.words[from/64:][:2]
		near := words[0]>>(from%64) | words[1]<<1<<(63-from%64)
		lower, upper := uint32(near), uint32(near>>32)
		upper &= upper - uint32(distance+1)/2
		if lower != 0 && upper != 0 {
			up, isDown := bits.TrailingZeros32(upper), distance>>1
			return i + up + (bits.Len32(lower)-33-up)&isDown
		}
	}
	for ; distance < 0; distance++ {
		i = s.atOrBefore(0, i-1)
	}
	for i = s.atOrAfter(0, i); distance > 0; distance-- {
		i = s.atOrAfter(0, i+1)
	}
	return i
}

// atOrAfter returns the first member of a level from i on. There is one.
func (s *rankSet) atOrAfter(level, i int) int {
	if rest := s.levels[level][i>>6] >> (i & 63); rest != 0 {
		return i + bits.TrailingZeros64(rest)
	}
	word := s.atOrAfter(level+1, i>>6+1)
	return word<<6 + bits.TrailingZeros64(s.levels[level][word])
}

// atOrBefore is atOrAfter the other way.
func (s *rankSet) atOrBefore(level, i int) int {
	if rest := s.levels[level][i>>6] << (63 - i&63); rest != 0 {
		return i - bits.LeadingZeros64(rest)
	}
	word := s.atOrBefore(level+1, i>>6-1)
	return word<<6 + 63 - bits.LeadingZeros64(s.levels[level][word])
}
