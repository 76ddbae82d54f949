package sorting

import (
	"math"
	"math/bits"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/mem"
)

// SuitsColumns reports whether lanes of n elements are best sorted side by side, if there are many.
func SuitsColumns(n int) bool {
	return n > 0 && n <= [isa.Levels]int{isa.Go: 6, isa.AVX2: 20, isa.AVX512: 20}[isa.Active]
}

// A ColumnSorter sorts the columns of a short table by a network, whose comparators take two
// whole rows. Its zero value is ready for use.
type ColumnSorter[T elem.Native] struct {
	rows [][]T
	room mem.Buffer
}

// firstOf returns the kernel that picks the element that comes first in a direction, of which NaN is the last.
func firstOf[T elem.Native](descends bool) kernel.Map {
	tables := [...]*kernel.Binary{&arith.Minimum, &arith.Maximum, &arith.NaNMinimum, &arith.NaNMaximum}
	return tables[kernel.BitOf(descends)+2*kernel.BitOf(isFloat[T]())].For(elem.KindOf[T]())
}

// Sort returns the n rows of src in order, which last until the next call. NaN is last in both directions.
func (c *ColumnSorter[T]) Sort(src []T, n int, descends bool) [][]T {
	width := len(src) / n
	all := take[T](&c.room, len(src)+width)
	copy(all, src)
	c.rows = c.rows[:0]
	for i := range n + 1 {
		c.rows = append(c.rows, all[i*width:][:width])
	}
	rows, spare := c.rows[:n], c.rows[n]
	first, last := firstOf[T](descends), [...]*kernel.Binary{&arith.Maximum, &arith.Minimum}[kernel.BitOf(descends)].For(elem.KindOf[T]())
	for i, j := range comparators(n) {
		a, b := mem.Cast[byte](rows[i]), mem.Cast[byte](rows[j])
		first.Run(mem.Cast[byte](spare), a, b, nil, width)
		last.Run(b, a, b, nil, width)
		rows[i], spare = spare, rows[i]
	}
	if isFloat[T]() {
		restoreNaNs(rows, src)
	}
	return rows
}

// comparators yields those of Batcher's merge exchange (Knuth's algorithm 5.2.2M).
func comparators(n int) func(yield func(i, j int) bool) {
	return func(yield func(i, j int) bool) {
		top := 1 << bits.Len(uint(n-1)) / 2
		for p := top; p > 0; p /= 2 {
			for q, r, d := top, 0, p; d > 0; q, r, d = q/2, p, q-p {
				for i := range n - d {
					if i&p == r && !yield(i, i+d) {
						return
					}
				}
			}
		}
	}
}

// restoreNaNs gives them back their own bits, which an extreme mixes with those of the other operand.
func restoreNaNs[T elem.Native](rows [][]T, src []T) {
	last := rows[len(rows)-1]
	for column, x := range last {
		for at, row := column, len(rows)-1; x != x && at < len(src); at += len(last) {
			if src[at] != src[at] {
				rows[row][column] = src[at]
				row--
			}
		}
	}
}

// Quantiles is Sorter.Quantiles for each column of the n rows of src. Dst has a row for each fraction.
func (c *ColumnSorter[T]) Quantiles(dst []float64, src []T, n int, fractions []float64, skipsNaN bool) {
	rows := c.Sort(src, n, false)
	for i, q := range fractions {
		results := dst[i*len(rows[0]):][:len(rows[0])]
		for column := range results {
			numbers := n
			for numbers > 0 && rows[numbers-1][column] != rows[numbers-1][column] {
				numbers--
			}
			if isSpoilt(numbers, n, skipsNaN) {
				results[column] = math.NaN()
				continue
			}
			below, above, f := Straddle(q, numbers)
			results[column] = betweenPicks(rows[below][column], rows[above][column], f)
		}
	}
}
