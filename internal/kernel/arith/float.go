package arith

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel"
)

type float interface{ float64 | float32 }

// The correctly rounded operations on floats alone.
var (
	Sqrt  = kernel.NewTable(kernel.Unary(sqrt[float64]), kernel.Unary(sqrt[float32]))
	Recip = kernel.NewTable(kernel.Unary(recip[float64]), kernel.Unary(recip[float32]))
	Floor = kernel.NewTable(kernel.Unary(floor[float64]), kernel.Unary(floor[float32]))
	Ceil  = kernel.NewTable(kernel.Unary(ceil[float64]), kernel.Unary(ceil[float32]))
	Round = kernel.NewTable(kernel.Unary(round[float64]), kernel.Unary(round[float32]))
)

func sqrt[T float](dst, a []T) {
	for i, x := range a {
		dst[i] = T(math.Sqrt(float64(x)))
	}
}

func recip[T float](dst, a []T) {
	for i, x := range a {
		dst[i] = 1 / x
	}
}

func floor[T float](dst, a []T) {
	for i, x := range a {
		dst[i] = T(math.Floor(float64(x)))
	}
}

func ceil[T float](dst, a []T) {
	for i, x := range a {
		dst[i] = T(math.Ceil(float64(x)))
	}
}

func round[T float](dst, a []T) {
	for i, x := range a {
		dst[i] = T(math.RoundToEven(float64(x)))
	}
}
