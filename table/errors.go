package table

import (
	"errors"
	"fmt"
	"io"

	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/mat"
)

// An Error says what is wrong with a table, and where.
type Error struct {
	// Line is the file's line, or the record's number in a table that [New] made.
	// Line and Column count from 1, and are 0 if the fault is not in just one.
	Line, Column int

	op, name, message string
	sentinel          error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("table.%s: %s", e.op, e.message)
	}
	place := fmt.Sprintf("line %d", e.Line)
	if e.Column > 0 {
		place += fmt.Sprintf(", column %d", e.Column)
	}
	if e.name != "" {
		place += fmt.Sprintf(" (%.60q)", e.name)
	}
	return fmt.Sprintf("table.%s: %s: %s", e.op, place, e.message)
}

// Unwrap returns the sentinel, which is [mat.ErrArgument] unless a function says otherwise.
func (e *Error) Unwrap() error { return e.sentinel }

// Faults of a file that a second sentinel describes too.
var (
	errGap      = errors.Join(mat.ErrArgument, mat.ErrRange) // where the result's type has no place for one
	errShort    = errors.Join(mat.ErrArgument, io.ErrUnexpectedEOF)
	errTooLarge = errors.Join(mat.ErrArgument, mat.ErrTooLarge)
)

func lineError(line int, sentinel error, format string, args ...any) *Error {
	return &Error{Line: line, sentinel: sentinel, message: fmt.Sprintf(format, args...)}
}

// cellError is about one row of c.
func (c *Column) cellError(row int, sentinel error, format string, args ...any) *Error {
	e := lineError(c.line(row), sentinel, format, args...)
	e.Column, e.name = c.number, c.name
	return e
}

// named gives an error the name of the function that the user called.
func named(op string, err error) error {
	if e, isOurs := err.(*Error); isOurs && e.op == "" { //nolint:errorlint // a reader's own error may wrap one
		e.op = op
		return e
	}
	if err != nil {
		return errs.New("table."+op, err, "%v", err)
	}
	return nil
}

// problem returns an error that has no place, for named to complete.
func problem(sentinel error, format string, args ...any) error {
	return lineError(0, sentinel, format, args...)
}
