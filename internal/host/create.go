package host

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// New returns the row-major array that shares data.
func New[D array.Dense[T], T any](pkg, name string, data []T, shape []int) (*D, error) {
	c := layout.Check{Package: pkg, Op: name}
	c.Holds(shape, elem.KindOf[T](), len(data))
	if c.Err != nil {
		return nil, c.Err
	}
	return array.Make[D](slices.Clip(data), layout.RowMajor(shape)), nil
}

// Zeros returns a new array of zeros.
func Zeros[D array.Dense[T], T any](pkg, name string, shape []int) (*D, error) {
	c := layout.Check{Package: pkg, Op: name}
	d, _ := array.Output[D](&c, nil, shape)
	return d, c.Err
}

// Full returns a new array with v for every element.
func Full[D array.Dense[T], T any](pkg string, v elem.Number, shape []int) (*D, error) {
	c := layout.Check{Package: pkg, Op: "Full"}
	value := scalar(op.ScalarOf(&c, elem.KindOf[T](), v))
	return copyTo[D](&c, nil, &value, shape)
}

// FromRows returns a copy of rows, which all have one length.
func FromRows[D array.Dense[T], T any](pkg string, rows [][]T) (*D, error) {
	c, cols := layout.Check{Package: pkg, Op: "FromRows"}, 0
	for i, row := range rows {
		cols = len(rows[0])
		if len(row) != cols {
			c.Fail(errs.ErrShape, "row %d has %d elements, but row 0 has %d", i, len(row), cols)
		}
	}
	d, out := array.Output[D](&c, nil, []int{len(rows), cols})
	for i := 0; c.Err == nil && i < len(rows); i++ {
		copy(mem.Cast[T](out.Data)[i*cols:], rows[i])
	}
	return d, c.Err
}

// Arange returns the numbers from 0 to n-1.
func Arange[D array.Dense[T], T any](pkg string, n int) (*D, error) {
	c := layout.Check{Package: pkg, Op: "Arange"}
	d, out := array.Output[D](&c, nil, op.Arange(&c, elem.KindOf[T](), n))
	if c.Err == nil {
		elementwise.Iota(out)
	}
	return d, c.Err
}
