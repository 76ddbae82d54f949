package norm

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
)

var (
	sums         = Pass{sums: true, plain: [...]func(*Tile){addMoments[float64], addMoments[float32]}, vectors: &vectorSums}
	moments      = Pass{sums: true, plain: [...]func(*Tile){addMoments[float64], addMoments[float32]}, vectors: &vectorMoments}
	standardized = Pass{Writes: true, plain: [...]func(*Tile){standardize[float64], standardize[float32]}, vectors: &vectorStandardized}
)

// RMSNorm returns the method that divides by the root of eps plus the mean square.
func RMSNorm(eps float64) Method {
	return func(l Lanes) *Pass {
		divideByRoots(l, eps, gatherMeanSquares)
		return &standardized
	}
}

// LayerNorm returns the method that subtracts the mean and divides by the root
// of eps plus the variance.
func LayerNorm(eps float64) Method {
	return func(l Lanes) *Pass {
		s := divideByRoots(l, eps, gatherVariances)
		apply(&arith.Mul, s.Shift, s.Shift, s.Scale)
		return &standardized
	}
}

// gatherMeanSquares leaves eps plus each mean square in Scale.
func gatherMeanSquares(l Lanes, eps float64) {
	s := l.Statistics()
	_, steps := l.Size()
	clear(s.Centre)
	l.Gather(&moments)
	share := 1 / float64(steps)
	for i, squares := range s.Second {
		s.Scale[i], s.Shift[i] = squares*share+eps, math.Copysign(0, -1)
	}
}

// gatherVariances leaves eps plus each variance in Scale, and the centre less the mean in Shift.
//
// The moments are taken about a centre. A lane's first element loses at most the
// digits of its length, which float64 has to spare for float32 elements. Float64
// elements need a first guess at the mean. That too is taken about the first
// element, and so is exact for a constant lane.
func gatherVariances(l Lanes, eps float64) {
	s := l.Statistics()
	k, steps := l.Size()
	share, n := 1/float64(steps), len(s.Total)
	centre, scale, shift, squares := s.Centre[:n], s.Scale[:n], s.Shift[:n], s.Second[:n]
	l.First(centre)
	if k == elem.Float64 {
		l.Gather(&sums)
		for i, total := range s.Total {
			centre[i] += total * share
		}
	}
	l.Gather(&moments)
	for i, total := range s.Total {
		offset := total * share // rounding may leave its square above the mean square
		scale[i], shift[i] = math.Abs(squares[i]*share-offset*offset)+eps, -offset
	}
}

// The squares of float64 can leave its range. A lane of such elements is
// gathered again, times a power of two, which changes no digit.
const (
	// From smallestSafe on, 2^37 squares that vanished would not show.
	smallestSafe = 0x1p-960
	// shrink lets 2^37 squares of the largest difference be added.
	shrink = 0x1p-540
	// grow makes the square of the smallest subnormal a safe one.
	grow = 0x1p600
	// largestGrown has a square that survives grow. About a larger centre, so small a variance is 0.
	largestGrown = 0x1p-300
)

func isSafe(square float64) bool { return square >= smallestSafe && square <= math.MaxFloat64 }

// divideByRoots sets Scale to one over the root of what gather leaves there.
func divideByRoots(l Lanes, eps float64, gather func(l Lanes, eps float64)) *Statistics {
	s := l.Statistics()
	gather(l, eps)
	if k, _ := l.Size(); k == elem.Float64 && !areSafe(s.Scale) {
		factors := l.Rescale()
		for i, square := range s.Scale {
			factors[i] = factorFor(square, s.Centre[i])
		}
		gather(l, 0)
		for i, factor := range factors {
			s.Scale[i] += eps * factor * factor
		}
	}
	apply(&arith.Sqrt, s.Scale, s.Scale, nil)
	apply(&arith.Recip, s.Scale, s.Scale, nil)
	return s
}

func areSafe(squares []float64) bool {
	for _, square := range squares {
		if !isSafe(square) {
			return false
		}
	}
	return true
}

func factorFor(square, centre float64) float64 {
	switch {
	case !(square <= math.MaxFloat64):
		return shrink
	case square < smallestSafe && math.Abs(centre) <= largestGrown:
		return grow
	}
	return 1
}
