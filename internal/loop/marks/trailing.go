package marks

import (
	"math/bits"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/mem"
)

// Trailing returns a mask of the given shape, to which m broadcasts, with n steps
// marked from each mark of m on. It doubles the trails until they are that long.
func Trailing(m *array.View, shape []int, course sweep.Course, n int64) array.View {
	trails := array.New(elem.Bit, shape)
	if n > 0 {
		elementwise.Copy(&trails, m)
	}
	if n <= 1 || len(shape) == 0 || trails.Len() == 0 {
		return trails
	}
	steps, step, rows := shape[course.Axis], layout.Len(shape[course.Axis+1:]), layout.Len(shape[:course.Axis])
	moved := array.New(elem.Bit, shape)
	for length, longest := 1, int(min(n, int64(steps))); length < longest; {
		by := min(length, longest-length)
		from, to := kernel.Plane{Data: trails.Data, Row: steps * step, Col: 1}, kernel.Plane{Data: moved.Data, Row: steps * step, Col: 1}
		if course.Reverse {
			from.At = by * step
		} else {
			to.At = by * step
		}
		move.Rect(elem.Bit, to, from, rows, (steps-by)*step) // what it leaves of the last move is in trails already
		elementwise.Map(logic.Or.For(elem.Bit), &trails, &trails, &moved)
		length += by
	}
	return trails
}

// FillSteps sets the elements at the marked steps, if all lanes share those and they are so few that this beats a pass over dst.
func FillSteps(dst, m *array.View, axis int, value elem.Number) (done bool) {
	const elementsInACopy = 12 // that a pass takes in the time of a short one
	if !dst.IsFlat() || !m.IsListAlong(dst.Shape, axis) {
		return false
	}
	words, steps, step := mem.Cast[uint64](m.Data), m.Len(), layout.StepLen(dst.Shape, axis)
	if logic.Count(words, m.At, steps)*elementsInACopy > steps*step {
		return false
	}
	var filled []byte // the first such step, which the others copy
	for table := 0; table < dst.Len(); table += steps * step {
		for first := 0; first < steps; first += 64 {
			for word := kernel.GetBits(words, m.At+first, min(64, steps-first)); word != 0; word &= word - 1 {
				at := table + (first+bits.TrailingZeros64(word))*step
				if copy(dst.Data[dst.Kind.Bytes(at):], filled) == 0 {
					own := dst.With(layout.RowMajor([]int{step}), at)
					elementwise.Fill(&own, value)
					filled = own.Data
				}
			}
		}
	}
	return true
}
