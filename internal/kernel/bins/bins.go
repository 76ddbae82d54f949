// Package bins holds the statistics of groups. Each is a table of summaries, into
// which elements are folded wherever their slots say.
package bins

import (
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/mem"
)

// Params are the settings of a statistic.
type Params struct {
	Lost    float64 // degrees of freedom: 1 for a sample, 0 for a population
	Down    float64 // a power of two that keeps the sum of a mean in range
	Nothing uint64  // the bits of the result for an empty group
}

// A Statistic makes tables of float64s or of int64s.
type Statistic interface{ NewTable(p *Params) Table }

// A Table has a summary in each slot.
type Table interface {
	// Reset gives it so many empty slots.
	Reset(slots int)
	// Fold adds each element to its slot, and reports whether all those exist.
	Fold(slots []int64, elements []byte) bool
	// Merge adds the summaries of later elements.
	Merge(later Table)
	// Results sets dst to the statistic of as many slots as it holds.
	Results(dst []byte)
	// Release lets a later NewTable have the storage.
	Release()
}

// A rule is a Statistic whose summary is an S. Its loops are whole functions, so that nothing is called for each element.
type rule[S any, T float64 | int64] struct {
	empty  func() S // nil for zero; an infinity is no constant, and would keep the rule in every program
	fold   func(p *Params, table []S, slots []int64, elements []T) bool
	merge  func(table, later []S)
	result func(p *Params, s S) (result T, isKnown bool)
	spares mem.Pool[table[S, T]]
}

func (r *rule[S, T]) NewTable(p *Params) Table {
	t := r.spares.Get()
	t.rule, t.params = r, p
	return t
}

type table[S any, T float64 | int64] struct {
	*rule[S, T]
	params    *Params
	summaries []S
}

func (t *table[S, T]) Reset(slots int) {
	if cap(t.summaries) < slots {
		t.summaries = mem.Make[S](slots)
	}
	t.summaries = t.summaries[:slots]
	if t.empty == nil {
		clear(t.summaries)
	} else {
		move.Fill(t.summaries, t.empty())
	}
}

func (t *table[S, T]) Fold(slots []int64, elements []byte) bool {
	return t.fold(t.params, t.summaries, slots, mem.Cast[T](elements)[:len(slots)])
}

func (t *table[S, T]) Release() { t.spares.Put(t) }

func (t *table[S, T]) Merge(later Table) { t.merge(t.summaries, later.(*table[S, T]).summaries) }

func (t *table[S, T]) Results(dst []byte) {
	results := mem.Cast[T](dst)
	for i := range results {
		result, isKnown := t.result(t.params, t.summaries[i])
		results[i] = result
		if !isKnown {
			mem.Cast[uint64](dst)[i] = t.params.Nothing
		}
	}
}

// IsSum reports whether s is Sum or IntSum.
func IsSum(s Statistic) bool { return s == Statistic(&Sum) || s == Statistic(&IntSum) }

// Sums returns the storage of a table of Sum or IntSum, to which whole rows may be added, and else nil.
func Sums(t Table) []byte {
	switch t := t.(type) {
	case *table[float64, float64]:
		return mem.Cast[byte](t.summaries)
	case *table[int64, int64]:
		return mem.Cast[byte](t.summaries)
	}
	return nil
}
