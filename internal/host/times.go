package host

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// readTimes returns the argument of Times, if there is one, without gaps.
// They may go back, also from the last time of an earlier piece, only where every lane restarts.
func readTimes[L array.Dense[int64]](c *layout.Check, d *op.Scan, s *scanning, last *int64) *array.View {
	if !s.Has(op.Times) {
		return nil
	}
	list := optionArray[L](new(array.View), c, s, op.Times, "Times")
	if c.Err != nil || list.Len() == 0 {
		return nil
	}
	if !list.IsFlat() {
		*list = elementwise.Clone(list)
	}
	times := mem.Cast[int64](list.Data)[:list.Len()]
	if s.src.Len() == 0 {
		return list
	}
	i, direction := s.positionOf(0), s.positionOf(1)-s.positionOf(0)
	if last == nil && slices.IsSorted(times) {
		return list
	}
	for ; i >= 0 && i < len(times) && c.Err == nil; i += direction {
		if last != nil && times[i] != *last && (times[i] < *last) != (direction < 0) && !s.allRestartAt(c, i) {
			d.TimesDecrease(c)
		}
		last = &times[i]
	}
	return list
}

// positionOf returns where on the axis a step is.
func (s *scanning) positionOf(step int) int {
	if s.Has(op.Reverse) {
		return s.Steps(s.src.Shape) - 1 - step
	}
	return step
}

func (s *scanning) allRestartAt(c *layout.Check, position int) bool {
	if s.restart == nil {
		return false
	}
	marks := *s.restart
	if len(s.src.Shape) > 0 {
		marks = marks.With(c.Slice(marks.Stretched(s.src.Shape), s.Axis, position, position+1))
	}
	for k := range marks.Len() {
		if marks.Load(k).Same(elem.Int(0)) {
			return false
		}
	}
	return true
}

// timesApartFrom returns the elements of such a list, which dst does not overlap.
func timesApartFrom(dst, list *array.View) []int64 {
	if list == nil {
		return nil
	}
	elementwise.Detach(list, dst)
	return mem.Cast[int64](list.Data)[:list.Len()]
}
