package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/op"
)

// usualRank is the most axes of a result whose shape is kept on the stack.
const usualRank = 4

// Reduce reduces a, whose array type is A, over the given axes, or all if there are none.
func Reduce[A array.Dense[From], D array.Dense[T], From, T any](pkg string, d *op.Reduction, f *lanes.Family, dst *D, a any, axes []int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	var x, out array.View
	array.InputTo[A](&x, &c, "a", a)
	dst = array.OutputTo(&out, &c, dst, d.Check(&c, x.Kind, x.Shape, axes, make([]int, 0, usualRank)))
	if c.Err != nil {
		return nil, c.Err
	}
	if x.Len() == 0 {
		elementwise.Fill(&out, d.Empty.Number())
	} else {
		sweep.Reduce(f.For(x.Kind, d.SkipsNaN), &out, &x)
	}
	return dst, nil
}

// ReduceMask is Reduce for a mask, by one of the functions of package marks.
func ReduceMask[D array.Dense[T], M array.Dense[uint64], T any](pkg string, d *op.Reduction, reduce func(out, m array.View), dst *D, m *M, axes []int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x := array.Operand(&c, "m", m)
	dst, out := array.Output(&c, dst, d.Check(&c, x.Kind, x.Shape, axes, make([]int, 0, usualRank)))
	if c.Err == nil {
		reduce(out, x)
	}
	return dst, c.Err
}
