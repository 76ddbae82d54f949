package sorting

import (
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Picker finds the start of a Ranker's order. It sees the elements as rows of a table.
// The kth best of the columns' best is no better than the kth best of all, so only the few
// elements that reach it need ranking.
type Picker[T elem.Native] struct {
	Ranker[T]
	leader[T]
	sampler Sorter[T]
	chunks  []candidates[T]
	values  mem.Buffer
	order   mem.Buffer
}

// With more columns, fewer of the best share one.
const columnsPerPick = 3

// A lane of more than mostRows rows of cachedRow elements is long, and one row in several is enough of it.
const cachedRow, mostRows = 512, 64

// Prepare comes before Best.
func (p *Picker[T]) Prepare(workers int, descends bool) {
	p.Workers, p.Descending, p.MarksTies, p.leader = workers, descends, false, leaderFor[T](descends)
}

// Best sets best to the positions of the first elements of src in that order.
func (p *Picker[T]) Best(best []int64, src []T) {
	var positions []int64
	if bound, found := p.bound(src, len(best)); found {
		positions = p.reaching(src, bound, len(best))
	}
	if len(positions) < len(best) {
		order := take[int64](&p.order, len(src))
		p.Rank(order, src)
		copy(best, order)
		return
	}
	values, order := take[T](&p.values, len(positions)), take[int64](&p.order, len(positions))
	for i, position := range positions {
		values[i] = src[position]
	}
	p.Rank(order, values)
	for i := range best {
		best[i] = positions[order[i]]
	}
}

// bound returns a value that k elements reach, if there are that many numbers, unless it is better to rank them all.
func (p *Picker[T]) bound(src []T, k int) (bound T, found bool) {
	const quicklyRanked = 32
	if k == 0 || k > len(src)/2 || len(src) <= quicklyRanked && k >= len(src)/4 {
		return 0, false
	}
	s := &p.sampler
	s.prepare()
	sample := p.sampleShort(src, k)
	if sample == nil {
		sample = p.sample(src, k)
	} else if len(sample) <= s.leafLen {
		s.leaf(sample, sample)
		return sample[p.rankOf(k, len(sample))], true
	}
	finite, numbers := s.setAside(sample, sample)
	if numbers < k {
		return 0, false
	}
	s.ranks = append(s.ranks[:0], p.rankOf(k, numbers))
	s.order(sample[:finite], s.ranks)
	return sample[s.ranks[0]], true
}

// rankOf returns where the kth best of n is in ascending order.
func (p *Picker[T]) rankOf(k, n int) int {
	if p.Descending {
		return n - k
	}
	return k - 1
}

// sample returns the best of each column.
func (p *Picker[T]) sample(src []T, k int) []T {
	width := min(len(src), layout.RoundUp(max(columnsPerPick*k, min(cachedRow, len(src)/8)), widestVector))
	sample := take[T](&p.sampler.scratch, width)
	p.lead(sample, src, width*(1+min(15, len(src)/width/mostRows)))
	for ; len(sample) >= 2*columnsPerPick*k; sample = sample[:len(sample)/2] {
		p.fold(sample[:len(sample)/2], sample[len(sample)/2:])
	}
	return sample
}

// sampleShort is sample with the columns in registers, and has no NaN. It returns nil unless that suits.
func (p *Picker[T]) sampleShort(src []T, k int) []T {
	if p.leaders == nil {
		return nil
	}
	width := layout.RoundUp(columnsPerPick*k, p.strip)
	if len(src) < 3*width || len(src) > cachedRow*mostRows {
		return nil
	}
	const aheadBytes = 2048
	sample := take[T](&p.sampler.scratch, width+largestNetwork)[:width] // a network reads on
	p.leaders(sample, src, width, aheadBytes/elem.KindOf[T]().Size(), false)
	return sample
}

// reaching returns the positions of the elements that beat the bound, and of at least the first k that equal it.
func (p *Picker[T]) reaching(src []T, bound T, k int) []int64 {
	chunks, relation := max(1, p.Workers), elem.LessEqual
	if p.Descending {
		relation = elem.GreaterEqual
	}
	p.chunks = slices.Grow(p.chunks[:0], chunks)[:chunks]
	first := &p.chunks[0]
	if chunks == 1 {
		first.collect(src, 0, relation, bound, k)
		return first.positions
	}
	inChunks(chunks, len(src), func(i, from, to int) { p.chunks[i].collect(src[:to], from, relation, bound, k) })
	for i := 1; i < chunks; i++ {
		first.positions = append(first.positions, p.chunks[i].positions...)
	}
	return first.positions
}

// candidates are those of one chunk.
type candidates[T elem.Native] struct {
	sieve[T]
	positions []int64
}

func (c *candidates[T]) collect(src []T, from int, r elem.Relation, bound T, ties int) {
	c.set(r, bound)
	positions := c.positions[:0]
	for ; from < len(src); from += sieveRun {
		marks, _ := c.mark(src[from:])
		for w, word := range marks {
			for ; word != 0; word &= word - 1 {
				i := from + 64*w + bits.TrailingZeros64(word)
				ties -= int(kernel.BitOf(src[i] == bound))
				if ties >= 0 || src[i] != bound {
					positions = append(positions, int64(i))
				}
			}
		}
	}
	c.positions = positions
}
