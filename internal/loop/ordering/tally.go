package ordering

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/sorting"
)

// narrowRange reports whether the elements are integers that lie less than a limit apart, as ids often do. Those need no sort.
func narrowRange[T elem.Native](s *sorting.Sorter[T], elements []T, limit int) (least T, spread int, isNarrow bool) {
	if !elem.KindOf[T]().IsInt() || len(elements) == 0 {
		return 0, 0, false
	}
	const glance, cached = 64, 4096 // the first is enough to tell most that are not
	least, most := elements[0], elements[0]
	for n := glance; len(elements) > 0; n = cached {
		n = min(n, len(elements))
		low, high := s.Range(elements[:n])
		least, most, elements = min(least, low), max(most, high), elements[n:]
		if uint64(int64(most)-int64(least)) >= uint64(limit) {
			return 0, 0, false
		}
	}
	return least, int(int64(most) - int64(least)), true
}

// tally returns how often each integer from least on occurs. It may use room.
func tally[T elem.Native](room []int64, elements []T, least T, spread int) []int64 {
	counts := append(room[:0], make([]int64, spread+1)...)
	for _, x := range elements {
		counts[int64(x)-int64(least)]++
	}
	return counts
}

// sortByCounting sorts src to dst, and reports whether that paid.
func (own *scratch[T]) sortByCounting(dst, src []T) bool {
	const fewestRepeats = 16
	least, spread, isNarrow := narrowRange(&own.sorter, src, len(src)/fewestRepeats)
	if isNarrow {
		own.counts = tally(own.counts, src, least, spread)
		for offset, count := range own.counts {
			move.Fill(dst[:count], least+T(offset))
			dst = dst[count:]
		}
	}
	return isNarrow
}
