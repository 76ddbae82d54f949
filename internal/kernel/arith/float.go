package arith

import (
	"math"

	"github.com/cumulus/cumulus/internal/kernel"
)

type float interface{ float64 | float32 }

// The correctly rounded operations on floats alone.
var (
	Sqrt  = kernel.Unary{Float64: sqrt[float64], Float32: sqrt[float32], Vectors: &vectorSqrt, Link: kernel.Sqrt}
	Recip = kernel.Unary{Float64: recip[float64], Float32: recip[float32], Vectors: &vectorRecip}
	Floor = kernel.Unary{Float64: floor[float64], Float32: floor[float32], Vectors: &vectorFloor}
	Ceil  = kernel.Unary{Float64: ceil[float64], Float32: ceil[float32], Vectors: &vectorCeil}
	Round = kernel.Unary{Float64: round[float64], Float32: round[float32], Vectors: &vectorRound}
	Trunc = kernel.Unary{Float64: trunc[float64], Float32: trunc[float32], Vectors: &vectorTrunc}
	Sign  = kernel.Unary{Float64: sign[float64], Float32: sign[float32], Vectors: &vectorSign}
)

func floatAbs[T float](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = T(math.Abs(float64(x)))
	}
}

func sqrt[T float](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = T(math.Sqrt(float64(x)))
	}
}

func recip[T float](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = 1 / x
	}
}

func floor[T float](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = T(math.Floor(float64(x)))
	}
}

func ceil[T float](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = T(math.Ceil(float64(x)))
	}
}

func round[T float](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = T(math.RoundToEven(float64(x)))
	}
}

func trunc[T float](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = T(math.Trunc(float64(x)))
	}
}

func sign[T float](dst, a []T) {
	for i, x := range a[:len(dst)] {
		if math.Abs(float64(x)) > 0 {
			x = T(math.Copysign(1, float64(x)))
		}
		dst[i] = x
	}
}
