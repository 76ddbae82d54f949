package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
)

// Count returns the number of marked elements. It reads one number back.
func (m *Mask) Count() (int, error) { return m.count("Count") }

// Any reports whether an element is marked. For an empty mask it is false. It
// reads one number back.
func (m *Mask) Any() (bool, error) {
	n, err := m.count("Any")
	return n > 0, err
}

// All reports whether every element is marked. For an empty mask it is true. It
// reads one number back.
func (m *Mask) All() (bool, error) {
	n, err := m.count("All")
	return err == nil && n == m.Len(), err
}

func (m *Mask) count(name string) (int, error) {
	c := begin(name)
	marks := c.operand("the mask", m)
	return finish(c, c.readInt(c.countMarks(marks, c.Reduce(marks.Shape, nil))))
}

// countMarks returns the number of marks in each lane of a reduction to shape.
func (c *call) countMarks(marks view, shape []int) view {
	counts := c.temporary(elem.Int64, shape)
	c.fold(&op.Count, "sum", counts, marks)
	return counts
}

// Count returns the number of marks over the given axes, or over all.
func Count(dst *Dense[int64], m *Mask, axes ...int) (*Dense[int64], error) {
	return reduce(&op.Count, "sum", dst, m, axes)
}

// Any marks the lanes, over the given axes or over all, that have a mark. An
// empty lane has none.
func Any(dst, m *Mask, axes ...int) (*Mask, error) {
	return quantify(&op.Any, dst, m, axes, func(int) int { return 1 })
}

// All marks the lanes, over the given axes or over all, that are marked
// throughout. An empty lane is.
func All(dst, m *Mask, axes ...int) (*Mask, error) {
	return quantify(&op.All, dst, m, axes, func(laneLen int) int { return laneLen })
}

// quantify marks the lanes that have enough marks for their length.
func quantify(d *op.Reduction, dst, m *Mask, axes []int, enough func(laneLen int) int) (*Mask, error) {
	c := begin(d.Name)
	marks := c.operand("m", m)
	dst, out := output(c, dst, d.Check(&c.Check, marks.Kind, marks.Shape, axes, nil))
	least := scalar(elem.Int64, elem.Int(int64(enough(marks.Len()/max(out.Len(), 1)))))
	c.compare(comparisons[elem.GreaterEqual], out, term{view: c.countMarks(marks, out.Shape)}, least)
	return finish(c, dst)
}
