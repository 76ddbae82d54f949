package sorting

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A Picker finds the start of a Ranker's order. The kth best of a sample is no better
// than the kth best of all, so only the few elements that reach it need ranking.
type Picker[T elem.Native] struct {
	Ranker[T]
	sampler    Sorter[T]
	candidates [][]int64 // their positions, for each chunk
	values     mem.Buffer
	order      mem.Buffer
}

// Best sets best to the positions of the first elements of src in that order.
func (p *Picker[T]) Best(best []int64, src []T) {
	bound, found := p.bound(src, len(best))
	if !found {
		order := take[int64](&p.order, len(src))
		p.Rank(order, src)
		copy(best, order)
		return
	}
	positions := p.reaching(src, bound, len(best))
	values, order := take[T](&p.values, len(positions)), take[int64](&p.order, len(positions))
	for i, position := range positions {
		values[i] = src[position]
	}
	p.Rank(order, values)
	for i := range best {
		best[i] = positions[order[i]]
	}
}

// bound returns a number that k elements reach, unless it is better to rank them all.
func (p *Picker[T]) bound(src []T, k int) (bound T, found bool) {
	// A larger sample costs more, and leaves fewer candidates: about k for each stride.
	stride := max(1, int(math.Sqrt(float64(len(src))/float64(max(k, 1))))/3)
	if k == 0 || k > len(src)/2 {
		return 0, false
	}
	s := &p.sampler
	sample := take[T](&s.scratch, len(src)/stride)
	if stride == 1 {
		copy(sample, src)
	}
	for i := 0; stride > 1 && i < len(sample); i++ {
		sample[i] = src[i*stride+s.below(stride)]
	}
	finite, numbers := s.setAside(sample, sample)
	if numbers < k {
		return 0, false
	}
	if p.Descending {
		k = numbers + 1 - k
	}
	s.ranks = append(s.ranks[:0], k-1)
	s.order(sample[:finite], s.ranks)
	return sample[k-1], true
}

// reaching returns the positions of the elements that beat the bound, and of at least the first k that equal it.
func (p *Picker[T]) reaching(src []T, bound T, k int) []int64 {
	chunks := max(1, p.Workers)
	p.candidates = slices.Grow(p.candidates[:0], chunks)[:chunks]
	if chunks == 1 {
		p.candidates[0] = p.collect(p.candidates[0][:0], src, 0, bound, k)
		return p.candidates[0]
	}
	size := layout.CeilDiv(len(src), chunks)
	parallel.Each(chunks, chunks, func(_, i int) {
		p.candidates[i] = p.collect(p.candidates[i][:0], src[:min(len(src), (i+1)*size)], i*size, bound, k)
	})
	return slices.Concat(p.candidates...)
}

func (p *Picker[T]) collect(positions []int64, src []T, i int, bound T, ties int) []int64 {
	for ; ; i++ {
		if p.Descending {
			i = seekAtLeast(src, i, bound)
		} else {
			i = seekAtMost(src, i, bound)
		}
		if i >= len(src) {
			return positions
		}
		if src[i] == bound {
			ties--
		}
		if src[i] != bound || ties >= 0 {
			positions = append(positions, int64(i))
		}
	}
}

func seekAtLeast[T elem.Native](src []T, i int, bound T) int {
	for fours := mem.FoursOf(src); i+4 <= len(src); i += 4 {
		if x := fours.At(i); x[0] >= bound || x[1] >= bound || x[2] >= bound || x[3] >= bound {
			break
		}
	}
	for i < len(src) && !(src[i] >= bound) { //nolint:staticcheck // NaN is passed over
		i++
	}
	return i
}

func seekAtMost[T elem.Native](src []T, i int, bound T) int {
	for fours := mem.FoursOf(src); i+4 <= len(src); i += 4 {
		if x := fours.At(i); x[0] <= bound || x[1] <= bound || x[2] <= bound || x[3] <= bound {
			break
		}
	}
	for i < len(src) && !(src[i] <= bound) { //nolint:staticcheck // NaN is passed over
		i++
	}
	return i
}
