package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/product"
	"github.com/cumulus/cumulus/internal/op"
)

// MatMul returns the matrix product of a and b.
func MatMul[D array.Dense[T], T any](pkg string, d *op.Multiplication, dst *D, a, b any) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, y := array.Input[D](&c, "a", a), array.Input[D](&c, "b", b)
	p := d.Check(&c, x.Kind, x.Layout, y.Layout)
	dst, out := array.Output(&c, dst, p.Shape)
	if c.Err == nil {
		x.Layout, y.Layout = p.A, p.B
		product.MatMul(elementwise.Reshaped(&out, p.Full), x, y)
	}
	return dst, c.Err
}

// Conv1D returns the cross-correlation of a with weight. The bias may be nil.
func Conv1D[D array.Dense[T], T any](pkg string, d *op.Convolution, dst *D, a, weight, bias any, o op.ConvOptions) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	x, w, b := array.Input[D](&c, "a", a), array.Input[D](&c, "weight", weight), array.Optional[D](&c, "bias", bias)
	g := d.Check(&c, x.Kind, x.Layout, w.Shape, &b.Layout, o)
	dst, out := array.Output(&c, dst, g.Shape)
	if c.Err == nil {
		x.Layout = g.Input
		product.Conv1D(g, elementwise.Reshaped(&out, g.Full), x, w, b)
	}
	return dst, c.Err
}
