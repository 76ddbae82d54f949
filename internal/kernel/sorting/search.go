package sorting

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
)

// A Finder places values in an ascending list. It takes a step of the binary search for
// many values in turn, so none waits for its load. For enough values it first cuts the
// list's range into equal cells, which spares most of the steps.
type Finder[T elem.Native] struct {
	// AtNaN is the position of a NaN.
	AtNaN int64

	list    []T // without the NaNs at its end
	isRight bool
	// The position of a value is from its cell's start to width further.
	starts        []int32
	width         int
	origin, scale float64
}

const (
	cellsPerElement = 4
	mostCells       = 1 << 16 // stay in the second cache
)

// Prepare makes f count the elements that are below a value or, if isRight, not above it.
func (f *Finder[T]) Prepare(list []T, isRight bool, values int) {
	numbers := sort.Search(len(list), func(i int) bool { return list[i] != list[i] })
	f.list, f.isRight, f.starts, f.width, f.AtNaN = list[:numbers], isRight, f.starts[:0], numbers, int64(numbers)
	if isRight {
		f.AtNaN = int64(len(list))
	}
	if cells := min(cellsPerElement*numbers, mostCells); numbers > 2 && numbers < math.MaxInt32 && values > 2*(cells+numbers) {
		f.cutIntoCells(cells)
	}
}

func (f *Finder[T]) cutIntoCells(cells int) {
	// The outermost elements are often infinite, or far away.
	f.origin = float64(f.list[1])
	f.scale = float64(cells-3) / (float64(f.list[len(f.list)-2]) - f.origin)
	if isUsable := f.scale > 0 && f.scale <= math.MaxFloat64; !isUsable {
		return
	}
	f.starts = slices.Grow(f.starts, cells)[:cells]
	clear(f.starts)
	for _, x := range f.list {
		f.starts[cell(float64(x), f.origin, f.scale, float64(cells-1))]++
	}
	f.width = int(slices.Max(f.starts))
	before, last := int32(0), int32(len(f.list)-f.width)
	for i, count := range f.starts {
		f.starts[i], before = min(before, last), before+count
	}
}

func placeOf(x, origin, scale float64) float64 { return float64((x-origin)*scale) + 1 }

// cell never decreases as x grows, however it rounds.
func cell(x, origin, scale, last float64) int {
	switch place := placeOf(x, origin, scale); {
	case place > last:
		return int(last)
	case place > 0:
		return int(place)
	}
	return 0
}

// Find sets dst to the positions of the values. The two are apart.
func (f *Finder[T]) Find(dst []int64, values []T) {
	const inFirstCache = 512
	for first := 0; first < len(values); first += inFirstCache {
		part := values[first:min(len(values), first+inFirstCache)]
		f.findPart(dst[first:][:len(part)], part)
	}
}

func (f *Finder[T]) findPart(dst []int64, values []T) {
	if len(f.starts) == 0 {
		clear(dst)
	} else {
		lookUp(dst, values, f.starts, f.origin, f.scale)
	}
	for candidates := f.width + 1; candidates > 1; candidates -= candidates / 2 {
		if half := candidates / 2; f.isRight {
			stepRight(dst, values, f.list[half-1:], int64(half))
		} else {
			stepLeft(dst, values, f.list[half-1:], int64(half))
		}
	}
	// So far a NaN, which is beyond no element, is at 0.
	for i := 0; isFloat[T]() && f.AtNaN != 0 && i < len(values); i++ {
		if values[i] != values[i] {
			dst[i] = f.AtNaN
		}
	}
}

func lookUp[T elem.Native](dst []int64, values []T, starts []int32, origin, scale float64) {
	dst = dst[:len(values)]
	last := float64(len(starts) - 1)
	for i, x := range values {
		// A 64-bit processor converts NaN, and what is out of range, to 0 or to an end of the range.
		if own := int(placeOf(float64(x), origin, scale)); bits.UintSize == 64 && uint(own) < uint(len(starts)) {
			dst[i] = int64(starts[own])
		} else {
			dst[i] = int64(starts[cell(float64(x), origin, scale, last)])
		}
	}
}

func stepLeft[T elem.Native](dst []int64, values, probes []T, step int64) {
	dst = dst[:len(values)]
	for i, x := range values {
		dst[i] += step & -int64(kernel.BitOf(probes[dst[i]] < x))
	}
}

func stepRight[T elem.Native](dst []int64, values, probes []T, step int64) {
	dst = dst[:len(values)]
	for i, x := range values {
		dst[i] += step & -int64(kernel.BitOf(probes[dst[i]] <= x))
	}
}

// countBelow is the same search for one value.
func countBelow[T cmp.Ordered](list []T, x T) (count int) {
	for candidates := len(list) + 1; candidates > 1; candidates -= candidates / 2 {
		half := candidates / 2
		count += half & -int(kernel.BitOf(list[count+half-1] < x))
	}
	return count
}
