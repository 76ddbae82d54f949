// Package marks holds the traversals that count and search the bits of a mask.
package marks

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/mem"
)

// noScratch is for work that reads and writes its operands where they lie.
type noScratch struct{}

func (*noScratch) Close() {}

var scratches loop.Pool[noScratch, *noScratch]

// A bitRows is a reduction of a mask, seen as runs of neighbouring bits.
// Operand 0 is the mask and operand 1 the result.
type bitRows struct {
	outer      layout.Nest
	rows, bits layout.Loop
}

func bitRowsOf(room layout.Nest, out, m *array.View) bitRows {
	var r bitRows
	nest := layout.NestOf(room, m.Shape, 0, &m.Layout, &out.Layout).Merged()
	nest, r.bits = nest.Without(len(nest) - 1)
	r.outer, r.rows = nest.Without(len(nest) - 1)
	return r
}

// reducesBits reports whether each run goes to one element of the result.
func (r *bitRows) reducesBits() bool { return r.bits.Stride[1] == 0 }

// hasShortRows reports whether the runs are best taken many at a time.
func (r *bitRows) hasShortRows() bool { return r.bits.Len <= 32 && r.rows.Len > 1 }

// sets yields where each set of runs starts in the mask and in the result.
func (r *bitRows) sets(yield func(from, to int) bool) {
	for k := range r.outer.Len() {
		if at := r.outer.Move(layout.Offsets{}, k); !yield(at[0], at[1]) {
			return
		}
	}
}

// batches calls each for runs of the sets, with where each starts in the result and how far apart its sets are there.
func (r *bitRows) batches(each func(sets logic.Sets, to, next int)) {
	const together = 1024 // sets, whose results stay in cache
	outer, inner := r.outer.Without(len(r.outer) - 1)
	for k := range outer.Len() {
		at := outer.Move(layout.Offsets{}, k)
		for first := 0; first < inner.Len; first += together {
			from := inner.Move(at, first)
			each(logic.Sets{At: from[0], Count: min(together, inner.Len-first), Rows: r.rows.Len, N: r.bits.Len}, from[1], inner.Stride[1])
		}
	}
}

// each yields where each run starts in the mask and in the result.
func (r *bitRows) each(yield func(from, to int) bool) {
	for from, to := range r.sets {
		for i := range r.rows.Len {
			if !yield(from+i*r.rows.Stride[0], to+i*r.rows.Stride[1]) {
				return
			}
		}
	}
}

// reducesRows reports whether the runs of a set go to the same elements of the result.
func (r *bitRows) reducesRows() bool { return r.rows.Stride[1] == 0 }

// Count counts the marks of m over the axes on which out has length 1.
func Count(out, m array.View) {
	r := bitRowsOf(make(layout.Nest, 3), &out, &m)
	const manyRows, veryManyRows, longRow = 8, 4096, 16
	isLong := r.rows.Len >= manyRows && r.bits.Len >= longRow
	if isWide := !r.reducesBits() && (!r.hasShortRows() && !isLong || !r.reducesRows()); isWide && m.Len() > 0 {
		sweep.Reduce(lanes.IntSum.For(elem.Int64, false), &out, &m)
		return
	}
	elementwise.Fill(&out, elem.Int(0))
	if m.Len() == 0 {
		return
	}
	counts, words, n := mem.Cast[int64](out.Data), mem.Cast[uint64](m.Data), r.bits.Len
	switch {
	case !r.reducesBits() && isLong:
		r.batches(func(sets logic.Sets, to, next int) { sets.CountLongColumns(counts[to:], next, r.bits.Stride[1], words) })
	case !r.reducesBits() && r.rows.Len >= veryManyRows:
		r.batches(func(sets logic.Sets, to, next int) { sets.CountTallColumns(counts[to:], next, r.bits.Stride[1], words) })
	case !r.reducesBits():
		r.batches(func(sets logic.Sets, to, next int) { sets.CountColumns(counts[to:], next, r.bits.Stride[1], words) })
	case n <= 64:
		for from, to := range r.sets {
			logic.CountRows(counts[to:], r.rows.Stride[1], words, from, r.rows.Len, n)
		}
	default:
		for from, to := range r.each {
			counts[to] += int64(logic.Count(words, from, n))
		}
	}
}

// Any marks the lanes of m that have a mark, over the axes on which out has length 1.
func Any(out, m array.View) { seek(&out, &m, true) }

// All marks the lanes that have nothing else.
func All(out, m array.View) { seek(&out, &m, false) }

// seek gives an element of out the value if its lane has that value, and else the opposite.
func seek(out, m *array.View, value bool) {
	elementwise.Detach(m, out)
	found := mem.Cast[uint64](out.Data)
	clear(found)
	if m.Len() > 0 {
		r := bitRowsOf(make(layout.Nest, 3), out, m)
		r.seek(found, mem.Cast[uint64](m.Data), value)
	}
	if !value {
		elementwise.Map(logic.Not.For(elem.Bit), out, out)
	}
}

// seek sets the elements of found whose lane has the given value.
func (r *bitRows) seek(found, words []uint64, value bool) {
	n, flip := r.bits.Len, -kernel.BitOf(!value)
	switch {
	case r.reducesBits() && n <= 64:
		for from, to := range r.sets {
			logic.SeekRows(found, to, words, from, r.rows.Len, n, flip)
		}
	case r.reducesBits():
		for from, to := range r.each {
			found[to>>6] |= kernel.BitOf(logic.Has(words, from, n, value)) << (to & 63)
		}
	case r.hasShortRows():
		r.batches(func(sets logic.Sets, to, next int) { sets.SeekColumns(found, to, next, words, flip) })
	default:
		for from, to := range r.each {
			for j := 0; j < n; {
				take := min(n-j, 64-(to+j)&63)
				found[(to+j)>>6] |= (kernel.GetBits(words, from+j, take) ^ flip) & kernel.LowBits(take) << ((to + j) & 63)
				j += take
			}
		}
	}
}

// CountAll returns the number of bits set in words.
func CountAll(words []uint64) int {
	d := loop.Policy{}.Divide(64*len(words), 1)
	if d.Workers == 1 {
		return logic.Count(words, 0, d.Len)
	}
	return scratches.Starts(d, func(_ *noScratch, lo, hi int) int { return logic.Count(words, lo, hi-lo) })[d.Tasks]
}
