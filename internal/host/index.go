package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/index"
	"github.com/cumulus/cumulus/internal/op"
)

// Take picks elements of a along axis. The array type of the indices is N.
func Take[N array.Dense[I], D array.Dense[T], I, T any](pkg string, d *op.Take, dst *D, a any, axis int, indices any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, given := array.Input[D](&c, "a", a), array.Input[N](&c, "indices", indices)
	picks := d.Check(&c, x.Kind, x.Shape, given.Layout, axis)
	checkIndices(&c, &given, picks.Limit)
	dst, out := array.Output(&c, dst, picks.Shape)
	if c.Err == nil {
		given.Layout = picks.Indices
		index.Take(out, x, given, picks.Axis)
	}
	return dst, c.Err
}

// OneHot returns a lane for each index, which is 1 there and 0 elsewhere.
func OneHot[N array.Dense[I], D array.Dense[T], I, T any](pkg string, d *op.Encoding, dst *D, indices any, classes int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	given := array.Input[N](&c, "indices", indices)
	shape := d.Check(&c, elem.KindOf[T](), given.Shape, classes)
	checkIndices(&c, &given, classes)
	isZeros := dst == nil
	dst, out := array.Output(&c, dst, shape)
	if c.Err != nil {
		return nil, c.Err
	}
	if !isZeros {
		elementwise.Detach(&given, &out)
		elementwise.Fill(&out, elem.Int(0))
	}
	index.Mark(out, given, array.Scalar(out.Kind, elem.Int(1)).Data)
	return dst, nil
}

func checkIndices(c *layout.Check, indices *array.View, limit int) {
	if c.Err != nil {
		return
	}
	last := elem.Int(int64(limit) - 1)
	if !last.Fits(indices.Kind) {
		_, last = elem.Limits(indices.Kind)
	}
	bound := array.Scalar(indices.Kind, last)
	if n, found := elementwise.Find(logic.Outside.For(indices.Kind), indices, &bound); found {
		op.BadIndex(c, indices.Load(n), n, indices.Shape, limit)
	}
}
