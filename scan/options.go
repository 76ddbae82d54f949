package scan

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// An Option changes a scan. Options come in any order, and one that does not
// apply does nothing, as does the zero Option. A second [Skip], [Restart],
// [From] or [Resume] is [mat.ErrArgument].
type Option op.Option

// Reverse scans from the last element to the first. Indices still count from
// the start.
func Reverse() Option { return Option(op.Flag(op.Reverse)) }

// Exclusive leaves each element out of its own output.
func Exclusive() Option { return Option(op.Flag(op.Exclusive)) }

// SkipNaN makes a NaN count as absent: the output there is the running value.
func SkipNaN() Option { return Option(op.Flag(op.SkipNaN)) }

// Reassociate lets a float sum or product of a few long rows use a fixed tree
// in place of the left-to-right order, which is several times faster. The bits
// are still the same on every processor and number of threads, and a sum of
// non-negative numbers still never steps down. A partial result may overflow
// where the loop's does not.
func Reassociate() Option { return Option(op.Flag(op.Reassociate)) }

// Skip makes the elements that m marks count as absent. The mask broadcasts to
// the input, except that one of rank 1 runs along the scan's axis: for axis 0 of
// a matrix it has a mark for each row. (In [mask.Fill] it has one for each column.)
func Skip(m *mask.Dense) Option {
	return Option(op.With(op.Skip, op.Argument{Value: (*array.Array[uint64])(m)}))
}

// Restart begins a new segment, with an empty state, at each element that m
// marks, even an absent one. The mask is shaped as for [Skip].
func Restart(m *mask.Dense) Option {
	return Option(op.With(op.Restart, op.Argument{Value: (*array.Array[uint64])(m)}))
}

// From gives each lane a value that comes before its first element. It
// broadcasts to the input's shape with length 1 on the axis, and has the
// result's element type. For a series that arrives in pieces, see [Resume].
func From[T mat.Element](initial mat.Matrix[T]) Option {
	return Option(op.With(op.From, op.Argument{Value: initial, Kind: elem.KindOf[T]()}))
}

// FromScalar is [From] with one value for every lane.
func FromScalar[S mat.Number](initial S) Option {
	return Option(op.With(op.From, op.Argument{Value: elem.NumberOf(initial)}))
}
