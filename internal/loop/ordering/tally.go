package ordering

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// narrowRange reports whether the elements are integers that lie less than a limit apart, as ids often do. Those need no sort.
func narrowRange[T elem.Native](elements []T, limit int) (least T, spread int, isNarrow bool) {
	if !elem.KindOf[T]().IsInt() || len(elements) == 0 {
		return 0, 0, false
	}
	const glance = 64 // is enough to tell most that are not
	if len(elements) >= fewestRows*rowLen && isWithin(elements[:glance], limit) {
		elements = extremesOfColumns(elements)
	}
	least, most := elements[0], elements[0]
	for lo := 0; lo < len(elements); lo += glance { // an iterator's body would keep those two in memory
		for _, x := range elements[lo:min(lo+glance, len(elements))] {
			least, most = min(least, x), max(most, x)
		}
		if uint64(int64(most)-int64(least)) >= uint64(limit) {
			return 0, 0, false
		}
	}
	return least, int(int64(most) - int64(least)), true
}

// A long lane's extremes are found in vectors, as those of the columns of a table.
const rowLen, fewestRows = 512, 32

func isWithin[T elem.Native](few []T, limit int) bool {
	_, _, isNarrow := narrowRange(few, limit)
	return isNarrow
}

// extremesOfColumns returns two rows that have the least and the greatest of the elements among theirs.
func extremesOfColumns[T elem.Native](elements []T) []T {
	k, last := elem.KindOf[T](), elements[len(elements)-rowLen:]
	extremes, lesser, greater := slices.Concat(last, last), arith.Minimum.For(k), arith.Maximum.For(k)
	lows, highs := mem.Cast[byte](extremes[:rowLen]), mem.Cast[byte](extremes[rowLen:])
	for ; len(elements) > rowLen; elements = elements[rowLen:] {
		row := mem.Cast[byte](elements[:rowLen])
		lesser.Run(lows, lows, row, nil, rowLen)
		greater.Run(highs, highs, row, nil, rowLen)
	}
	return extremes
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
	least, spread, isNarrow := narrowRange(src, len(src)/fewestRepeats)
	if isNarrow {
		own.counts = tally(own.counts, src, least, spread)
		for offset, count := range own.counts {
			move.Fill(dst[:count], least+T(offset))
			dst = dst[count:]
		}
	}
	return isNarrow
}
