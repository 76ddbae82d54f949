// Package errs defines the sentinel errors and the error that wraps them.
package errs

import (
	"errors"
	"fmt"

	gonum "gonum.org/v1/gonum/mat"
)

// The sentinels. Package mat documents them.
var (
	ErrShape        error = gonum.ErrShape
	ErrAxis               = errors.New("mat: bad axis")
	ErrIndex        error = gonum.ErrIndexOutOfRange
	ErrEmpty              = errors.New("mat: no elements")
	ErrRange              = errors.New("mat: value out of range")
	ErrDivideByZero       = errors.New("mat: division by zero")
	ErrArgument           = errors.New("mat: bad argument")
	ErrTooLarge           = errors.New("mat: array too large")
)

// New returns an error that reads "op: message" and wraps sentinel.
func New(op string, sentinel error, format string, args ...any) error {
	return &failure{op + ": " + fmt.Sprintf(format, args...), sentinel}
}

type failure struct {
	text     string
	sentinel error
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.sentinel }
