package gemm

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/mem"
)

// Groups are the convolutions of some groups of channels. Each plane has a row
// for each channel, and its columns are neighbours.
type Groups struct {
	Dst, Src, Weight          kernel.Plane
	Count, Outs, Ins, Taps    int
	Outputs, Length           int
	Stride, Dilation, PadLeft int
}

// Convolve adds each group's convolution to Dst. It is for groups that are
// convolved in less time than they are packed.
var Convolve = [elem.Float32 + 1]func(Groups){elem.Float64: convolve[float64], elem.Float32: convolve[float32]}

func convolve[T float64 | float32](g Groups) {
	dst, src, weights := mem.Cast[T](g.Dst.Data), mem.Cast[T](g.Src.Data), mem.Cast[T](g.Weight.Data)
	for group := range g.Count {
		for out := group * g.Outs; out < (group+1)*g.Outs; out++ {
			for in := range g.Ins {
				slide(dst[out*g.Dst.Row:][:g.Outputs], src[(group*g.Ins+in)*g.Src.Row:][:g.Length],
					weights[out*g.Weight.Row+in*g.Taps:][:g.Taps], -g.PadLeft, g.Stride, g.Dilation)
			}
		}
	}
}

func slide[T float64 | float32](sums, signal, taps []T, start, stride, dilation int) {
	for j := range sums {
		at := start + j*stride
		if dilation != 1 || len(taps) < ShortestDot {
			sums[j] += tapByTap(signal, taps, at, dilation)
			continue
		}
		// The taps from lo to hi meet the signal, and the others the padding.
		lo, hi := min(max(-at, 0), len(taps)), min(max(len(signal)-at, 0), len(taps))
		if lo < hi {
			addDot(sums[j:], taps[lo:hi], signal[at+lo:at+hi])
		}
		sums[j] += tapByTap(nil, taps[:lo], 0, 1) + tapByTap(nil, taps[hi:], 0, 1)
	}
}

func tapByTap[T float64 | float32](signal, taps []T, at, dilation int) (sum T) {
	for _, weight := range taps {
		var x T // the padding is multiplied too, for the sake of an infinite weight
		if uint(at) < uint(len(signal)) {
			x = signal[at]
		}
		sum, at = sum+weight*x, at+dilation
	}
	return sum
}
