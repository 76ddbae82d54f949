package arith

import "github.com/cumulus/cumulus/internal/kernel"

// The operations for which NaN stands for a missing element.
var (
	NaNMaximum = kernel.Binary{Float64: largerNumber[float64], Float32: largerNumber[float32], Vectors: &vectorNaNMaximum, Link: kernel.NaNMaximum}
	NaNMinimum = kernel.Binary{Float64: smallerNumber[float64], Float32: smallerNumber[float32], Vectors: &vectorNaNMinimum, Link: kernel.NaNMinimum}
	FillNaN    = kernel.Binary{Float64: fillNaN[float64], Float32: fillNaN[float32], Vectors: &vectorFillNaN, Link: kernel.FillNaN}
)

func numberOr[T float](x, otherwise T) T {
	if x != x {
		return otherwise
	}
	return x
}

func largerNumber[T float](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = max(numberOr(a[i], b[i]), numberOr(b[i], a[i]))
	}
}

func smallerNumber[T float](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = min(numberOr(a[i], b[i]), numberOr(b[i], a[i]))
	}
}

func fillNaN[T float](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = numberOr(a[i], b[i])
	}
}
