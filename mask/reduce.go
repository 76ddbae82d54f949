package mask

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/loop/marks"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// Count returns the number of marked elements.
func (m *Dense) Count() int { return marks.CountAll(m.Words()) }

// Any reports whether an element is marked. For an empty mask it is false.
func (m *Dense) Any() bool { return logic.Has(m.Words(), 0, m.Len(), true) }

// All reports whether every element is marked. For an empty mask it is true.
func (m *Dense) All() bool { return !logic.Has(m.Words(), 0, m.Len(), false) }

// Count returns the number of marks over the given axes, or over all.
func Count(dst *mat.Dense[int64], m *Dense, axes ...int) (*mat.Dense[int64], error) {
	return host.ReduceMask("mask", &op.Count, marks.Count, dst, m, axes)
}

// Any marks the lanes, over the given axes or over all, that have a mark. An
// empty lane has none.
func Any(dst, m *Dense, axes ...int) (*Dense, error) {
	return host.ReduceMask("mask", &op.Any, marks.Any, dst, m, axes)
}

// All marks the lanes, over the given axes or over all, that are marked
// throughout. An empty lane is.
func All(dst, m *Dense, axes ...int) (*Dense, error) {
	return host.ReduceMask("mask", &op.All, marks.All, dst, m, axes)
}
