package mat

import "github.com/cumulus/cumulus/internal/errs"

// Every error of the module's host packages wraps one of these; test with errors.Is.
var (
	// ErrShape means that lengths do not fit together. It is gonum's ErrShape.
	ErrShape = errs.ErrShape
	// ErrAxis means that an axis does not exist or is repeated.
	ErrAxis = errs.ErrAxis
	// ErrIndex means that a position or a slice bound is out of range. It is
	// gonum's ErrIndexOutOfRange.
	ErrIndex = errs.ErrIndex
	// ErrEmpty means that an element was to be picked from none.
	ErrEmpty = errs.ErrEmpty
	// ErrRange means that an element type cannot hold a value.
	ErrRange = errs.ErrRange
	// ErrDivideByZero means that an integer divisor is zero.
	ErrDivideByZero = errs.ErrDivideByZero
	// ErrArgument means a nil input or another bad parameter.
	ErrArgument = errs.ErrArgument
	// ErrTooLarge means a shape of more than 32 axes or 2^40 bytes, or a result
	// that is larger than the machine's memory and swap.
	ErrTooLarge = errs.ErrTooLarge
)

// Must returns result, or panics with err if that is not nil.
func Must[R any](result R, err error) R {
	if err != nil {
		panic(err)
	}
	return result
}
