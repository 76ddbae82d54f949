package layout

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
)

// The limits on one array.
const (
	MaxRank  = 32
	MaxBytes = 1 << 40
)

// A Check gathers the argument checks of one call and keeps the first
// failure. After a failure its methods are still safe to call, but their
// results mean nothing, so a caller makes all its checks and tests Err once.
type Check struct {
	Package, Op string // name the function that was called
	Err         error
}

// Fail records an error that wraps sentinel, unless there is one already.
func (c *Check) Fail(sentinel error, format string, args ...any) {
	if c.Err == nil {
		c.Err = errs.New(c.Package+"."+c.Op, sentinel, format, args...)
	}
}

// Size checks that an array of this shape and kind may exist, and returns its
// number of elements.
func (c *Check) Size(shape []int, k elem.Kind) int { return c.size(shape, shape, k) }

// size is Size for a shape that the caller gave in another form, which errors quote.
func (c *Check) size(shape, given []int, k elem.Kind) int {
	if len(shape) > MaxRank {
		c.Fail(errs.ErrTooLarge, "rank %d is above the limit of %d", len(shape), MaxRank)
		return 0
	}
	if slices.ContainsFunc(shape, func(n int) bool { return n < 0 }) {
		c.Fail(errs.ErrShape, "shape %v has a negative length", slices.Clone(given))
		return 0
	}
	room := min(MaxBytes*8, int64(math.MaxInt-63))
	if k != elem.Bit {
		room = min(MaxBytes, int64(math.MaxInt)) / int64(k.Size())
	}
	if slices.Contains(shape, 0) {
		room = math.MaxInt // no storage, but Dims and strides must not overflow
	}
	for _, n := range shape {
		room /= int64(max(n, 1))
		if room == 0 {
			c.Fail(errs.ErrTooLarge, "shape %v of %v is above the limit of %d bytes",
				slices.Clone(given), k, min(MaxBytes, int64(math.MaxInt)))
			return 0
		}
	}
	return Len(shape)
}

// Holds checks that shape is valid and has exactly n elements.
func (c *Check) Holds(shape []int, k elem.Kind, n int) {
	if want := c.Size(shape, k); want != n {
		c.Fail(errs.ErrShape, "shape %v has %d elements, but the data has %d", slices.Clone(shape), want, n)
	}
}

// Dst checks that the output with the given name has the result's shape.
func (c *Check) Dst(name string, have, want []int) {
	if !slices.Equal(have, want) {
		c.wrongDst(name, have, want)
	}
}

func (c *Check) wrongDst(name string, have, want []int) {
	const mismatch = "%s has shape %v, but the result has shape %v"
	if len(want) == 1 && len(have) == 2 && slices.Contains(have, 1) && Len(have) == want[0] {
		// This is how a view of gonum's VecDense meets a result of rank 1.
		c.Fail(errs.ErrShape, mismatch+": use Reshape(%d) on %[1]s for a view of rank 1", name, have, slices.Clone(want), want[0])
	}
	c.Fail(errs.ErrShape, mismatch, name, have, slices.Clone(want))
}

// Item returns the offset of the element at index. No index means the only element.
func (c *Check) Item(l Layout, index []int) int {
	if len(index) == 0 && l.Len() == 1 {
		return 0
	}
	if len(index) != len(l.Shape) {
		c.Fail(errs.ErrShape, "index %v does not name one element of shape %v", slices.Clone(index), l.Shape)
		return 0
	}
	offset := 0
	for axis, i := range index {
		if uint(i) >= uint(l.Shape[axis]) {
			c.Fail(errs.ErrIndex, "index %v is outside shape %v", slices.Clone(index), l.Shape)
		}
		offset += i * l.Strides[axis]
	}
	return offset
}

// At returns the offset of element (i, j) of the matrix that Dims describes.
// Outside the matrix it panics as gonum does, with a value that its Maybe recovers.
func (l *Layout) At(i, j int) int {
	if s := l.Shape; len(s) == 2 && uint(i) < uint(s[0]) && uint(j) < uint(s[1]) {
		return i*l.Strides[0] + j*l.Strides[1]
	}
	rows, cols := l.Dims()
	if uint(i) >= uint(rows) || uint(j) >= uint(cols) {
		panic(errs.ErrIndex)
	}
	return l.Offset(i*cols + j)
}
