package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/random"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/op"
)

// mapTo ends an element-wise operation whose arguments have been checked.
func mapTo[D array.Dense[T], T any](c *layout.Check, k kernel.Map, dst *D, shape []int, inputs ...*array.View) (*D, error) {
	var out array.View
	dst = array.OutputTo(&out, c, dst, shape)
	if c.Err == nil {
		elementwise.Map(k, &out, inputs...)
	}
	return dst, c.Err
}

// Unary applies a kernel to each element of a.
func Unary[D array.Dense[T], T any](pkg string, d *op.Elementwise, t kernel.Table, dst *D, a any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	var x array.View
	array.InputTo[D](&x, &c, "a", a)
	return mapTo(&c, t.For(x.Kind), dst, d.Check(&c, x.Kind, x.Shape), &x)
}

// Binary applies a kernel to a and b, broadcast together.
func Binary[D array.Dense[T], T any](pkg string, d *op.Elementwise, t kernel.Table, dst *D, a, b any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	var x, y array.View
	array.InputTo[D](&x, &c, "a", a)
	array.InputTo[D](&y, &c, "b", b)
	return mapTo(&c, t.For(x.Kind), dst, d.Check(&c, x.Kind, x.Shape, y.Shape), &x, &y)
}

// WithScalar applies a kernel to each element of a and the number s.
func WithScalar[D array.Dense[T], T any](pkg string, d *op.WithScalar, t kernel.Table, dst *D, a any, s elem.Number) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	y := scalar(d.Check(&c, x.Kind, s))
	return mapTo(&c, t.For(x.Kind), dst, x.Shape, &x, &y)
}

// Raise is WithScalar for a power, which is a product if it is a square.
func Raise[D array.Dense[T], T any](pkg string, d *op.WithScalar, t kernel.Table, dst *D, a any, s elem.Number) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	exponent := d.Check(&c, x.Kind, s)
	if exponent.Squares() {
		return mapTo(&c, arith.Mul.For(x.Kind), dst, x.Shape, &x, &x)
	}
	y := scalar(exponent)
	return mapTo(&c, t.For(x.Kind), dst, x.Shape, &x, &y)
}

// Clamp limits each element of a to the interval from lo to hi.
func Clamp[D array.Dense[T], T any](pkg string, d *op.Clamping, dst *D, a any, lo, hi elem.Number) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	low, high := d.Check(&c, x.Kind, lo, hi)
	y, z := scalar(low), scalar(high)
	return mapTo(&c, arith.Clamp.For(x.Kind), dst, x.Shape, &x, &y, &z)
}

// Divide is Binary for a kernel whose second input must not be zero.
func Divide[D array.Dense[T], T any](pkg string, d *op.Division, t kernel.Table, dst *D, a, b any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, y := array.Input[D](&c, "a", a), array.Input[D](&c, "b", b)
	shape := d.Check(&c, x.Kind, x.Shape, y.Shape)
	array.CheckOutput(&c, "dst", dst, shape)
	if c.Err == nil && layout.Len(shape) > 0 {
		checkDivisors(&c, d, &y)
	}
	return mapTo(&c, t.For(x.Kind), dst, shape, &x, &y)
}

// checkDivisors looks for the place only if there is a zero, since a reduction
// reads memory faster than a search does.
func checkDivisors(c *layout.Check, d *op.Division, b *array.View) {
	found := array.New(b.Kind, c.Reduce(b.Shape, nil))
	sweep.Reduce(lanes.AnyZero.For(b.Kind, false), &found, b)
	if found.Load(0) != elem.Int(0) {
		zero := array.Scalar(b.Kind, elem.Int(0))
		n, _ := elementwise.Find(logic.AgainstScalar[elem.Equal].For(b.Kind), b, &zero)
		d.ZeroDivisor(c, n, b.Shape)
	}
}

// Dropout zeroes each element of a with probability p, and scales the rest.
func Dropout[D array.Dense[T], T any](pkg string, d *op.Dropping, dst *D, a any, p float64, seed uint64) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	threshold, scale := d.Check(&c, x.Kind, p)
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err == nil {
		elementwise.Dropout(out, x, random.NewPhilox(seed), threshold, scale)
	}
	return dst, c.Err
}
