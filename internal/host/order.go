package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/ordering"
	"github.com/cumulus/cumulus/internal/op"
)

// Sort runs a sorting whose result's type is R.
func Sort[D array.Dense[T], R array.Dense[E], T, E any](pkg string, d *op.Sorting, dst *R, a any, axis, constant int) (*R, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	axis = d.Check(&c, x.Kind, x.Shape, axis, constant)
	dst, out := array.Output(&c, dst, x.Shape)
	switch loops := ordering.For(x.Kind); {
	case c.Err != nil:
	case d == &op.Sort:
		loops.Sort(&out, &x, axis, constant != 0)
	case d == &op.ArgSort:
		loops.Best(nil, &out, &x, axis, constant != 0)
	default:
		loops.Rank(&out, &x, axis, op.Ties(constant))
	}
	return dst, c.Err
}

// Best returns the first k elements of each lane's order, and their positions.
func Best[D array.Dense[T], L array.Dense[int64], T any](pkg string, d *op.Best, dst *D, index *L, a any, axis, k int) (*D, *L, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	shape, axis := d.Check(&c, x.Kind, x.Shape, axis, k)
	array.CheckOutput(&c, "index", index, shape)
	dst, values := array.Output(&c, dst, shape)
	index, positions := array.Output(&c, index, shape)
	if c.Err == nil && values.Overlaps(&positions) {
		d.OutputsOverlap(&c)
	}
	if c.Err != nil {
		return nil, nil, c.Err
	}
	ordering.For(x.Kind).Best(&values, &positions, &x, axis, d.Descends)
	return dst, index, nil
}

// Quantiles replaces each lane by its quantiles.
func Quantiles[D array.Dense[T], T any](pkg string, d *op.Quantiling, dst *D, a any, axis int, fractions ...float64) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	shape, axis := d.Check(&c, x.Kind, x.Shape, axis, fractions)
	dst, out := array.Output(&c, dst, shape)
	if c.Err == nil {
		// The caller's fractions may be dst's own storage.
		ordering.For(x.Kind).Quantiles(&out, &x, axis, append([]float64(nil), fractions...), d.SkipsNaN)
	}
	return dst, c.Err
}

// Search places values in sorted lists.
func Search[D array.Dense[T], L array.Dense[int64], T any](pkg string, d *op.Searching, dst *L, sorted, values any, side int) (*L, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	lists, x := array.Input[D](&c, "sorted", sorted), array.Input[D](&c, "values", values)
	lists.Layout = d.Check(&c, x.Kind, lists.Layout, x.Shape, side)
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err == nil {
		ordering.For(x.Kind).Search(&out, &lists, &x, side != 0)
	}
	return dst, c.Err
}

// Unique returns the distinct elements of a, the position of each element among them, and their counts.
func Unique[D array.Dense[T], L array.Dense[int64], T any](pkg string, d *op.Info, a any) (*D, *L, *L, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	d.Check(&c, x.Kind)
	array.CheckRoom(&c, x.Shape, elem.Int64)
	if c.Err != nil {
		return nil, nil, nil, c.Err
	}
	inverse := array.New(elem.Int64, x.Shape)
	values, counts := ordering.For(x.Kind).Unique(&inverse, &x)
	return array.Wrap[D](values), array.Wrap[L](inverse), array.Wrap[L](counts), nil
}
