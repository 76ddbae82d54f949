package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/index"
	"github.com/cumulus/cumulus/internal/op"
)

// Gather is Take for indices of any shape.
func Gather[N array.Dense[I], D array.Dense[T], I, T any](pkg string, d *op.Gathering, dst *D, a any, axis int, indices any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, given := array.Input[D](&c, "a", a), array.Input[N](&c, "indices", indices)
	picks := d.Check(&c, x.Kind, x.Shape, given.Layout, axis)
	checkIndices(&c, &given, picks.Limit)
	dst, out := array.Output(&c, dst, picks.Shape)
	if c.Err == nil {
		given.Layout = picks.Indices
		out.Layout, x.Layout = d.Align(out.Layout, x.Layout, picks.Axis)
		index.Take(out, x, given, picks.Axis)
	}
	return dst, c.Err
}

// Scatter returns a with values in the places that the indices pick along axis.
func Scatter[N array.Dense[I], D array.Dense[T], I, T any](pkg string, d *op.Scattering, dst *D, a any, axis int, indices, values any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, given, y := array.Input[D](&c, "a", a), array.Input[N](&c, "indices", indices), array.Input[D](&c, "values", values)
	picks := d.Check(&c, x.Kind, x.Shape, given.Layout, y.Shape, axis)
	checkIndices(&c, &given, picks.Limit)
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err == nil {
		elementwise.Detach(&given, &out)
		elementwise.Detach(&y, &out)
		elementwise.Copy(&out, &x)
		index.Put(out, given, y, picks.Shape, picks.Axis)
	}
	return dst, c.Err
}
