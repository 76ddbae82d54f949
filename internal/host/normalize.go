package host

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel/norm"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/normalize"
	"github.com/cumulus/cumulus/internal/op"
)

// Softmax normalises a along axis.
func Softmax[D array.Dense[T], T any](pkg string, d *op.Softmaxing, method norm.Method, dst *D, a any, axis int) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	var o normalize.Operands
	array.InputTo[D](&o.Src, &c, "a", a)
	return normalizeTo(&c, method, d.Check(&c, o.Src.Kind, o.Src.Shape, axis), dst, &o)
}

// Norm normalises a along its last axis. The weight and the bias may be nil.
func Norm[D array.Dense[T], T any](pkg string, d *op.Norm, method norm.Method, dst *D, a, weight, bias any, eps float64) (*D, error) {
	c := layout.Check{Package: pkg, Op: d.Name}
	o := normalize.Operands{Src: array.Input[D](&c, "a", a), Weight: array.Optional[D](&c, "weight", weight), Bias: array.Optional[D](&c, "bias", bias)}
	return normalizeTo(&c, method, d.Check(&c, o.Src.Kind, o.Src.Shape, eps, &o.Weight.Layout, &o.Bias.Layout), dst, &o)
}

func normalizeTo[D array.Dense[T], T any](c *layout.Check, method norm.Method, axis int, dst *D, o *normalize.Operands) (*D, error) {
	dst = array.OutputTo(&o.Dst, c, dst, o.Src.Shape)
	if c.Err == nil {
		normalize.Apply(method, axis, o)
	}
	return dst, c.Err
}
