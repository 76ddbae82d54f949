package layout

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
)

// Concat returns the shape of the parts joined along axis, and the axis.
func (c *Check) Concat(parts []Layout, axis int) ([]int, int) {
	if len(parts) == 0 {
		c.Fail(errs.ErrArgument, "there are no parts to join")
		return nil, 0
	}
	first := parts[0].Shape
	axis = c.Axis(axis, len(first))
	if c.Err != nil {
		return nil, 0
	}
	total := 0
	for i, part := range parts {
		if !sameBeside(part.Shape, first, axis) {
			c.Fail(errs.ErrShape, "part %d has shape %v and part 0 has %v, which differ beside axis %d", i, part.Shape, first, axis)
			return nil, 0
		}
		if part.Shape[axis] > math.MaxInt-total {
			c.Fail(errs.ErrTooLarge, "the length of axis %d overflows", axis)
		}
		total += part.Shape[axis]
	}
	return WithLength(first, axis, total), axis
}

// Stack gives each of the parts, which must have one shape, a new axis to be
// joined along.
func (c *Check) Stack(parts []Layout, axis int) {
	for i, part := range parts {
		if !slices.Equal(part.Shape, parts[0].Shape) {
			c.Fail(errs.ErrShape, "part %d has shape %v, but part 0 has %v", i, part.Shape, parts[0].Shape)
		}
	}
	for i := range parts {
		parts[i] = c.Unsqueeze(parts[i], axis)
	}
}

func sameBeside(a, b []int, axis int) bool {
	return len(a) == len(b) && slices.Equal(a[:axis], b[:axis]) && slices.Equal(a[axis+1:], b[axis+1:])
}

// Assign checks that src fits into shape from start on axis, and returns the axis.
func (c *Check) Assign(shape, src []int, axis, start int) int {
	axis = c.Axis(axis, len(shape))
	switch {
	case c.Err != nil:
	case !sameBeside(src, shape, axis):
		c.Fail(errs.ErrShape, "src has shape %v, which differs from %v beside axis %d", src, shape, axis)
	case start < 0 || start > shape[axis]-src[axis]:
		c.Fail(errs.ErrIndex, "%d elements from %d do not fit on axis %d of shape %v", src[axis], start, axis, shape)
	}
	return axis
}

// Take returns the shape that indices pick from shape along axis, and the axis.
func (c *Check) Take(shape, indices []int, axis int) ([]int, int) {
	axis = c.Axis(axis, len(shape))
	if len(indices) != len(shape) {
		c.Fail(errs.ErrShape, "indices of shape %v do not have the rank of shape %v", indices, shape)
	}
	if c.Err != nil {
		return nil, 0
	}
	var others Check
	result := others.broadcast(WithLength(shape, axis, 1), indices)
	if others.Err != nil {
		c.Fail(errs.ErrShape, "shape %v and indices of shape %v do not broadcast beside axis %d", shape, indices, axis)
	}
	return result, axis
}

// Compress returns the list of marks laid along axis of shape, and the axis.
func (c *Check) Compress(shape []int, marks Layout, axis int) (Layout, int) {
	axis, marks = c.Axis(axis, len(shape)), c.List("the mask", marks)
	if c.Err == nil && marks.Shape[0] != shape[axis] {
		c.Fail(errs.ErrShape, "the mask has %d elements, but axis %d of shape %v has %d", marks.Shape[0], axis, shape, shape[axis])
	}
	return marks.Along(axis, len(shape)), axis
}

// A Product is the shapes of a matrix product, with rank 1 promoted to a row
// on the left and a column on the right.
type Product struct {
	A, B  Layout
	Full  []int // the batch axes, rows and columns
	Shape []int // Full without the axes that promotion added
}

// MatMul returns the shapes of the product of a and b.
func (c *Check) MatMul(a, b Layout) Product {
	if len(a.Shape) == 0 || len(b.Shape) == 0 {
		c.Fail(errs.ErrShape, "shapes %v and %v do not multiply: rank 0 is not a matrix", a.Shape, b.Shape)
		return Product{}
	}
	p := Product{A: a, B: b}
	var kept []int
	if len(a.Shape) == 1 {
		p.A = a.Along(1, 2)
	} else {
		kept = append(kept, a.Shape[len(a.Shape)-2])
	}
	if len(b.Shape) == 1 {
		p.B = b.Along(0, 2)
	} else {
		kept = append(kept, b.Shape[len(b.Shape)-1])
	}
	i, j := len(p.A.Shape)-2, len(p.B.Shape)-2
	if p.A.Shape[i+1] != p.B.Shape[j] {
		c.Fail(errs.ErrShape, "shapes %v and %v do not multiply: inner lengths are %d and %d", a.Shape, b.Shape, p.A.Shape[i+1], p.B.Shape[j])
	}
	batch := c.broadcast(p.A.Shape[:i], p.B.Shape[:j])
	p.Full = slices.Concat(batch, []int{p.A.Shape[i], p.B.Shape[j+1]})
	p.Shape = slices.Concat(batch, kept)
	return p
}

// Arange returns the shape of the numbers from 0 to n-1, which kind k must hold.
func (c *Check) Arange(n int, k elem.Kind) []int {
	c.Size([]int{n}, k)
	c.Fits(elem.Int(int64(n)-1), k)
	return []int{n}
}

// Apart checks that a scan's two outputs do not overlap.
func (c *Check) Apart(overlap bool) {
	if overlap {
		c.Fail(errs.ErrArgument, "dst and index overlap")
	}
}
