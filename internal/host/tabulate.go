package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/op"
)

// Linspace returns n evenly spaced numbers from start to stop.
func Linspace[D array.Dense[T], T any](pkg string, start, stop float64, n int) (*D, error) {
	c, line := layout.Check{Package: pkg, Op: "Linspace"}, op.Linspace(start, stop, n)
	d, out := array.Output[D](&c, nil, []int{n})
	if c.Err == nil && n > 0 {
		elementwise.Tabulate(out, func(numbers []float64, first int) {
			for i := range numbers {
				numbers[i] = (float64(float64(first+i)*line.Step) + line.Start) * line.Scale // the conversion keeps it from being fused
			}
		})
		elem.Float(line.Stop).Store(out.Kind, out.Data[out.Kind.Bytes(line.Last):])
	}
	return d, c.Err
}

// Eye returns the identity matrix of order n.
func Eye[D array.Dense[T], T any](pkg string, n int) (*D, error) {
	c := layout.Check{Package: pkg, Op: "Eye"}
	d, out := array.Output[D](&c, nil, []int{n, n})
	if c.Err == nil {
		diagonal := out.With(c.Diagonal(out.Layout), 0)
		elementwise.Fill(&diagonal, elem.Int(1))
	}
	return d, c.Err
}

// Apply returns f of each element of a, whose array type is A.
func Apply[A array.Dense[From], D array.Dense[T], From, T any](pkg, name string, dst *D, a any, f func(From) T) (*D, error) {
	c := layout.Check{Package: pkg, Op: name}
	x := array.Input[A](&c, "a", a)
	if f == nil {
		c.Fail(errs.ErrArgument, "f is nil")
	}
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err == nil {
		elementwise.Transform(out, x, f)
	}
	return dst, c.Err
}
