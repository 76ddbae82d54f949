package mat

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
)

// A PadMode says which of an array's own elements [Pad] puts beyond its ends.
type PadMode op.PadMode

// The modes, and what each makes of 1 2 3.
const (
	PadEdge    = PadMode(op.PadEdge)    // 1 1 | 1 2 3 | 3 3
	PadReflect = PadMode(op.PadReflect) // 3 2 | 1 2 3 | 2 1
	PadWrap    = PadMode(op.PadWrap)    // 2 3 | 1 2 3 | 1 2
)

// Pad returns a with so many more elements before and after it on axis, which may
// be more than it has. A negative number or an unknown mode is [ErrArgument], and
// padding an axis of length 0 is [ErrEmpty].
func Pad[T Element](dst *Dense[T], a Matrix[T], axis, before, after int, mode PadMode) (*Dense[T], error) {
	return host.Pad("mat", &op.Pad, dst, a, axis, before, after, op.PadMode(mode))
}

// PadScalar is [Pad] with v for each new element, so the axis may be empty. A v
// that an integer T cannot hold is [ErrRange].
func PadScalar[T Element, S Number](dst *Dense[T], a Matrix[T], axis, before, after int, v S) (*Dense[T], error) {
	return host.PadScalar("mat", &op.PadScalar, dst, a, axis, before, after, elem.NumberOf(v))
}

// Flip returns a copy of a in the opposite order along the given axes, or along all.
func Flip[T Element](dst *Dense[T], a Matrix[T], axes ...int) (*Dense[T], error) {
	return host.Flip("mat", &op.Flip, dst, a, axes)
}

// Roll moves each element shift places further along axis, or back if shift is
// negative. Those that leave one end come in at the other.
func Roll[T Element](dst *Dense[T], a Matrix[T], axis, shift int) (*Dense[T], error) {
	return host.Rotate("mat", &op.Roll, dst, a, axis, shift)
}

// Triu returns a with zeros below diagonal k of its last two axes: it keeps element
// (i, j) if j-i ≥ k. A rank below 2 is [ErrShape].
func Triu[T Element](dst *Dense[T], a Matrix[T], k int) (*Dense[T], error) {
	return host.Triangle("mat", &op.Triu, dst, a, k)
}

// Tril is [Triu] with zeros above the diagonal: it keeps element (i, j) if j-i ≤ k.
func Tril[T Element](dst *Dense[T], a Matrix[T], k int) (*Dense[T], error) {
	return host.Triangle("mat", &op.Tril, dst, a, k)
}
