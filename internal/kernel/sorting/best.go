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
	first   kernel.Map // see firstOf
	sampler Sorter[T]
	chunks  []candidates[T]
	values  mem.Buffer
	order   mem.Buffer
}

// With more columns, fewer of the best share one.
const columnsPerPick = 3

// Prepare comes before Best.
func (p *Picker[T]) Prepare(workers int, descends bool) {
	p.Workers, p.Descending, p.MarksTies, p.first = workers, descends, false, firstOf[T](descends)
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
	// Of a long lane, one row in several is enough.
	const cachedRow, mostRows = 512, 64
	if k == 0 || k > len(src)/2 {
		return 0, false
	}
	s, width := &p.sampler, min(len(src), layout.RoundUp(max(columnsPerPick*k, min(cachedRow, len(src)/8)), widestVector))
	sample, better := take[T](&s.scratch, width), &p.first
	copy(sample, src)
	stride := width * (1 + min(15, len(src)/width/mostRows))
	for from := stride; from < len(src); from += stride {
		fold(better, sample, src[from:])
	}
	for ; len(sample) >= 2*columnsPerPick*k; sample = sample[:len(sample)/2] {
		fold(better, sample[:len(sample)/2], sample[len(sample)/2:])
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

func fold[T elem.Native](better *kernel.Map, best, row []T) {
	dst, src, done, n := mem.Cast[byte](best), mem.Cast[byte](row), 0, min(len(best), len(row))
	if better.Vector != nil { // without Run's checks, which would take as long as a short row
		done = better.Vector(dst, dst, src, nil, 0, n, false)
	}
	if done < n {
		better.Plain.Run(dst, dst, src, nil, done, n)
	}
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
