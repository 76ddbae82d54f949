package apply

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/strided"
)

// New returns the row-major array that shares data.
func New[D strided.Dense[T], T any](op string, data []T, shape []int) (*D, error) {
	c := layout.Check{Op: op}
	c.Holds(shape, elem.KindOf[T](), len(data))
	if c.Err != nil {
		return nil, c.Err
	}
	return strided.Make[D](slices.Clip(data), layout.RowMajor(shape)), nil
}

// Zeros returns a new array of zeros.
func Zeros[D strided.Dense[T], T any](op string, shape []int) (*D, error) {
	c := layout.Check{Op: op}
	d, _ := strided.Output[D](&c, nil, shape)
	return d, c.Err
}

// Full returns a new array with v for every element.
func Full[D strided.Dense[T], T any](op string, v elem.Number, shape []int) (*D, error) {
	c := layout.Check{Op: op}
	value := Scalar(&c, elem.KindOf[T](), v)
	return Copy[D](&c, nil, &value, shape)
}

// FromRows returns a copy of rows, which all have one length.
func FromRows[D strided.Dense[T], T any](op string, rows [][]T) (*D, error) {
	c, cols := layout.Check{Op: op}, 0
	for i, row := range rows {
		cols = len(rows[0])
		if len(row) != cols {
			return nil, errs.New(op, errs.ErrShape, "row %d has %d elements, but row 0 has %d", i, len(row), cols)
		}
	}
	d, out := strided.Output[D](&c, nil, []int{len(rows), cols})
	for i := 0; c.Err == nil && i < len(rows); i++ {
		copy(mem.Cast[T](out.Data)[i*cols:], rows[i])
	}
	return d, c.Err
}

// Arange returns the numbers from 0 to n-1.
func Arange[D strided.Dense[T], T any](op string, n int) (*D, error) {
	c := layout.Check{Op: op}
	d, out := strided.Output[D](&c, nil, c.Arange(n, elem.KindOf[T]()))
	if c.Err == nil {
		strided.Number(&out)
	}
	return d, c.Err
}
