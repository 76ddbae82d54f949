package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/index"
	"github.com/cumulus/cumulus/internal/loop/marks"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// Fill returns a with v where m is marked.
func Fill[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Filling, dst *D, a any, m *M, v elem.Number) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, where := array.Input[D](&c, "a", a), array.Operand(&c, "m", m)
	value := scalar(d.Check(&c, x.Kind, x.Shape, where.Shape, v))
	return mapTo(&c, logic.Where(x.Kind), dst, x.Shape, &where, &value, &x)
}

// Where returns a where m is marked and b elsewhere.
func Where[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Elementwise, dst *D, m *M, a, b any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	where, x, y := array.Operand(&c, "m", m), array.Input[D](&c, "a", a), array.Input[D](&c, "b", b)
	return mapTo(&c, logic.Where(x.Kind), dst, d.Check(&c, x.Kind, where.Shape, x.Shape, y.Shape), &where, &x, &y)
}

// Select returns the marked elements of a, with rank 1.
func Select[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Selection, a any, m *M) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, where := array.Input[D](&c, "a", a), array.Operand(&c, "m", m)
	d.Check(&c, x.Kind, x.Shape, where.Shape)
	if c.Err != nil {
		return nil, c.Err
	}
	return wrap[D](&c, index.Select(&c, x, where))
}

// Compress returns the slabs of a that m marks along axis.
func Compress[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Compression, a any, m *M, axis int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, where := array.Input[D](&c, "a", a), array.Operand(&c, "m", m)
	where.Layout, axis = d.Check(&c, x.Kind, x.Shape, where.Layout, axis)
	if c.Err != nil {
		return nil, c.Err
	}
	shape := layout.WithLength(x.Shape, axis, marks.CountAll(mem.Cast[uint64](where.Data)))
	array.CheckRoom(&c, shape, x.Kind)
	if c.Err != nil {
		return nil, c.Err
	}
	kept := index.Select(&c, x, where)
	kept.Layout = layout.RowMajor(shape)
	return wrap[D](&c, kept)
}

// Nonzero returns the indices of the marked elements of m.
func Nonzero[L array.Dense[int64], M array.Dense[uint64]](pkg string, d *op.Info, m *M) (*L, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	where := array.Operand(&c, "m", m)
	d.Check(&c, where.Kind)
	return wrap[L](&c, index.Nonzero(&c, where))
}
