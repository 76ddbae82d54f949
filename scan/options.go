package scan

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// An Option changes a scan. Options come in any order, and the zero Option does
// nothing. One that a function does not take is [mat.ErrArgument], as is one with
// an argument that is given twice. [SkipNaN] does nothing for a type without NaN.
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
// result's element type. For the rows of a matrix, rank 1 serves too. For a
// series that arrives in pieces, see [Resume].
func From[T mat.Element](initial mat.Matrix[T]) Option {
	return Option(op.With(op.From, op.Argument{Value: initial, Kind: elem.KindOf[T]()}))
}

// FromScalar is [From] with one value for every lane.
func FromScalar[S mat.Number](initial S) Option { return withNumber(op.From, elem.NumberOf(initial)) }

// KeepGaps makes the output NaN wherever the element is absent, as in pandas'
// cumsum. The running state is the same. It is for floats.
func KeepGaps() Option { return Option(op.Flag(op.KeepGaps)) }

// Center makes a window of n positions end (n-1)/2 after its element. It goes
// with neither [Exclusive], [Times] nor [Resume].
func Center() Option { return Option(op.Flag(op.Center)) }

// Population makes a variance divide by n, and not by n-1.
func Population() Option { return Option(op.Flag(op.Population)) }

// Recursive gives a new element the weight alpha, and then scales the weights
// to a sum of 1. It is pandas' adjust=False.
func Recursive() Option { return Option(op.Flag(op.Recursive)) }

// IgnoreGaps keeps an absent element from ageing the weights of earlier ones.
func IgnoreGaps() Option { return Option(op.Flag(op.IgnoreGaps)) }

// MinCount makes an output NaN unless n elements are present in its window, or
// in its segment so far.
// A negative n is [mat.ErrArgument].
func MinCount(n int) Option { return withNumber(op.MinCount, elem.NumberOf(n)) }

// Limit is the farthest that [FillForward] carries an element, and the longest
// gap that [Interpolate] fills. A negative n is [mat.ErrArgument].
func Limit(n int) Option { return withNumber(op.Limit, elem.NumberOf(n)) }

// Blank is the output where there is no value to give, in place of NaN, 0 or
// false. For a mask, any v but 0 is true.
func Blank[S mat.Number](v S) Option { return withNumber(op.Blank, elem.NumberOf(v)) }

// Times is a list with a time, in any unit, for each position on the axis. If it
// decreases within a segment, that is [mat.ErrArgument].
//
// It makes a window's length a duration: the window has the positions up to its
// own whose times are less than that away or, under [Exclusive], more than 0 and
// at most that. [MinCount] is then 1 unless it is given.
func Times(t mat.Matrix[int64]) Option {
	return Option(op.With(op.Times, op.Argument{Value: t}))
}

func withNumber(which op.Options, n elem.Number) Option {
	return Option(op.With(which, op.Argument{Value: n}))
}
