package scan

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/scanopt"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// An Option changes a scan. Options come in any order, and one that does not
// apply does nothing, as does the zero Option. A second [Skip], [Restart] or
// [From] is [mat.ErrArgument].
type Option scanopt.Option

// Reverse scans from the last element to the first. Indices still count from
// the start.
func Reverse() Option { return Option(scanopt.WithFlags(scanopt.Flags{Reverse: true})) }

// Exclusive leaves each element out of its own output.
func Exclusive() Option { return Option(scanopt.WithFlags(scanopt.Flags{Exclusive: true})) }

// SkipNaN makes a NaN count as absent: the output there is the running value.
func SkipNaN() Option { return Option(scanopt.WithFlags(scanopt.Flags{SkipNaN: true})) }

// Reassociate lets a float sum or product of a few long rows use a fixed tree
// in place of the left-to-right order, which is several times faster. The bits
// are still the same on every processor and number of threads, and a sum of
// non-negative numbers still never steps down. A partial result may overflow
// where the loop's does not.
func Reassociate() Option { return Option(scanopt.WithFlags(scanopt.Flags{Reassociate: true})) }

// Skip makes the elements that m marks count as absent. The mask broadcasts to
// the input, except that one of rank 1 runs along the scan's axis.
func Skip(m *mask.Dense) Option {
	return Option(scanopt.With(scanopt.Skip, scanopt.Argument{Value: m}))
}

// Restart begins a new segment, with an empty state, at each element that m
// marks, even an absent one. The mask is shaped as for [Skip].
func Restart(m *mask.Dense) Option {
	return Option(scanopt.With(scanopt.Restart, scanopt.Argument{Value: m}))
}

// From gives each lane a value that comes before its first element. It
// broadcasts to the input's shape with length 1 on the axis, and has the
// result's element type. With an inclusive scan's last output as initial, a
// series that arrives in pieces gives the values of one scan; floats narrower
// than float64 round once more at each join.
func From[T mat.Element](initial mat.Matrix[T]) Option {
	return Option(scanopt.With(scanopt.From, scanopt.Argument{Value: initial, Kind: elem.KindOf[T]()}))
}

// FromScalar is [From] with one value for every lane.
func FromScalar[S mat.Number](initial S) Option {
	return Option(scanopt.With(scanopt.From, scanopt.Argument{Value: elem.NumberOf(initial)}))
}
