package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/op"
)

// copyTo ends an operation whose result is src, broadcast to shape and cast to T.
func copyTo[D array.Dense[T], T any](c *layout.Check, dst *D, src *array.View, shape []int) (*D, error) {
	var out array.View
	dst = array.OutputTo(&out, c, dst, shape)
	if c.Err == nil {
		elementwise.Copy(&out, src)
	}
	return dst, c.Err
}

// Copy broadcasts a to dst.
func Copy[D array.Dense[T], T any](pkg string, d *op.Copying, dst *D, a any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	var target []int
	if dst != nil {
		target = array.ViewOf(dst).Shape
	}
	return copyTo(&c, dst, &x, d.Check(&c, x.Kind, x.Shape, target))
}

// Cast returns a, whose array type is A, with elements of type T.
func Cast[A array.Dense[From], D array.Dense[T], From, T any](pkg string, d *op.Info, dst *D, a any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[A](&c, "a", a)
	d.Check(&c, x.Kind)
	return copyTo(&c, dst, &x, x.Shape)
}

// CastExact is Cast, but refuses to change a value.
func CastExact[A array.Dense[From], D array.Dense[T], From, T any](pkg string, d *op.ExactCast, dst *D, a any) (*D, error) {
	c, to := layout.Check{Package: pkg, Op: d.Name}, elem.KindOf[T]()
	x := array.Input[A](&c, "a", a)
	d.Check(&c, x.Kind)
	array.CheckOutput(&c, "dst", dst, x.Shape)
	if c.Err == nil && !to.Includes(x.Kind) {
		if n, found := elementwise.Find(cast.Changes(to, x.Kind), &x); found {
			d.Inexact(&c, to, x.Load(n), n, x.Shape)
		}
	}
	return copyTo(&c, dst, &x, x.Shape)
}

// FromMask returns 1 where m is marked and 0 elsewhere.
func FromMask[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Elementwise, dst *D, m *M) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Operand(&c, "m", m)
	return copyTo(&c, dst, &x, d.Check(&c, x.Kind, x.Shape))
}
