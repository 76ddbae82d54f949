package op

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// The operations that scale each lane by its own statistics.
var (
	Softmax    = Softmaxing{Info{"Softmax", elem.Floats}}
	LogSoftmax = Softmaxing{Info{"LogSoftmax", elem.Floats}}
	RMSNorm    = Norm{Info{"RMSNorm", elem.Floats}}
	LayerNorm  = Norm{Info{"LayerNorm", elem.Floats}}
)

// Softmaxing works along any axis.
type Softmaxing struct{ Info }

// Check returns the axis, counted from the front.
func (d *Softmaxing) Check(c *layout.Check, k elem.Kind, shape []int, axis int) int {
	d.Info.Check(c, k)
	return c.LaneAxis(axis, len(shape))
}

// A Norm works along the last axis.
type Norm struct{ Info }

// Check returns that axis. It makes lists of the weight and the bias, either of
// which is the zero Layout if it was left out.
func (d *Norm) Check(c *layout.Check, k elem.Kind, shape []int, eps float64, weight, bias *layout.Layout) (axis int) {
	d.Info.Check(c, k)
	if !(eps >= 0) {
		c.Fail(errs.ErrArgument, "eps is %v, but must be 0 or more", eps)
	}
	axis = c.Axis(-1, len(shape))
	if c.Err == nil {
		optionalList(c, "weight", weight, shape[axis])
		optionalList(c, "bias", bias, shape[axis])
	}
	return axis
}

// optionalList gives l, which must have n elements, rank 1. The zero Layout stays as it is.
func optionalList(c *layout.Check, name string, l *layout.Layout, n int) {
	if l.Shape == nil {
		return
	}
	*l = c.List(name, *l)
	if l.Shape[0] != n {
		c.Fail(errs.ErrShape, "%s has %d elements, but needs %d", name, l.Shape[0], n)
	}
}
