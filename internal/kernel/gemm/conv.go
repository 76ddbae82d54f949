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
			sums := dst[out*g.Dst.Row:][:g.Outputs]
			for in := range g.Ins {
				signal, taps := src[(group*g.Ins+in)*g.Src.Row:][:g.Length], weights[out*g.Weight.Row+in*g.Taps:][:g.Taps]
				if g.Dilation == 1 && g.Taps >= ShortestDot {
					slideByDots(sums, signal, taps, -g.PadLeft, g.Stride)
				} else {
					slide(sums, signal, taps, -g.PadLeft, g.Stride, g.Dilation)
				}
			}
		}
	}
}

// slide takes two outputs at a time, which share each weight.
func slide[T float64 | float32](sums, signal, taps []T, at, stride, dilation int) {
	for ; len(sums) >= 2; sums, at = sums[2:], at+2*stride {
		var first, second T
		i := at
		for _, weight := range taps {
			first, second, i = first+weight*padded(signal, i), second+weight*padded(signal, i+stride), i+dilation
		}
		sums[0], sums[1] = sums[0]+first, sums[1]+second
	}
	if len(sums) > 0 {
		sums[0] += tapByTap(signal, taps, at, dilation)
	}
}

func slideByDots[T float64 | float32](sums, signal, taps []T, start, stride int) {
	for j := range sums {
		// The taps from lo to hi meet the signal, and the others the padding.
		at := start + j*stride
		lo, hi := min(max(-at, 0), len(taps)), min(max(len(signal)-at, 0), len(taps))
		if lo < hi {
			addDot(sums[j:], taps[lo:hi], signal[at+lo:at+hi])
		}
		sums[j] += tapByTap(nil, taps[:lo], 0, 1) + tapByTap(nil, taps[hi:], 0, 1)
	}
}

func tapByTap[T float64 | float32](signal, taps []T, at, dilation int) (sum T) {
	for _, weight := range taps {
		sum, at = sum+weight*padded(signal, at), at+dilation
	}
	return sum
}

// padded returns 0 outside the signal. That is multiplied too, for the sake of an infinite weight.
func padded[T float64 | float32](signal []T, i int) T {
	if uint(i) < uint(len(signal)) {
		return signal[i]
	}
	return 0
}
