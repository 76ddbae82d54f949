package gpu

import (
	"strconv"

	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

// Conv1D returns the cross-correlation of a, of shape [batch, in, length] or
// [in, length], with a weight of shape [out, in/groups, kernel]. The bias is a
// list of out elements, or nil. It accumulates in T, the half types in float32.
// The padding is zeros, so an infinite weight makes NaN of it. Groups that do not
// divide the channels, or a kernel longer than the padded input, are [mat.ErrShape].
func Conv1D[T mat.Float](dst, a, weight, bias *Dense[T], conv nn.Conv) (*Dense[T], error) {
	c := begin(op.Conv1D.Name)
	x, w, b := c.operand("a", a), c.operand("weight", weight), c.optional("bias", bias)
	v := op.Conv1D.Check(&c.Check, x.Kind, x.Layout, w.Shape, &b.Layout, op.ConvOptions(conv))
	if c.Err != nil {
		return finish(c, dst)
	}
	dst, out := output(c, dst, v.Shape)
	x, w, b = c.detach(x.with(v.Input, 0), out), c.detach(c.contiguous(w), out), c.detach(b, out)
	if c.Err == nil && out.Len() > 0 {
		out.Layout, _ = out.As(v.Full)
		c.convolve(&v, out, x, w, b)
	}
	return finish(c, dst)
}

// convolve queues one launch; conv.cu describes its fields.
func (c *call) convolve(v *op.Geometry, out, a, weight, bias view) {
	channels, outputs, taps := v.Full[1], v.Full[2], weight.Shape[2]
	plan := planConvolution(v, taps)
	p := newParams()
	for _, signal := range []view{out, a} {
		p.words(signal.Address)
		p.ints(signal.Strides...)
	}
	p.words(weight.Address)
	p.list(bias)
	p.ints(a.Shape[0], a.Shape[2], weight.Shape[1], v.Stride, v.Dilation, v.PadLeft)
	for _, n := range []int{channels, channels / v.Groups, outputs, taps} {
		p.divisor(n)
	}
	p.ints(plan.tasks, plan.teamThreads, plan.span, plan.stretchTaps)
	p.divisor(ceilDiv(outputs, plan.span))
	blocks := ceilDiv(plan.tasks, convolutionThreads/plan.teamThreads)
	c.start(kernel{"conv", plan.name}.of(out.Kind), min(blocks, maxStridingBlocks), p)
}

// These mirror conv.cu.
const (
	convolutionThreads         = 128
	flatTileRows, flatTileCols = 16, 128
	slideOutputs, slideRoom    = 4, 15
)

// A convolutionPlan cuts a convolution into tasks, each for a team of threads.
type convolutionPlan struct {
	name               string // of its kernel
	tasks, teamThreads int
	span, stretchTaps  int
}

func planConvolution(v *op.Geometry, taps int) convolutionPlan {
	groupChannels, columns := v.Full[1]/v.Groups, v.Full[0]*v.Full[2]
	if groupChannels < flatTileRows/2 { // most of any tile would be empty
		return planSliding(v, taps)
	}
	tiled := func(rows, cols int) convolutionPlan {
		tiles := v.Groups * ceilDiv(groupChannels, rows) * ceilDiv(columns, cols)
		return convolutionPlan{name: "tile" + strconv.Itoa(rows), tasks: tiles, teamThreads: convolutionThreads, span: 1}
	}
	// A flat tile has half the outputs, and takes about three quarters of the instructions.
	square, flat := tiled(productTile, productTile), tiled(flatTileRows, flatTileCols)
	if flat.tasks-flat.tasks/4 < square.tasks {
		return flat
	}
	return square
}

// planSliding gives a channel the fewest threads that cover it, so that short
// channels share a block. A span's inputs take at most half of the team's room,
// and the rest is for taps.
func planSliding(v *op.Geometry, taps int) convolutionPlan {
	outputs := v.Full[2]
	read := (outputs-1)*v.Stride + (taps-1)*v.Dilation + 1
	team := min(powerOfTwoFor(max(ceilDiv(outputs, slideOutputs), ceilDiv(read, slideRoom/2))), convolutionThreads)
	room := team * slideRoom
	span := min(outputs, team*slideOutputs, room/2/v.Stride+1)
	return convolutionPlan{
		name: "slide", tasks: v.Full[0] * v.Full[1] * ceilDiv(outputs, span), teamThreads: team,
		span: span, stretchTaps: (room-1-(span-1)*v.Stride)/v.Dilation + 1,
	}
}
