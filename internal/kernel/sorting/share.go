package sorting

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// shortestShare returns the elements of one partition that repay a goroutine.
func shortestShare() int { return max(1, int(parallel.Grain/8)) }

// each shares so many tasks between s's assistants.
func (s *Sorter[T]) each(tasks int, work func(own *Sorter[T], task int)) {
	if len(s.assistant) < s.Workers {
		s.assistant = make([]Sorter[T], s.Workers)
	}
	parallel.Each(s.Workers, tasks, func(worker, task int) {
		s.assistant[worker].prepare()
		work(&s.assistant[worker], task)
	})
}

// share cuts data until each goroutine has several ranges to sort. While the ranges are few, all cut each together.
func (s *Sorter[T]) share(data []T, levels int) {
	const rangesPerWorker = 16
	ranges := [][]T{data}
	for len(ranges) < rangesPerWorker*s.Workers {
		halves := make([][]T, 2*len(ranges))
		halve := func(own *Sorter[T], i int) {
			if r := ranges[i]; len(r) > 3 {
				lo, hi := own.cut(r, r)
				halves[2*i], halves[2*i+1] = r[:lo], r[hi:]
			} else {
				halves[2*i] = r
			}
		}
		if 2*len(ranges) > s.Workers {
			s.each(len(ranges), halve)
		} else {
			for i := range ranges {
				halve(s, i)
			}
		}
		ranges = halves
	}
	slices.SortFunc(ranges, func(a, b []T) int { return len(b) - len(a) })
	s.each(len(ranges), func(own *Sorter[T], i int) { own.quicksort(ranges[i], 0, levels) })
}

// splitShared is split on all the goroutines. Each partitions a chunk, and then the strays change places:
//
//	│ low  HIGH │ low  HI┊gh │ LOW  high │ LOW  high │
func (s *Sorter[T]) splitShared(dst, src []T, pivot T) (below int) {
	size := layout.CeilDiv(len(src), s.Workers)
	lows := make([]int, layout.CeilDiv(len(src), size))
	s.each(len(lows), func(own *Sorter[T], i int) {
		lo, hi := i*size, min(len(src), (i+1)*size)
		lows[i] = own.split(dst[lo:hi], src[lo:hi], pivot)
	})
	for _, n := range lows {
		below += n
	}
	var early, late [][]T
	for i, n := range lows {
		lo, mid, hi := i*size, i*size+n, min(len(src), (i+1)*size)
		early, late = append(early, dst[min(mid, below):min(hi, below)]), append(late, dst[max(lo, below):max(mid, below)])
	}
	pairs := pairUp(early, late, shortestShare())
	s.each(len(pairs), func(own *Sorter[T], i int) { own.swap(pairs[i][0], pairs[i][1]) })
	return below
}

// orderPayloads sorts NaNs by their bits, since splitShared leaves them in an order that depends on the goroutines.
func orderPayloads[T elem.Native](nans []T) {
	if elem.KindOf[T]().Size() == 8 {
		slices.Sort(mem.Cast[uint64](nans))
	} else {
		slices.Sort(mem.Cast[uint32](nans))
	}
}

// pairUp cuts two lists, which have as many elements, into pairs of equal length up to longest.
func pairUp[T any](a, b [][]T, longest int) (pairs [][2][]T) {
	for len(a) > 0 && len(b) > 0 {
		switch n := min(len(a[0]), len(b[0]), longest); {
		case n > 0:
			pairs, a[0], b[0] = append(pairs, [2][]T{a[0][:n], b[0][:n]}), a[0][n:], b[0][n:]
		case len(a[0]) == 0:
			a = a[1:]
		default:
			b = b[1:]
		}
	}
	return pairs
}

func (s *Sorter[T]) swap(a, b []T) {
	const piece = 128 // which copy moves in vectors, and the first cache holds
	for held := s.spare(0, piece); len(a) > 0; {
		n := copy(held, a)
		copy(a, b[:n])
		copy(b, held[:n])
		a, b = a[n:], b[n:]
	}
}
