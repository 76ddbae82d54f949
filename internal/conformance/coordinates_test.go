package conformance

import (
	"slices"
	"sync"

	kit "github.com/cumulus/cumulus/internal/testkit"
)

// lengthOf sees rank 0 as one lane of one element.
func lengthOf(shape []int, axis int) int {
	if axis >= len(shape) {
		return 1
	}
	return shape[axis]
}

func withLength(shape []int, axis, n int) []int {
	shape = slices.Clone(shape)
	if axis < len(shape) {
		shape[axis] = n
	}
	return shape
}

// along returns the shape that lays n elements along one axis of the given rank.
func along(rank, axis, n int) []int { return withLength(slices.Repeat([]int{1}, rank), axis, n) }

// position returns where on axis element k of shape lies.
func position(shape []int, axis, k int) int { return k / kit.Len(shape[axis+1:]) % shape[axis] }

// inLane returns element i of the lane of p that meets element k of shape.
// Beside that axis, p broadcasts to shape.
func inLane[E any](p kit.Plain[E], shape []int, axis, k, i int) E {
	offset, stride := 0, 1
	for other, n := range slices.Backward(shape) {
		if other == axis {
			offset += i * stride
		} else if p.Shape[other] > 1 {
			offset += k % n * stride
		}
		k, stride = k/n, stride*p.Shape[other]
	}
	return p.Data[offset]
}

func elementsOf[E any](data []E) func(k int) E { return func(k int) E { return data[k] } }

// lazily puts off a loop that is safe only with good arguments.
func lazily[E any](loop func() kit.Plain[E]) func(k int) E {
	result := sync.OnceValue(loop)
	return func(k int) E { return result().Data[k] }
}

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
