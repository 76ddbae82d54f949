package layout

import (
	"slices"

	"github.com/cumulus/cumulus/internal/errs"
)

// Broadcast returns the shape that all the shapes broadcast to, which may be
// one of them.
func (c *Check) Broadcast(shapes ...[]int) []int {
	result := shapes[0]
	for i, shape := range shapes[1:] {
		stretched, ok := Stretch(result, shape)
		for _, earlier := range shapes[:i+1] {
			c.seam(earlier, shape)
			if !ok {
				c.pair(earlier, shape)
			}
		}
		result = stretched
	}
	return result
}

func (c *Check) pair(a, b []int) {
	if _, ok := Stretch(a, b); !ok {
		c.Fail(errs.ErrShape, "shapes %v and %v do not broadcast", a, b)
	}
}

// Stretch is NumPy's rule of broadcasting alone. The result may be a or b.
func Stretch(a, b []int) (result []int, ok bool) {
	switch {
	case stretches(b, a):
		return a, true
	case stretches(a, b):
		return b, true
	}
	result, ok = make([]int, max(len(a), len(b))), true
	for back := range result {
		m, n := fromEnd(a, back), fromEnd(b, back)
		if m == 1 {
			m = n
		} else if n != 1 && n != m {
			ok = false
		}
		result[len(result)-1-back] = m
	}
	return result, ok
}

// seam refuses rank 1 against a column. Gonum's vectors are columns, so the
// outer product that NumPy would make is nearly always a mistake.
func (c *Check) seam(a, b []int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) == 1 && len(b) == 2 && a[0] > 1 && b[0] > 1 && b[1] == 1 {
		c.Fail(errs.ErrShape, "shape %v against the column %v is ambiguous: use Unsqueeze to make it a row or a column, or Reshape the column to rank 1", a, b)
	}
}

// BroadcastTo checks that shape, of the argument with the given name,
// broadcasts to target without enlarging it.
func (c *Check) BroadcastTo(name string, shape, target []int) {
	c.seam(shape, target)
	if !stretches(shape, target) {
		c.Fail(errs.ErrShape, "%s has shape %v, which does not broadcast to %v", name, shape, target)
	}
}

func stretches(shape, target []int) bool {
	lead := len(target) - len(shape)
	if lead < 0 {
		return false
	}
	for axis, n := range shape {
		if n != 1 && n != target[lead+axis] {
			return false
		}
	}
	return true
}

func fromEnd(shape []int, back int) int {
	if back >= len(shape) {
		return 1
	}
	return shape[len(shape)-1-back]
}

// StretchedAlong is Stretched, but leaves length 1 where it would repeat on any other axis.
func (l Layout) StretchedAlong(shape []int, axis int) Layout {
	l = l.Stretched(shape)
	l.Shape = slices.Clone(l.Shape)
	for other, stride := range l.Strides {
		if stride == 0 && other != axis {
			l.Shape[other] = min(1, l.Shape[other])
		}
	}
	return l
}

// IsListAlong reports whether l, which broadcasts to shape, is just the steps of an axis, as neighbours.
func (l *Layout) IsListAlong(shape []int, axis int) bool {
	return len(shape) > 0 && l.Len() == shape[axis] && l.StrideAlong(axis, len(shape)) == 1
}

// StrideAlong returns l's stride on an axis of the array, of the given rank,
// that l is broadcast to.
func (l *Layout) StrideAlong(axis, rank int) int {
	axis -= rank - len(l.Shape)
	if axis < 0 || l.Shape[axis] == 1 {
		return 0
	}
	return l.Strides[axis]
}

// List returns l, which must be n, n×1 or 1×n, with rank 1.
func (c *Check) List(name string, l Layout) Layout {
	switch rank := len(l.Shape); {
	case rank == 1:
		return l
	case rank == 2 && l.Shape[1] == 1:
		return Layout{l.Shape[:1], l.Strides[:1]}
	case rank == 2 && l.Shape[0] == 1:
		return Layout{l.Shape[1:], l.Strides[1:]}
	case rank == 2 && l.Len() == 0:
	case rank == 0:
		return RowMajor([]int{1})
	default:
		c.Fail(errs.ErrShape, "%s has shape %v, which is not a list", name, l.Shape)
	}
	return RowMajor([]int{0})
}

// Along returns l, of rank 1, laid along one axis of the given rank.
func (l Layout) Along(axis, rank int) Layout {
	along := RowMajor(slices.Repeat([]int{1}, max(rank, 1)))
	along.Shape[axis], along.Strides[axis] = l.Shape[0], l.Strides[0]
	return along
}

// Stretched returns l as it broadcasts to shape, with a stride of 0 where it repeats.
func (l *Layout) Stretched(shape []int) Layout {
	strides := make([]int, len(shape))
	for axis := range shape {
		strides[axis] = l.StrideAlong(axis, len(shape))
	}
	return Layout{shape, strides}
}
