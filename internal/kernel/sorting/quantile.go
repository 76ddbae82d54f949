package sorting

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
)

// Quantiles sets dst to the quantiles of src at the given fractions. Of nothing they
// are NaN, as they are beside a NaN unless that is to be skipped.
func (s *Sorter[T]) Quantiles(dst []float64, src []T, fractions []float64, skipsNaN bool) {
	var data []T
	var finite, n, first int // data starts at rank first
	if b := s.bracketOf(src, fractions); b != nil && s.findRanks(fractions, b.numbers, b.below, len(b.inside)) {
		data, n, first = b.inside, b.numbers, b.below
		finite, _ = s.setAside(data, data)
	} else if s.isPlainBlock(src) {
		data, n = take[T](&s.scratch, len(src)), len(src)
		s.findRanks(fractions, n, 0, n)
		s.selectFrom(data, src, s.ranks)
	} else {
		data = take[T](&s.scratch, len(src))
		finite, n = s.setAside(data, src)
		s.findRanks(fractions, n, 0, n)
	}
	if isSpoilt(n, len(src), skipsNaN) {
		for i := range fractions {
			dst[i] = math.NaN()
		}
		return
	}
	s.order(data[:finite], s.ranks)
	for i, q := range fractions {
		below, above, f := Straddle(q, n)
		dst[i] = betweenPicks(data[below-first], data[above-first], f)
	}
}

// isPlainBlock reports whether src is a block of which nothing need be set aside. To look is quicker than to copy.
func (s *Sorter[T]) isPlainBlock(src []T) bool {
	s.prepare()
	if len(src) <= s.leafLen || len(src) > shortestBracketed {
		return false
	}
	s.finite.set(elem.Less, T(math.Inf(1)))
	for n, marks := 0, []uint64(nil); isFloat[T]() && len(src) > 0; src = src[n:] {
		marks, n = s.finite.mark(src)
		if logic.Count(marks, 0, n) < n {
			return false
		}
	}
	return true
}

// isSpoilt reports whether the quantiles are NaN of n elements, of which so many are numbers.
func isSpoilt(numbers, n int, skipsNaN bool) bool { return numbers == 0 || numbers < n && !skipsNaN }

// betweenPicks is Between for elements of which either zero may have been picked.
func betweenPicks[T elem.Native](a, b T, f float64) float64 {
	return Between(float64(a)+0, float64(b)+0, f)
}

// findRanks lists those that the quantiles of n elements need, counted from first. It reports whether all are among so many.
func (s *Sorter[T]) findRanks(fractions []float64, n, first, count int) bool {
	s.ranks = s.ranks[:0]
	for _, q := range fractions {
		below, above, _ := Straddle(q, n)
		s.ranks = append(s.ranks, below-first, above-first)
	}
	slices.Sort(s.ranks)
	return len(s.ranks) > 0 && s.ranks[0] >= 0 && s.ranks[len(s.ranks)-1] < count
}

// Place returns the position in sorted order at or below quantile q of n elements, and how far the quantile is past it.
func Place(q float64, n int) (below int, fraction float64) {
	h := float64(q * float64(n-1))
	return int(h), h - float64(int(h))
}

// Straddle returns the positions in sorted order on either side of quantile q of n elements, and how far it is from the first.
func Straddle(q float64, n int) (below, above int, fraction float64) {
	below, fraction = Place(q, n)
	if fraction > 0 {
		return below, below + 1, fraction
	}
	return below, below, 0
}

// Between returns the point a fraction f of the way from a to b. An infinite end
// gives that infinity, and opposite ones NaN.
func Between(a, b, f float64) float64 {
	switch rise := b - a; {
	case a == b:
		return a
	case rise-rise == 0 && f != 1: // the rise is finite
		return a + float64(f*rise)
	case math.IsInf(a, 0) || math.IsInf(b, 0):
		return a + b
	case f == 1:
		return b
	default:
		return float64((1-f)*a) + float64(f*b)
	}
}
