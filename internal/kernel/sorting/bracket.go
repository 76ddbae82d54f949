package sorting

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/mem"
)

// shortestBracketed is the length from which a sample repays its own sorting.
const shortestBracketed = 1 << 13

// A bracket is the elements of a lane that lie between two bounds. A sample gives bounds that are all but
// sure to hold the wanted quantiles, as in Floyd and Rivest's selection, so the lane is only read, and once.
type bracket[T elem.Native] struct {
	inside         []T
	below, numbers int // elements under the lower bound; elements that are not NaN
	over, under    sieve[T]
}

// bracketOf returns the bracket of src for some fractions, or nil if that would not pay.
func (s *Sorter[T]) bracketOf(src []T, fractions []float64) *bracket[T] {
	const widest = 0.25
	if len(src) < shortestBracketed || len(fractions) == 0 || slices.Max(fractions)-slices.Min(fractions) > widest {
		return nil
	}
	sample := take[T](&s.scratch, 4*int(math.Sqrt(float64(len(src)))))
	for i := range sample {
		sample[i] = src[s.below(len(src))]
	}
	finite, numbers := s.setAside(sample, sample)
	if numbers < len(sample)/4 {
		return nil
	}
	// A quantile's rank in the sample has a deviation of at most half the root.
	margin, last := 2*math.Sqrt(float64(numbers)), float64(numbers-1)
	lo, hi := int(max(0, slices.Min(fractions)*last-margin)), int(min(last, slices.Max(fractions)*last+margin))
	s.ranks = append(s.ranks[:0], lo, hi)
	s.order(sample[:finite], s.ranks)
	least, most := sample[lo], sample[hi]
	if lo == 0 {
		least = T(math.Inf(-1))
	}
	if hi == numbers-1 {
		most = T(math.Inf(1))
	}
	return s.collectBetween(src, least, most)
}

func (s *Sorter[T]) collectBetween(src []T, least, most T) *bracket[T] {
	chunks := max(1, s.Workers)
	s.brackets = slices.Grow(s.brackets[:0], chunks)[:chunks]
	inChunks(chunks, len(src), func(i, from, to int) { s.brackets[i].collect(src[from:to], least, most) })
	all := &s.brackets[0]
	for i := 1; i < chunks; i++ {
		b := &s.brackets[i]
		all.inside, all.below, all.numbers = append(all.inside, b.inside...), all.below+b.below, all.numbers+b.numbers
	}
	return all
}

func (b *bracket[T]) collect(src []T, least, most T) {
	b.inside, b.below, b.numbers = b.inside[:0], 0, 0
	b.over.set(elem.GreaterEqual, least)
	b.under.set(elem.LessEqual, most)
	for len(src) > 0 {
		marks, n := b.over.mark(src)
		isUnder, _ := b.under.mark(src)
		found := 0
		for i, isOver := range marks {
			marks[i] = isOver & isUnder[i]
			found, b.below, b.numbers = found+bits.OnesCount64(marks[i]), b.below+bits.OnesCount64(isUnder[i]&^isOver), b.numbers+bits.OnesCount64(isOver|isUnder[i])
		}
		b.inside = slices.Grow(b.inside, n)
		logic.Compress(elem.KindOf[T](), mem.Cast[byte](b.inside[len(b.inside):][:n]), mem.Cast[byte](src), marks, n)
		b.inside, src = b.inside[:len(b.inside)+found], src[n:]
	}
}
