// Package apply holds the forms that operations of several public packages
// share: check the arguments, find or make the result, and run a loop.
//
// Throughout, D is mat.Dense[T], and an input of type any is a mat.Matrix[T].
package apply

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/strided"
)

// Map ends an element-wise operation whose inputs have been read.
func Map[D strided.Dense[T], T any](c *layout.Check, k *kernel.Map, dst *D, inputs ...*strided.View) (*D, error) {
	var shapes [3][]int
	for i, in := range inputs {
		shapes[i] = in.Shape
	}
	dst, out := strided.Output(c, dst, c.Broadcast(shapes[:len(inputs)]...))
	if c.Err == nil {
		strided.Map(k, &out, inputs...)
	}
	return dst, c.Err
}

// Copy ends an operation whose result is src, broadcast to shape and cast to T.
func Copy[D strided.Dense[T], T any](c *layout.Check, dst *D, src *strided.View, shape []int) (*D, error) {
	dst, out := strided.Output(c, dst, shape)
	if c.Err == nil {
		strided.Copy(&out, src)
	}
	return dst, c.Err
}

// Unary applies a kernel to each element of a.
func Unary[D strided.Dense[T], T any](op string, t *kernel.Table, dst *D, a any) (*D, error) {
	c := layout.Check{Op: op}
	x := strided.Input[D](&c, "a", a)
	return Map(&c, t[x.Kind], dst, &x)
}

// Binary applies a kernel to a and b, broadcast together.
func Binary[D strided.Dense[T], T any](op string, t *kernel.Table, dst *D, a, b any) (*D, error) {
	c := layout.Check{Op: op}
	x, y := strided.Input[D](&c, "a", a), strided.Input[D](&c, "b", b)
	return Map(&c, t[x.Kind], dst, &x, &y)
}

// WithScalar applies a kernel to each element of a and the number s.
func WithScalar[D strided.Dense[T], T any](op string, t *kernel.Table, dst *D, a any, s elem.Number) (*D, error) {
	c := layout.Check{Op: op}
	x := strided.Input[D](&c, "a", a)
	y := Scalar(&c, x.Kind.Computed(), s)
	return Map(&c, t[x.Kind], dst, &x, &y)
}

// Clamp limits each element of a to the interval from lo to hi.
func Clamp[D strided.Dense[T], T any](op string, dst *D, a any, lo, hi elem.Number) (*D, error) {
	c := layout.Check{Op: op}
	x := strided.Input[D](&c, "a", a)
	c.Bounds(lo, hi)
	low, high := Scalar(&c, x.Kind, lo), Scalar(&c, x.Kind, hi)
	return Map(&c, arith.Clamp[x.Kind], dst, &x, &low, &high)
}

// Scalar returns a scalar argument as an array of kind k.
func Scalar(c *layout.Check, k elem.Kind, n elem.Number) strided.View {
	c.Fits(n, k)
	return strided.Scalar(k, n)
}

// Reduce folds a over the given axes, or all if there are none.
func Reduce[D strided.Dense[T], T any](op string, f *lanes.Family, skipNaN bool, dst *D, a any, axes []int) (*D, error) {
	c := layout.Check{Op: op}
	x := strided.Input[D](&c, "a", a)
	return Fold(&c, f.For(x.Kind, skipNaN), dst, &x, axes)
}

// Fold ends a reduction whose input has been read.
func Fold[D strided.Dense[T], T any](c *layout.Check, op *lanes.Op, dst *D, a *strided.View, axes []int) (*D, error) {
	shape := c.Reduce(a.Shape, axes)
	if op.Picks {
		c.NotEmpty(a.Shape, shape)
	}
	dst, out := strided.Output(c, dst, shape)
	if c.Err == nil {
		strided.Reduce(op, &out, a)
	}
	return dst, c.Err
}

// MatMul returns the matrix product of a and b.
func MatMul[D strided.Dense[T], T any](op string, dst *D, a, b any) (*D, error) {
	c := layout.Check{Op: op}
	x, y := strided.Input[D](&c, "a", a), strided.Input[D](&c, "b", b)
	p := c.MatMul(x.Layout, y.Layout)
	dst, out := strided.Output(&c, dst, p.Shape)
	if c.Err == nil {
		x.Layout, y.Layout = p.A, p.B
		strided.MatMul(out.Reshaped(p.Full), x, y)
	}
	return dst, c.Err
}
