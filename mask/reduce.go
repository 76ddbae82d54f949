package mask

import (
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
	"github.com/cumulus/cumulus/mat"
)

// Count returns the number of marked elements.
func (m *Dense) Count() int { return strided.CountAll(m.Words()) }

// Any reports whether an element is marked. For an empty mask it is false.
func (m *Dense) Any() bool { return logic.Has(m.Words(), 0, m.Len(), true) }

// All reports whether every element is marked. For an empty mask it is true.
func (m *Dense) All() bool { return !logic.Has(m.Words(), 0, m.Len(), false) }

// Count returns the number of marks over the given axes, or over all.
func Count(dst *mat.Dense[int64], m *Dense, axes ...int) (*mat.Dense[int64], error) {
	return reduce("mask.Count", dst, m, axes, strided.CountBits)
}

// Any marks the lanes, over the given axes or over all, that have a mark. An
// empty lane has none.
func Any(dst, m *Dense, axes ...int) (*Dense, error) {
	return reduce("mask.Any", dst, m, axes, func(out, m *strided.View) { strided.SeekBits(out, m, true) })
}

// All marks the lanes, over the given axes or over all, that are marked
// throughout. An empty lane is.
func All(dst, m *Dense, axes ...int) (*Dense, error) {
	return reduce("mask.All", dst, m, axes, func(out, m *strided.View) { strided.SeekBits(out, m, false) })
}

func reduce[D strided.Dense[T], T any](op string, dst *D, m *Dense, axes []int, fold func(out, m *strided.View)) (*D, error) {
	c := layout.Check{Op: op}
	x := strided.Operand(&c, "m", m)
	dst, out := strided.Output(&c, dst, c.Reduce(x.Shape, axes))
	if c.Err == nil {
		fold(&out, &x)
	}
	return dst, c.Err
}
