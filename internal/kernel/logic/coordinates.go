package logic

import (
	"math"
	"math/bits"
)

const (
	// coordinateRun elements have indices that stay in cache while each axis is split off.
	coordinateRun = 1024
	// sharedQuotient is how many numbers to a quotient repay a branch and a division for it.
	sharedQuotient = 16
)

// Coordinates writes the index in shape of each set element from lo, a
// multiple of 64, to hi.
func Coordinates(dst []int64, marks []uint64, shape []int, lo, hi int) {
	rank := len(shape)
	for at := lo; at < hi; at += coordinateRun {
		out := dst[:putNumbers(dst, rank, marks[at>>6:(min(hi, at+coordinateRun)+63)>>6], at)]
		for axis := rank - 1; axis > 0 && len(out) > 0; axis-- {
			n, spread := int64(shape[axis]), out[len(out)-rank]-out[0]
			if spread*int64(sharedQuotient*rank) < n*int64(len(out)) {
				splitRuns(out, rank, axis, n)
			} else {
				splitEach(out, rank, axis, n)
			}
		}
		dst = dst[len(out):]
	}
}

// putNumbers starts each index with its set element's row-major number, and returns where they end.
func putNumbers(indices []int64, rank int, marks []uint64, at int) (k int) {
	for i, word := range marks {
		for ; word != 0; k, word = k+rank, word&(word-1) {
			// TrailingZeros64 is BSF unless GOAMD64 is raised, and that is slow on AMD.
			indices[k] = int64(at + 64*i + bits.OnesCount64((word-1)&^word))
		}
	}
	return k
}

// splitEach divides the first number of each index by n, and puts the remainder on axis.
func splitEach(indices []int64, rank, axis int, n int64) {
	inverse := math.MaxUint64 / uint64(n)
	for k := 0; k < len(indices); k += rank {
		estimate, _ := bits.Mul64(uint64(indices[k]), inverse) // at most 1 too low
		rest := indices[k] - int64(estimate)*n
		isLow := (n - 1 - rest) >> 63
		indices[k], indices[k+axis] = int64(estimate)-isLow, rest-n&isLow
	}
}

// splitRuns is splitEach for ascending numbers whose quotient seldom changes.
func splitRuns(indices []int64, rank, axis int, n int64) {
	for k := 0; k < len(indices); {
		quotient := indices[k] / n
		for start := quotient * n; k < len(indices) && indices[k]-start < n; k += rank {
			indices[k], indices[k+axis] = quotient, indices[k]-start
		}
	}
}
