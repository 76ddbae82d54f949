package sorting

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
)

// A Finder places values in an ascending list. It takes a step of the binary search for
// many values in turn, so none waits for its load. For enough values it first cuts the
// list's range into equal cells, which spares most of the steps. A vector of the list takes the last ones at once.
type Finder[T elem.Native] struct {
	list    []T // without the NaNs at its end
	isRight bool
	atNaN   int64
	kernels *kernels[T]
	// The position of a value is from its cell's start to width further.
	starts []int32
	width  int
	cut    cut
}

// A cut divides a range into cells. The assembly reads it.
type cut struct{ origin, scale, last float64 }

const (
	cellsPerElement = 4
	mostCells       = 1 << 16 // stay in the second cache
)

// Prepare makes f count the elements that are below a value or, if isRight, not above it.
func (f *Finder[T]) Prepare(list []T, isRight bool, values int) {
	numbers := sort.Search(len(list), func(i int) bool { return list[i] != list[i] })
	f.list, f.isRight, f.starts, f.width, f.atNaN = list[:numbers], isRight, f.starts[:0], numbers, int64(numbers)
	f.kernels = vectorsFor[T]()
	if isRight {
		f.atNaN = int64(len(list))
	}
	if cells := min(cellsPerElement*numbers, mostCells); numbers > 2 && numbers < math.MaxInt32 && values > 2*(cells+numbers) {
		f.cutIntoCells(cells)
	}
}

func (f *Finder[T]) cutIntoCells(cells int) {
	// The outermost elements are often infinite, or far away.
	origin := float64(f.list[1])
	f.cut = cut{origin, float64(cells-3) / (float64(f.list[len(f.list)-2]) - origin), float64(cells - 1)}
	if isUsable := f.cut.scale > 0 && f.cut.scale <= math.MaxFloat64; !isUsable {
		return
	}
	f.starts = slices.Grow(f.starts, cells)[:cells]
	clear(f.starts)
	for _, x := range f.list {
		f.starts[f.cut.cell(float64(x))]++
	}
	f.width = int(slices.Max(f.starts))
	before, last := int32(0), int32(len(f.list)-f.width)
	for i, count := range f.starts {
		f.starts[i], before = min(before, last), before+count
	}
}

// cell never decreases as x grows, however it rounds. NaN is in the last.
func (c cut) cell(x float64) int {
	switch place := float64((x-c.origin)*c.scale) + 1; {
	case place <= 0:
		return 0
	case place < c.last:
		return int(place)
	}
	return int(c.last)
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
	f.start(dst, values)
	vectors, vectorLen := 0, f.kernels.vectorLen
	if vectorLen > 0 {
		vectors = min(len(f.kernels.tallies), len(f.list)/vectorLen, layout.CeilDiv(f.width, vectorLen))
	}
	for candidates := f.width + 1; candidates > 1+vectors*vectorLen; candidates -= candidates / 2 {
		if half := candidates / 2; f.isRight {
			stepRight(dst, values, f.list[half-1:], int64(half))
		} else {
			stepLeft(dst, values, f.list[half-1:], int64(half))
		}
	}
	if vectors > 0 {
		f.kernels.tallies[vectors-1](dst, values, f.list, f.isRight)
	}
	// So far a NaN, which is beyond every element, is after the numbers.
	for i := 0; f.atNaN != int64(len(f.list)) && i < len(values); i++ {
		if values[i] != values[i] {
			dst[i] = f.atNaN
		}
	}
}

// start sets dst to the least position that each value can have.
func (f *Finder[T]) start(dst []int64, values []T) {
	if len(f.starts) == 0 {
		clear(dst)
		return
	}
	done := 0
	if f.kernels.lookUp != nil {
		done = f.kernels.lookUp(dst, values, f.starts, &f.cut)
	}
	lookUp(dst[done:], values[done:], f.starts, f.cut)
}

func lookUp[T elem.Native](dst []int64, values []T, starts []int32, c cut) {
	dst = dst[:len(values)]
	for i, x := range values {
		dst[i] = int64(starts[c.cell(float64(x))])
	}
}

func stepLeft[T elem.Native](dst []int64, values, probes []T, step int64) {
	dst = dst[:len(values)]
	for i, x := range values {
		dst[i] += step & (int64(kernel.BitOf(x <= probes[dst[i]])) - 1)
	}
}

func stepRight[T elem.Native](dst []int64, values, probes []T, step int64) {
	dst = dst[:len(values)]
	for i, x := range values {
		dst[i] += step & (int64(kernel.BitOf(x < probes[dst[i]])) - 1)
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
