package host

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
)

// Compare marks where a relation holds between a and b.
func Compare[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Comparison, dst *M, a, b any) (*M, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, y := array.Input[D](&c, "a", a), array.Input[D](&c, "b", b)
	shape := d.Check(&c, x.Kind, x.Shape, y.Shape)
	t, swapped := logic.Comparison(d.Relation)
	if swapped {
		return mapTo(&c, t.For(x.Kind), dst, shape, &y, &x)
	}
	return mapTo(&c, t.For(x.Kind), dst, shape, &x, &y)
}

// CompareScalar is Compare with a number for b.
func CompareScalar[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.ScalarComparison, dst *M, a any, s elem.Number) (*M, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	r, against := d.Check(&c, x.Kind, s)
	y := scalar(against)
	return mapTo(&c, logic.AgainstScalar[r].For(x.Kind), dst, x.Shape, &x, &y)
}

// Classify marks the elements of a that pass a test.
func Classify[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Elementwise, t kernel.Table, dst *M, a any) (*M, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Input[D](&c, "a", a)
	return mapTo(&c, t.For(x.Kind), dst, d.Check(&c, x.Kind, x.Shape), &x)
}

// MarkIf marks the elements of a for which keep returns true.
func MarkIf[D array.Dense[T], M array.Dense[uint64], T any](pkg, name string, dst *M, a any, keep func(T) bool) (*M, error) {
	c := layout.Check{Package: pkg, Op: name}
	x := array.Input[D](&c, "a", a)
	if keep == nil {
		c.Fail(errs.ErrArgument, "keep is nil")
	}
	dst, out := array.Output(&c, dst, x.Shape)
	if c.Err != nil {
		return nil, c.Err
	}
	k, words := 0, mem.Cast[uint64](out.Data)
	elementwise.Each(x, func(run []T) {
		for part := range slices.Chunk(run, 64) {
			var marks uint64
			for j, v := range part {
				marks |= kernel.BitOf(keep(v)) << (j & 63)
			}
			kernel.PutBits(words, k, len(part), marks)
			k += len(part)
		}
	})
	return dst, nil
}

// Invert applies a kernel to one mask.
func Invert[M array.Dense[uint64]](pkg string, d *op.Elementwise, t kernel.Table, dst, m *M) (*M, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Operand(&c, "m", m)
	return mapTo(&c, t.For(x.Kind), dst, d.Check(&c, x.Kind, x.Shape), &x)
}

// Combine applies a kernel to two masks, broadcast together.
func Combine[M array.Dense[uint64]](pkg string, d *op.Elementwise, t kernel.Table, dst, a, b *M) (*M, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, y := array.Operand(&c, "a", a), array.Operand(&c, "b", b)
	return mapTo(&c, t.For(x.Kind), dst, d.Check(&c, x.Kind, x.Shape, y.Shape), &x, &y)
}
