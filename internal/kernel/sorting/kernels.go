// Package sorting sorts, selects and searches contiguous elements.
//
// Its main sort is a quicksort whose partition and whose smallest ranges are
// vector kernels. A stable order of positions is the same sort, of words that
// hold a key above a position. Many short lanes go through a network side by side.
package sorting

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
)

const (
	// widestVector is a multiple of the elements in any vector.
	widestVector = 16
	// largestNetwork is the most elements that a network reads and writes.
	largestNetwork = 256
	// smallestReach is the most that one touches, of the smallest size of any type.
	smallestReach = 64
)

// kernels are the two steps of the quicksort, and the loops of the other operations that gain from vectors.
type kernels[T elem.Native] struct {
	// distribute puts the elements of src that are below the pivot into dst from left
	// upward, and the others from right downward. It returns the new left, and leaves
	// junk between the two. Src and the gap are both whole vectors. It asks the cache
	// for the elements that lie ahead, by so many, of those it reads.
	distribute func(dst, src []T, left, right, ahead int, pivot T) int
	// networks has, at i, one for more than 2^(i-1) elements and at most 2^i.
	networks []network[T]
	// pack, which may be nil, is Ranker.packWidest for whole vectors. It returns how many elements it took.
	pack func(words []int64, src []T, first, mask, flip int64) int
	// unpack, which only float64 may have, is unpackDistinct for whole vectors, and leaves the last word.
	unpack func(words []int64, mask int64) int
	// leaders, which may be nil, are for an ascending order and a descending one.
	leaders [2]leaders[T]
	// lookUp, which may be nil, is the function of that name for whole vectors. It returns how many values it took.
	lookUp func(dst []int64, values []T, starts []int32, cut *cut) int
	// tallies, which may be nil, are one vector wide and two.
	tallies [2]tally[T]
	// vectorLen is the number of elements in a vector.
	vectorLen int
}

// leaderVectors is the width of the strips that leaders take.
const leaderVectors = 8

// leaders put into the whole strips of dst the element of each column that comes first in an order, or of only NaNs the
// last value that there is. Rows start stride apart, and src has at least one. If they resume, dst counts as a row too.
// They ask the cache for the elements that lie ahead, by so many, of those they read.
type leaders[T elem.Native] func(dst, src []T, stride, ahead int, resumes bool)

// A tally ends a Finder's search, where the positions in dst are short by no more than its width. The list is at least that long.
type tally[T elem.Native] func(dst []int64, values, list []T, isRight bool)

// A network sorts n elements of src, none of them NaN, into dst, which may be the
// same. It may read and write on to the next power of two, or to smallestReach.
type network[T elem.Native] func(dst, src []T, n int)

func kernelsFor[T elem.Native]() kernels[T] {
	if !isa.IsX86() {
		short := insertionSort[T]
		return kernels[T]{distribute: distribute[T], networks: []network[T]{short, short, short, short}, vectorLen: 1}
	}
	return *vectorsFor[T]()
}

// vectorsFor returns the kernels in assembly, which are all nil if the processor has none.
func vectorsFor[T elem.Native]() *kernels[T] {
	var table any
	switch elem.KindOf[T]() {
	case elem.Float64:
		table = &vectorFloat64
	case elem.Float32:
		table = &vectorFloat32
	case elem.Int32:
		table = &vectorInt32
	default:
		table = &vectorInt64
	}
	return &table.(*[isa.Levels]kernels[T])[isa.Active]
}

// distribute writes each element at both ends, so that it takes no branch.
func distribute[T elem.Native](dst, src []T, left, right, _ int, pivot T) int {
	last := right - left - 1
	for i, x := range src {
		dst[left], dst[left+last-i] = x, x
		left += int(kernel.BitOf(x < pivot))
	}
	return left
}

func insertionSort[T elem.Native](dst, src []T, n int) {
	for i, x := range src[:n] {
		for ; i > 0 && x < dst[i-1]; i-- {
			dst[i] = dst[i-1]
		}
		dst[i] = x
	}
}
