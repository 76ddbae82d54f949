// Package arith holds the element-wise arithmetic kernels.
package arith

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
)

// The arithmetic that floats and integers share.
var (
	Add     = kernel.NewTable(kernel.Binary(add[float64]), kernel.Binary(add[float32]), kernel.Binary(add[int32]), kernel.Binary(add[int64]))
	Sub     = kernel.NewTable(kernel.Binary(sub[float64]), kernel.Binary(sub[float32]), kernel.Binary(sub[int32]), kernel.Binary(sub[int64]))
	Mul     = kernel.NewTable(kernel.Binary(mul[float64]), kernel.Binary(mul[float32]), kernel.Binary(mul[int32]), kernel.Binary(mul[int64]))
	Div     = kernel.NewTable(kernel.Binary(div[float64]), kernel.Binary(div[float32]))
	Maximum = kernel.NewTable(kernel.Binary(maximum[float64]), kernel.Binary(maximum[float32]), kernel.Binary(maximum[int32]), kernel.Binary(maximum[int64]))
	Minimum = kernel.NewTable(kernel.Binary(minimum[float64]), kernel.Binary(minimum[float32]), kernel.Binary(minimum[int32]), kernel.Binary(minimum[int64]))
	Neg     = kernel.NewTable(kernel.Unary(neg[float64]), kernel.Unary(neg[float32]), kernel.Unary(neg[int32]), kernel.Unary(neg[int64]))
	Abs     = kernel.NewTable(kernel.Unary(abs[float64]), kernel.Unary(abs[float32]), kernel.Unary(abs[int32]), kernel.Unary(abs[int64]))
	Clamp   = kernel.NewTable(kernel.Ternary(clamp[float64]), kernel.Ternary(clamp[float32]), kernel.Ternary(clamp[int32]), kernel.Ternary(clamp[int64]))
)

func add[T elem.Native](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func sub[T elem.Native](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] - b[i]
	}
}

func mul[T elem.Native](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func div[T float](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] / b[i]
	}
}

func maximum[T elem.Native](dst, a, b []T) {
	for i := range dst {
		dst[i] = max(a[i], b[i])
	}
}

func minimum[T elem.Native](dst, a, b []T) {
	for i := range dst {
		dst[i] = min(a[i], b[i])
	}
}

func neg[T elem.Native](dst, a []T) {
	for i := range dst {
		dst[i] = -a[i]
	}
}

func abs[T elem.Native](dst, a []T) {
	for i := range dst {
		dst[i] = max(a[i], -a[i])
	}
}

func clamp[T elem.Native](dst, a, lo, hi []T) {
	for i := range dst {
		dst[i] = min(max(a[i], lo[i]), hi[i])
	}
}
