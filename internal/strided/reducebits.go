package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A bitRows is a reduction of a mask, seen as runs of neighbouring bits.
// Operand 0 is the mask and operand 1 the result.
type bitRows struct {
	outer      layout.Nest
	rows, bits layout.Loop
}

func bitRowsOf(out, m *View) bitRows {
	var r bitRows
	nest := layout.NestOf(nil, m.Shape, 0, &m.Layout, &out.Layout).Merged()
	nest, r.bits = nest.Without(len(nest) - 1)
	r.outer, r.rows = nest.Without(len(nest) - 1)
	return r
}

// foldsBits reports whether each run goes to one element of the result.
func (r *bitRows) foldsBits() bool { return r.bits.Stride[1] == 0 }

// each yields where each run starts in the mask and in the result.
func (r *bitRows) each(yield func(from, to int) bool) {
	for k := range r.outer.Len() {
		at := r.outer.Move(layout.Offsets{}, k)
		for i := range r.rows.Len {
			if !yield(at[0]+i*r.rows.Stride[0], at[1]+i*r.rows.Stride[1]) {
				return
			}
		}
	}
}

// CountBits counts the marks of m over the axes on which out has length 1.
func CountBits(out, m *View) {
	r := bitRowsOf(out, m)
	if m.Len() == 0 || !r.foldsBits() || r.bits.Len < shortLane {
		Reduce(lanes.Sum.For(elem.Int64, false), out, m)
		return
	}
	zero := Scalar(elem.Int64, elem.Int(0))
	Copy(out, &zero)
	counts, words := mem.Cast[int64](out.Data), mem.Cast[uint64](m.Data)
	for from, to := range r.each {
		counts[to] += int64(logic.Count(words, from, r.bits.Len))
	}
}

// SeekBits reduces m over the axes on which out has length 1. An element of
// out becomes value if its lane has that value, and else the opposite.
func SeekBits(out, m *View, value bool) {
	m.Detach(out)
	found, words, flip := mem.Cast[uint64](out.Data), mem.Cast[uint64](m.Data), -kernel.BitOf(!value)
	clear(found)
	if r := bitRowsOf(out, m); m.Len() > 0 {
		n := r.bits.Len
		for from, to := range r.each {
			switch {
			case !r.foldsBits():
				for j := 0; j < n; {
					take := min(n-j, 64-(to+j)&63)
					found[(to+j)>>6] |= (kernel.GetBits(words, from+j, take) ^ flip) & kernel.LowBits(take) << ((to + j) & 63)
					j += take
				}
			case n <= 64:
				found[to>>6] |= kernel.BitOf(kernel.GetBits(words, from, n) != flip&kernel.LowBits(n)) << (to & 63)
			default:
				found[to>>6] |= kernel.BitOf(logic.Has(words, from, n, value)) << (to & 63)
			}
		}
	}
	if !value {
		Map(logic.Not, out, out)
	}
}

// CountAll returns the number of bits set in words.
func CountAll(words []uint64) int {
	d := divide(64*len(words), 1)
	if d.workers == 1 {
		return logic.Count(words, 0, d.len)
	}
	return d.starts(func(_ *workspace, lo, hi int) int { return logic.Count(words, lo, hi-lo) })[d.tasks]
}
