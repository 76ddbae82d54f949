package host

import (
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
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
	if s.src.Len() > 0 && !s.restartsWhereTimesFall(times, last) {
		d.TimesDecrease(c)
	}
	return list
}

func (s *scanning) restartsWhereTimesFall(times []int64, last *int64) bool {
	allRestartAt, isReversed := s.restartTest(), s.Has(op.Reverse)
	if first := s.positionOf(0); last != nil && times[first] != *last && (times[first] < *last) != isReversed && !allRestartAt(first) {
		return false
	}
	later := int(kernel.BitOf(!isReversed)) // of two neighbours, in the order of travel
	falls := make([]uint64, layout.CeilDiv(min(len(times)-1, tile.Staged), 64))
	for from := 0; from < len(times)-1; from += tile.Staged {
		n := min(len(times)-1-from, tile.Staged)
		clear(falls)
		logic.Less.For(elem.Int64).Run(mem.Cast[byte](falls), mem.Cast[byte](times[from+1:]), mem.Cast[byte](times[from:]), nil, n)
		for i, word := range falls {
			for ; word != 0; word &= word - 1 {
				if !allRestartAt(from + 64*i + bits.TrailingZeros64(word) + later) {
					return false
				}
			}
		}
	}
	return true
}

// positionOf returns where on the axis a step is.
func (s *scanning) positionOf(step int) int {
	if s.Has(op.Reverse) {
		return s.Steps(s.src.Shape) - 1 - step
	}
	return step
}

// restartTest returns a function that reports whether every lane restarts at a position.
func (s *scanning) restartTest() func(position int) bool {
	if s.restart == nil {
		return func(int) bool { return false }
	}
	words, stride := mem.Cast[uint64](s.restart.Data), s.restart.StrideAlong(s.Axis, max(1, len(s.src.Shape)))
	lanes := layout.NestOf(nil, s.src.Shape, 1<<s.Axis, &s.restart.Layout).Merged()
	lanes = slices.DeleteFunc(lanes, func(l layout.Loop) bool { return l.Stride[0] == 0 })
	return func(position int) bool {
		at := s.restart.At + position*stride
		for k := 1; k < lanes.Len(); k++ {
			if kernel.Bit(words, at+lanes.Move(layout.Offsets{}, k)[0]) == 0 {
				return false
			}
		}
		return kernel.Bit(words, at) != 0
	}
}

// timesApartFrom returns the elements of such a list, which dst does not overlap.
func timesApartFrom(dst, list *array.View) []int64 {
	if list == nil {
		return nil
	}
	elementwise.Detach(list, dst)
	return mem.Cast[int64](list.Data)[:list.Len()]
}
