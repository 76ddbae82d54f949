package strided

import (
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/gemm"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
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
	layout.Convolution
	product
	dst, a, weight, bias View
	channels, taps, outs int // of one group
	slides               bool
}

// A convBlock is some output channels of one group, at some places of some batches.
type convBlock struct{ group, out, outs, batch, batches, place, places int }

func (b convBlock) cols() int { return b.batches * b.places }

// Conv1D sets dst to the cross-correlation of a with weight, plus bias if that
// is not missing. The layouts of a and dst have a batch axis.
func Conv1D(geometry layout.Convolution, dst, a, weight, bias View) {
	if dst.Len() == 0 {
		return
	}
	a.Detach(&dst)
	weight.Detach(&dst)
	bias.Detach(&dst)
	c := convolution{Convolution: geometry, dst: dst, a: a, bias: bias}
	c.outs, c.channels, c.taps = weight.Shape[0]/c.Groups, weight.Shape[1], weight.Shape[2]
	c.weight = weight.Reshaped([]int{weight.Shape[0], c.channels * c.taps})
	c.product = newProduct(dst.Kind, c.outs, dst.Shape[0]*dst.Shape[2], c.channels*c.taps)
	workers := c.workers(dst.Len())
	if c.depth > 0 && a.Len() > 0 && dst.Len()/c.Groups <= smallGroup/c.depth && a.Len()/c.Groups <= smallGroup {
		c.small(workers)
	} else {
		c.large(workers)
	}
}

// small convolves many groups at a time, where they lie.
func (c *convolution) small(workers int) {
	const together = 32 // groups, which stay in cache
	runs, outputs, length := ceilDiv(c.Groups, together), c.dst.Shape[2], c.a.Shape[2]
	apportion(c.dst.Shape[0]*runs, workers).run(func(w *workspace, _, lo, hi int) {
		out, in, weights := &w.stages[1], &w.stages[2], &w.stages[3]
		out.open(&c.dst, c.computed)
		in.open(&c.a, c.computed)
		weights.open(&c.weight, c.computed)
		g := gemm.Groups{Outs: c.outs, Ins: c.channels, Taps: c.taps, Outputs: outputs, Length: length, Stride: c.Stride, Dilation: c.Dilation, PadLeft: c.PadLeft}
		for run := lo; run < hi; run++ {
			batch, first := run/runs, run%runs*together
			g.Count = min(together, c.Groups-first)
			part := func(v *View, at, each, cols int) window {
				m := matrixOf(v, at).From(first*each, 0)
				return rectangle(m.At, m.Row, m.Col, g.Count*each, cols)
			}
			to := part(&c.dst, batch*c.dst.Strides[0], c.outs, outputs)
			g.Src, g.Weight = in.rows(part(&c.a, batch*c.a.Strides[0], c.channels, length)), weights.rows(part(&c.weight, 0, c.outs, c.depth))
			g.Dst = packed(out.target(to), to)
			clear(g.Dst.Data)
			c.setBias(w, g.Dst, first*c.outs, to.rows, outputs)
			gemm.Convolve[c.computed](g)
			out.write(to, g.Dst.Data)
		}
	})
}

// setBias sets each row of sums to its channel's bias, if there is one.
func (c *convolution) setBias(w *workspace, sums kernel.Plane, first, rows, cols int) {
	if c.bias.Data != nil {
		w.stages[0].open(&c.bias, c.computed)
		biases := w.stages[0].read(rectangle(first*c.bias.Strides[0], 0, c.bias.Strides[0], 1, rows))
		move.Block(c.computed, sums, kernel.Plane{Data: biases, Row: 1}, rows, cols)
	}
}

func (c *convolution) large(workers int) {
	batches, length := c.dst.Shape[0], c.dst.Shape[2]
	c.slides = c.Stride == 1 && c.Dilation <= widestSlide && length >= 2*c.Cols && (c.taps >= longKernel || c.channels == 1)

	width := convCols
	if c.slides && c.outs <= bandRows {
		width = slidingCols
	}
	places, together := min(length, roundUp(ceilDiv(length, ceilDiv(length, width)), c.Cols)), 1
	if !c.slides {
		together = max(1, width/length)
	}
	counts := [...]int{ceilDiv(length, places), ceilDiv(c.outs, blockRows), c.Groups, ceilDiv(batches, together)}
	apportion(layout.Len(counts[:]), workers).run(func(w *workspace, _, lo, hi int) {
		for block := lo; block < hi; block++ {
			var index [len(counts)]int
			for i, rest := 0, block; i < len(counts); i++ {
				index[i], rest = rest%counts[i], rest/counts[i]
			}
			b := convBlock{place: index[0] * places, out: index[1] * blockRows, group: index[2], batch: index[3] * together}
			b.places, b.outs, b.batches = min(places, length-b.place), min(blockRows, c.outs-b.out), min(together, batches-b.batch)
			c.block(w, b)
		}
	})
}

func (c *convolution) block(w *workspace, b convBlock) {
	first, sums := b.group*c.outs+b.out, c.sums(w, b.outs, b.cols())
	clear(sums.Data)
	c.setBias(w, sums, first, b.outs, b.cols())
	weights := matrixOf(&c.weight, 0).From(first, 0)
	for done, depth := 0, 0; done < c.depth; done += depth {
		var right panels
		depth = min(gemm.MaxDepth, c.depth-done)
		if c.slides {
			depth = min(depth, c.taps-done%c.taps)
			right = c.slide(w, b, done, depth)
		} else {
			right = c.unroll(w, b, done, depth)
		}
		c.multiply(w, sums, weights.From(0, done), right, b.outs, sums.Row, depth, true)
	}
	sums = c.narrowed(w, sums, b.outs)
	out := matrixOf(&c.dst, b.batch*c.dst.Strides[0]).From(first, b.place)
	// The longer of batches and channels goes into the rows of each copy.
	count, rows, outNext, sumsNext := b.batches, b.outs, c.dst.Strides[0], b.places
	if b.batches > b.outs {
		count, rows, out.Row, outNext, sums.Row, sumsNext = rows, count, outNext, out.Row, sumsNext, sums.Row
	}
	for range count {
		move.Block(c.stored, out, sums, rows, b.places)
		out.At, sums.At = out.At+outNext, sums.At+sumsNext
	}
}

// slide returns rows that are taps of one channel, and so overlapping parts of one run.
func (c *convolution) slide(w *workspace, b convBlock, row, depth int) panels {
	b.places = roundUp(b.places, c.Cols) + (depth-1)*c.Dilation
	run := w.buffers[1].Take(c.stored.Bytes(b.places))
	c.copyRow(run, b, row)
	return panels{recast(&w.buffers[2], c.computed, c.stored, run, b.places), c.Dilation, 1}
}

// unroll returns a copy of some rows.
func (c *convolution) unroll(w *workspace, b convBlock, row, depth int) panels {
	// An odd number of cache lines spreads a panel over all cache sets.
	line := mem.CacheLine / c.computed.Size()
	width := roundUp(roundUp(b.cols(), c.Cols), line) | line
	rows := w.buffers[1].Take(c.stored.Bytes(depth * width))
	for i := range depth {
		c.copyRow(rows[c.stored.Bytes(i*width):][:c.stored.Bytes(width)], b, row+i)
	}
	return panels{recast(&w.buffers[2], c.computed, c.stored, rows, depth*width), width, 1}
}

// copyRow fills dst with what one channel and tap see from each of the block's places, then zeros.
func (c *convolution) copyRow(dst []byte, b convBlock, row int) {
	start := b.place*c.Stride - c.PadLeft + row%c.taps*c.Dilation
	before := func(position int) int { return min(b.places, ceilDiv(max(0, position-start), c.Stride)) }
	lo, hi := before(0), before(c.a.Shape[2])
	if b.batches > 1 && hi-lo < b.places {
		clear(dst)
	} else {
		clear(dst[:c.stored.Bytes(lo)])
		clear(dst[c.stored.Bytes(b.cols()-b.places+hi):])
	}
	if lo < hi {
		strides := c.a.Strides
		at := b.batch*strides[0] + (b.group*c.channels+row/c.taps)*strides[1] + (start+lo*c.Stride)*strides[2]
		src := kernel.Plane{Data: c.a.Data, At: at, Row: strides[0], Col: min(c.Stride, c.a.Shape[2]) * strides[2]}
		move.Block(c.stored, kernel.Plane{Data: dst, At: lo, Row: b.places, Col: 1}, src, b.batches, hi-lo)
	}
}
