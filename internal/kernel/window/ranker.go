package window

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
	"github.com/cumulus/cumulus/internal/mem"
)

// A ranker is the Roller for quantiles of long windows. It sorts a few runs of a lane at once.
// A window is then a set of their ranks, in which the quantile moves a member or so at each step.
type ranker struct {
	sorter       sorting.Ranker[float64]
	history      []float64 // each lane's last run
	elements     []float64 // of one lane: that run, and the tile's steps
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
	src := mem.Cast[float64](t.Src[0].Data)
	r.elements = sized(r.elements, t.Length+steps)
	for lane := range lanes {
		history, own := r.history[lane*t.Length:][:t.Length], r.elements[t.Length:]
		copy(r.elements, history)
		for step, at := 0, t.Src[0].From(0, lane).At; step < len(own); step, at = step+1, at+t.Src[0].Row {
			own[step] = src[at] + 0 // the zeros are equal
		}
		copy(history, r.elements[steps:])
		if !t.Primes {
			r.slide(t, lane)
		}
	}
}

// rank orders the elements, and gives a NaN the rank -1.
func (r *ranker) rank() {
	r.order, r.ranks = sized(r.order, len(r.elements)), sized(r.ranks, len(r.elements))
	r.sorter.Rank(r.order, r.elements)
	for rank, position := range r.order {
		r.ranks[position] = int64(rank)
	}
	for last := len(r.order) - 1; last >= 0 && math.IsNaN(r.elements[r.order[last]]); last-- {
		r.ranks[r.order[last]] = -1
	}
}

func (r *ranker) slide(t *Tile, lane int) {
	r.rank()
	window, dst, at := &r.window, mem.Cast[float64](t.Dst.Data), t.Dst.From(0, lane).At
	window.empty(len(r.ranks))
	// So many members of the window are below the cursor, which need not be one itself.
	n, cursor, below := 0, 0, 0
	straddled, wanted, fraction := 0, 0, 0.0 // are worked out again only when n changes
	for i, rank := range r.ranks {
		if rank >= 0 {
			window.toggle(int(rank))
			n, below = n+1, below+int(uint64(rank-int64(cursor))>>63)
		}
		if i < t.Length {
			continue
		}
		rank = r.ranks[i-t.Length]
		if rank >= 0 {
			window.toggle(int(rank))
			n, below = n-1, below-int(uint64(rank-int64(cursor))>>63)
		}
		result := math.NaN()
		if float64(n) >= t.Params.MinCount {
			if n != straddled {
				straddled = n
				wanted, _, fraction = sorting.Straddle(t.Params.Fraction, n)
			}
			for ; below > wanted; below-- {
				cursor = window.atOrBefore(0, cursor-1)
			}
			for cursor = window.atOrAfter(0, cursor); below < wanted; below++ {
				cursor = window.atOrAfter(0, cursor+1)
			}
			result = r.elements[r.order[cursor]]
			if fraction > 0 {
				result = sorting.Between(result, r.elements[r.order[window.atOrAfter(0, cursor+1)]], fraction)
			}
		}
		dst[at], at = result, at+t.Dst.Row
	}
}

// A rankSet has a bit for each rank and, on each further level, one for each word below that is not zero.
type rankSet struct {
	levels [][]uint64
	words  []uint64 // of them all
}

func (s *rankSet) empty(ranks int) {
	s.levels, s.words = s.levels[:0], sized(s.words, ranks/32+16)
	clear(s.words)
	for n, rest := ranks, s.words; len(s.levels) == 0 || n > 1; rest = rest[n:] {
		n = n/64 + 1
		s.levels = append(s.levels, rest[:n])
	}
}

func (s *rankSet) toggle(i int) {
	for _, level := range s.levels {
		bit := uint64(1) << (i & 63)
		i >>= 6
		level[i] ^= bit
		if level[i]&^bit != 0 {
			return
		}
	}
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
