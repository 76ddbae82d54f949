package op

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// Conv1D is the cross-correlation along the last axis.
var Conv1D = Convolution{Info{"Conv1D", elem.Floats}}

// A Convolution slides a weight over channels.
type Convolution struct{ Info }

// ConvOptions has the fields of nn.Conv, which converts to it.
type ConvOptions struct {
	Stride, Dilation, Groups int
	PadLeft, PadRight        int
	Same                     bool
}

// A Geometry is that of one call. Output j of a channel reads the
// input at j*Stride - PadLeft + t*Dilation for each tap t, and 0 outside it.
type Geometry struct {
	Input                    layout.Layout // batch, channels, length
	Full                     []int         // batch, output channels, outputs
	Shape                    []int         // Full, without the batch if the input had none
	Stride, Dilation, Groups int
	PadLeft                  int
}

// Check returns the geometry of a convolution of a with a weight of the given
// shape. It makes a list of the bias, which is the zero Layout if it was left out.
func (d *Convolution) Check(c *layout.Check, k elem.Kind, a layout.Layout, weight []int, bias *layout.Layout, o ConvOptions) Geometry {
	d.Info.Check(c, k)
	rank := len(a.Shape)
	switch {
	case min(o.Stride, o.Dilation, o.Groups, o.PadLeft, o.PadRight) < 0:
		c.Fail(errs.ErrArgument, "%+v has a negative field", o)
	case o.Same && max(o.PadLeft, o.PadRight) > 0:
		c.Fail(errs.ErrArgument, "Same cannot be combined with the padding %d and %d", o.PadLeft, o.PadRight)
	case rank != 2 && rank != 3:
		c.Fail(errs.ErrShape, "the input has shape %v, not [batch, in, length] or [in, length]", a.Shape)
	case len(weight) != 3 || weight[2] == 0:
		c.Fail(errs.ErrShape, "the weight has shape %v, not [out, in/groups, kernel] with a kernel of 1 or more", weight)
	}
	if c.Err != nil {
		return Geometry{}
	}
	v := Geometry{Input: a, Stride: max(o.Stride, 1), Dilation: max(o.Dilation, 1), Groups: max(o.Groups, 1)}
	if rank == 2 {
		v.Input = c.Unsqueeze(a, 0)
	}
	switch in, out := v.Input.Shape[1], weight[0]; {
	case in%v.Groups != 0 || out%v.Groups != 0:
		c.Fail(errs.ErrShape, "%d groups do not divide %d input and %d output channels", v.Groups, in, out)
	case in/v.Groups != weight[1]:
		c.Fail(errs.ErrShape, "the weight has shape %v, but each of %d groups has %d input channels", weight, v.Groups, in/v.Groups)
	}
	v.Full = []int{v.Input.Shape[0], weight[0], pad(c, &v, weight[2], o)}
	v.Shape = v.Full[3-rank:]
	optionalList(c, "bias", bias, weight[0])
	return v
}

// pad sets v's padding and returns the number of outputs.
func pad(c *layout.Check, v *Geometry, taps int, o ConvOptions) int {
	const limit = math.MaxInt / 4 // so that no sum of positions overflows
	length := v.Input.Shape[2]
	if taps-1 > limit/v.Dilation || max(o.PadLeft, o.PadRight, length) > limit {
		c.Fail(errs.ErrTooLarge, "positions overflow for length %d, a kernel of %d and %+v", length, taps, o)
		return 0
	}
	reach, padded := (taps-1)*v.Dilation+1, o.PadLeft+length+o.PadRight
	v.PadLeft = o.PadLeft
	if o.Same {
		if length == 0 {
			return 0
		}
		padded = max((length-1)/v.Stride*v.Stride+reach, length)
		v.PadLeft = (padded - length) / 2
	}
	if reach > padded {
		c.Fail(errs.ErrShape, "the kernel spans %d elements, but the padded input has %d", reach, padded)
		return 0
	}
	// With one output or one tap, a huge step is never taken; bounding it keeps products in range.
	v.Stride, v.Dilation = min(v.Stride, padded), min(v.Dilation, reach)
	return (padded-reach)/v.Stride + 1
}
