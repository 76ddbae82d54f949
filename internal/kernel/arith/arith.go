// Package arith holds the element-wise arithmetic kernels.
package arith

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
)

// The arithmetic that floats and integers share.
var (
	Add     = kernel.Binary{Float64: add[float64], Float32: add[float32], Int32: add[int32], Int64: add[int64], Vectors: &vectorAdd, Link: kernel.Add}
	Sub     = kernel.Binary{Float64: sub[float64], Float32: sub[float32], Int32: sub[int32], Int64: sub[int64], Vectors: &vectorSub, Link: kernel.Sub}
	Mul     = kernel.Binary{Float64: mul[float64], Float32: mul[float32], Int32: mul[int32], Int64: mul[int64], Vectors: &vectorMul, Link: kernel.Mul}
	Div     = kernel.Binary{Float64: div[float64], Float32: div[float32], Vectors: &vectorDiv, Link: kernel.Div}
	Maximum = kernel.Binary{Float64: maximum[float64], Float32: maximum[float32], Int32: maximum[int32], Int64: maximum[int64], Vectors: &vectorMaximum, Link: kernel.Maximum}
	Minimum = kernel.Binary{Float64: minimum[float64], Float32: minimum[float32], Int32: minimum[int32], Int64: minimum[int64], Vectors: &vectorMinimum, Link: kernel.Minimum}
	Neg     = kernel.Unary{Float64: neg[float64], Float32: neg[float32], Int32: neg[int32], Int64: neg[int64], Vectors: &vectorNeg, Link: kernel.Neg}
	Abs     = kernel.Unary{Float64: floatAbs[float64], Float32: floatAbs[float32], Int32: abs[int32], Int64: abs[int64], Vectors: &vectorAbs, Link: kernel.Abs}
	Clamp   = kernel.Ternary{Float64: clamp[float64], Float32: clamp[float32], Int32: clamp[int32], Int64: clamp[int64], Vectors: &vectorClamp}
)

func add[T elem.Native](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func sub[T elem.Native](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

func mul[T elem.Native](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func div[T float](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

func maximum[T elem.Native](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = max(a[i], b[i])
	}
}

func minimum[T elem.Native](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = min(a[i], b[i])
	}
}

func neg[T elem.Native](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = -x
	}
}

func abs[T integer](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = max(x, -x)
	}
}

func clamp[T elem.Native](dst, a, lo, hi []T) {
	a, lo, hi = a[:len(dst)], lo[:len(dst)], hi[:len(dst)]
	for i := range dst {
		dst[i] = min(max(a[i], lo[i]), hi[i])
	}
}

// RelativeChange is (a - b) / b, in float64 whatever the operands hold.
var RelativeChange = kernel.Binary{Float64: relativeChange, Vectors: &vectorRelativeChange}

func relativeChange(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = (a[i] - b[i]) / b[i]
	}
}
