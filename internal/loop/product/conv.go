package product

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/internal/tile"
)

const (
	// convCols outputs of a channel repay packing the weights, and keep their
	// unrolled windows in the second-level cache. Sliding windows take less room.
	convCols, slidingCols = 512, 4096
	// longKernel is the number of taps that keeps a kernel call busy.
	longKernel = 16
	// smallGroup is the number of multiplications that take as long as setting a block up.
	smallGroup = 512
	// widestSlide is the dilation up to which a channel's windows mostly overlap.
	widestSlide = 64
)

// A convolution is, for each group, the product of the weights with a matrix
// that has a row for each channel and tap and a column for each output.
type convolution struct {
	op.Geometry
	product
	dst, a, weight, bias array.View
	channels, taps, outs int // of one group
	slides               bool
}

// A convBlock is some output channels of one group, at some places of some batches.
type convBlock struct{ group, out, outs, batch, batches, place, places int }

func (b convBlock) cols() int { return b.batches * b.places }

// Conv1D sets dst to the cross-correlation of a with weight, plus bias if that
// is not the zero View. The layouts of a and dst have a batch axis.
func Conv1D(geometry op.Geometry, dst, a, weight, bias array.View) {
	if dst.Len() == 0 {
		return
	}
	elementwise.Detach(&a, &dst)
	elementwise.Detach(&weight, &dst)
	elementwise.Detach(&bias, &dst)
	c := convolution{Geometry: geometry, dst: dst, a: a, bias: bias}
	c.outs, c.channels, c.taps = weight.Shape[0]/c.Groups, weight.Shape[1], weight.Shape[2]
	c.weight = elementwise.Reshaped(&weight, []int{weight.Shape[0], c.channels * c.taps})
	c.product = newProduct(dst.Kind, c.outs, dst.Shape[0]*dst.Shape[2], c.channels*c.taps)
	workers := c.workers(loop.Policy{}, dst.Len())
	if c.depth > 0 && a.Len() > 0 && (c.isTiny() || c.hasFewOutputs()) {
		c.small(workers)
	} else {
		c.large(workers)
	}
}

// isTiny reports whether a group is convolved in less time than a block is set up.
func (c *convolution) isTiny() bool {
	return c.dst.Len()/c.Groups <= smallGroup/c.depth && c.a.Len()/c.Groups <= smallGroup
}

// hasFewOutputs reports whether a group has too few to repay a copy of the
// input for each tap. Long windows make dot products, which are quicker still.
func (c *convolution) hasFewOutputs() bool {
	const few, fewDots, fewPlaces = 16, 256, 16
	outputs := c.dst.Len() / c.Groups
	makesDots := c.taps >= gemm.ShortestDot && c.Dilation == 1
	return outputs <= few || makesDots && (outputs <= min(fewDots, c.taps) || outputs/c.outs < fewPlaces)
}

// small convolves many groups at a time, where they lie.
func (c *convolution) small(workers int) {
	// So many groups stay in cache.
	together := min(32, layout.CeilDiv(tile.Direct, c.channels*c.a.Shape[2]+c.outs*c.depth))
	runs, outputs, length := layout.CeilDiv(c.Groups, together), c.dst.Shape[2], c.a.Shape[2]
	scratches.Run(loop.Apportion(c.dst.Shape[0]*runs, workers), nil, func(s *Scratch, _, lo, hi int) {
		out, in, weights := &s.dst, &s.b, &s.a
		out.Open(&c.dst, c.computed)
		in.Open(&c.a, c.computed)
		weights.Open(&c.weight, c.computed)
		g := gemm.Groups{Outs: c.outs, Ins: c.channels, Taps: c.taps, Outputs: outputs, Length: length, Stride: c.Stride, Dilation: c.Dilation, PadLeft: c.PadLeft}
		for run := lo; run < hi; run++ {
			batch, first := run/runs, run%runs*together
			g.Count = min(together, c.Groups-first)
			part := func(v *array.View, at, each, cols int) tile.Rect {
				m := v.Matrix(at).From(first*each, 0)
				return tile.RectOf(m.At-v.At, m.Row, m.Col, g.Count*each, cols)
			}
			to := part(&c.dst, batch*c.dst.Strides[0], c.outs, outputs)
			g.Src, g.Weight = in.Rows(part(&c.a, batch*c.a.Strides[0], c.channels, length)), weights.Rows(part(&c.weight, 0, c.outs, c.depth))
			g.Dst = to.Packed(out.Target(to))
			clear(g.Dst.Data)
			c.setBias(s, g.Dst, first*c.outs, to.Rows, outputs)
			gemm.Convolve[c.computed](g)
			out.Write(to, g.Dst.Data)
		}
	})
}

// setBias sets each row of sums to its channel's bias, if there is one.
func (c *convolution) setBias(s *Scratch, sums kernel.Plane, first, rows, cols int) {
	if c.bias.HasElements() {
		s.bias.Open(&c.bias, c.computed)
		biases := s.bias.Read(tile.RectOf(first*c.bias.Strides[0], 0, c.bias.Strides[0], 1, rows))
		move.Rect(c.computed, sums, kernel.Plane{Data: biases, Row: 1}, rows, cols)
	}
}

func (c *convolution) large(workers int) {
	batches, length := c.dst.Shape[0], c.dst.Shape[2]
	c.slides = c.Stride == 1 && c.Dilation <= widestSlide && length >= 2*c.Cols && (c.taps >= longKernel || c.channels == 1)

	width := convCols
	if c.slides && c.outs <= bandRows {
		width = slidingCols
	}
	places, together := min(length, layout.RoundUp(layout.CeilDiv(length, layout.CeilDiv(length, width)), c.Cols)), 1
	if !c.slides {
		together = max(1, width/length)
	}
	counts := [...]int{layout.CeilDiv(length, places), layout.CeilDiv(c.outs, blockRows), c.Groups, layout.CeilDiv(batches, together)}
	scratches.Run(loop.Apportion(layout.Len(counts[:]), workers), nil, func(s *Scratch, _, lo, hi int) {
		for block := lo; block < hi; block++ {
			var index [len(counts)]int
			for i, rest := 0, block; i < len(counts); i++ {
				index[i], rest = rest%counts[i], rest/counts[i]
			}
			b := convBlock{place: index[0] * places, out: index[1] * blockRows, group: index[2], batch: index[3] * together}
			b.places, b.outs, b.batches = min(places, length-b.place), min(blockRows, c.outs-b.out), min(together, batches-b.batch)
			c.block(s, b)
		}
	})
}

func (c *convolution) block(s *Scratch, b convBlock) {
	first, sums := b.group*c.outs+b.out, c.sums(s, b.outs, b.cols())
	clear(sums.Data)
	c.setBias(s, sums, first, b.outs, b.cols())
	weights := c.weight.Matrix(0).From(first, 0)
	for done, depth := 0, 0; done < c.depth; done += depth {
		var right panels
		depth = min(gemm.MaxDepth, c.depth-done)
		if c.slides {
			depth = min(depth, c.taps-done%c.taps)
			right = c.slide(s, b, done, depth)
		} else {
			right = c.unroll(s, b, done, depth)
		}
		c.multiply(s, sums, weights.From(0, done), right, b.outs, sums.Row, depth, true)
	}
	sums = c.narrowed(s, sums, b.outs)
	out := c.dst.Matrix(b.batch*c.dst.Strides[0]).Plane.From(first, b.place)
	// The longer of batches and channels goes into the rows of each copy.
	count, rows, outNext, sumsNext := b.batches, b.outs, c.dst.Strides[0], b.places
	if b.batches > b.outs {
		count, rows, out.Row, outNext, sums.Row, sumsNext = rows, count, outNext, out.Row, sumsNext, sums.Row
	}
	for range count {
		move.Rect(c.stored, out, sums, rows, b.places)
		out.At, sums.At = out.At+outNext, sums.At+sumsNext
	}
}

// slide returns rows that are taps of one channel, and so overlapping parts of one run.
func (c *convolution) slide(s *Scratch, b convBlock, row, depth int) panels {
	b.places = layout.RoundUp(b.places, c.Cols) + (depth-1)*c.Dilation
	run := s.panels.Take(c.stored.Bytes(b.places))
	c.copyTap(kernel.Plane{Data: run, Col: 1}, b.places, b, row, 1)
	return panels{tile.Recast(&s.widePanels, c.computed, c.stored, run, b.places), c.Dilation, 1}
}

// unroll returns a copy of some rows.
func (c *convolution) unroll(s *Scratch, b convBlock, row, depth int) panels {
	// An odd number of cache lines spreads a panel over all cache sets.
	line := mem.CacheLine / c.computed.Size()
	width := layout.RoundUp(layout.RoundUp(b.cols(), c.Cols), line) | line
	rows := s.panels.Take(c.stored.Bytes(depth * width))
	for i := range min(depth, c.taps) {
		c.copyTap(kernel.Plane{Data: rows, At: i * width, Row: c.taps * width, Col: 1}, width, b, row+i, layout.CeilDiv(depth-i, c.taps))
	}
	return panels{tile.Recast(&s.widePanels, c.computed, c.stored, rows, depth*width), width, 1}
}

// copyTap fills a row of dst for each of some channels, with what one tap sees from the block's places, then zeros.
// Taking the channels together lets an input that has them side by side be turned in vectors.
func (c *convolution) copyTap(dst kernel.Plane, width int, b convBlock, row, channels int) {
	start := b.place*c.Stride - c.PadLeft + row%c.taps*c.Dilation
	before := func(position int) int { return min(b.places, layout.CeilDiv(max(0, position-start), c.Stride)) }
	lo, hi := before(0), before(c.a.Shape[2])
	for channel := range channels {
		own := dst.Data[c.stored.Bytes(dst.At+channel*dst.Row):][:c.stored.Bytes(width)]
		if b.batches > 1 && hi-lo < b.places {
			clear(own)
		} else {
			clear(own[:c.stored.Bytes(lo)])
			clear(own[c.stored.Bytes(b.cols()-b.places+hi):])
		}
	}
	if lo >= hi {
		return
	}
	strides := c.a.Strides
	at := b.batch*strides[0] + (b.group*c.channels+row/c.taps)*strides[1] + (start+lo*c.Stride)*strides[2]
	step := min(c.Stride, c.a.Shape[2]) * strides[2]
	if b.batches == 1 && (step != 1 || c.a.Bands != nil) {
		c.a.CopyTo(dst.From(0, lo), at, strides[1], step, channels, hi-lo)
		return
	}
	for channel := range channels {
		to, from := dst.From(channel, lo), at+channel*strides[1]
		to.Row = b.places
		if b.batches == 1 {
			copy(to.Data[c.stored.Bytes(to.At):][:c.stored.Bytes(hi-lo)], c.a.Data[c.stored.Bytes(from):])
		} else {
			c.a.CopyTo(to, from, strides[0], step, b.batches, hi-lo)
		}
	}
}
