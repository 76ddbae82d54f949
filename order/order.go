// Package order sorts, ranks, selects and searches along any axis of an array.
// Package [mat] describes the calling convention.
//
// NaN comes last in both directions, and all NaNs are equal. So are -0 and +0,
// except that [Sort] puts -0 below. No input takes longer than n log n, and
// results never depend on the number of threads. A constant that is not in its
// type's list is [mat.ErrArgument].
package order

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// A Direction says which end of an order comes first.
type Direction int

// The directions.
const (
	Ascending Direction = iota
	Descending
)

// Ties says how [RankData] ranks equal elements. The examples are for [5 7 7 9].
type Ties int

// The rules for ties, which SciPy calls average, min, max, ordinal and dense.
const (
	Average     Ties = iota // [1 2.5 2.5 4]
	Lowest                  // [1 2 2 4]
	Highest                 // [1 3 3 4]
	Ordinal                 // [1 2 3 4], in the order of their positions
	Consecutive             // [1 2 2 3]
)

// A Side says whether [SearchSorted] places a value before or after its equals.
type Side int

// The sides.
const (
	Left Side = iota
	Right
)

// Sort returns a with each lane along axis in order.
func Sort[T mat.Element](dst *mat.Dense[T], a mat.Matrix[T], axis int, d Direction) (*mat.Dense[T], error) {
	return host.Sort[mat.Dense[T]]("order", &op.Sort, dst, a, axis, int(d))
}

// ArgSort returns the positions that put each lane in order, for [mat.TakeAlong].
// It is stable in both directions: equal elements keep the order of their positions.
func ArgSort[T mat.Element](dst *mat.Dense[int64], a mat.Matrix[T], axis int, d Direction) (*mat.Dense[int64], error) {
	return host.Sort[mat.Dense[T]]("order", &op.ArgSort, dst, a, axis, int(d))
}

// TopK returns the first k elements of each lane's descending order, and their positions,
// as [ArgSort] has them. So it gives a NaN only when the numbers run out. A k that is
// negative or longer than the lane is [mat.ErrIndex].
func TopK[T mat.Element](dst *mat.Dense[T], index *mat.Dense[int64], a mat.Matrix[T], axis, k int) (*mat.Dense[T], *mat.Dense[int64], error) {
	return host.Best("order", &op.TopK, dst, index, a, axis, k)
}

// BottomK is [TopK] for the ascending order.
func BottomK[T mat.Element](dst *mat.Dense[T], index *mat.Dense[int64], a mat.Matrix[T], axis, k int) (*mat.Dense[T], *mat.Dense[int64], error) {
	return host.Best("order", &op.BottomK, dst, index, a, axis, k)
}

// RankData returns each element's rank in its lane, from 1 for the least. A NaN gets NaN, and takes no rank.
func RankData[T mat.Element](dst *mat.Dense[float64], a mat.Matrix[T], axis int, ties Ties) (*mat.Dense[float64], error) {
	return host.Sort[mat.Dense[T]]("order", &op.RankData, dst, a, axis, int(ties))
}

// SearchSorted returns, for each of the values, where it would go in an ascending list.
// Sorted is one list, or else has a list for each row of values, and the same leading axes.
// Its order is trusted: whatever it holds, the results are from 0 to its length.
func SearchSorted[T mat.Element](dst *mat.Dense[int64], sorted, values mat.Matrix[T], side Side) (*mat.Dense[int64], error) {
	return host.Search[mat.Dense[T]]("order", &op.SearchSorted, dst, sorted, values, int(side))
}

// Unique returns the distinct elements of all of a in ascending order, each element's position
// among them in a's shape, and how often each occurs. Of -0 and +0 it keeps the one met first.
// The positions serve as keys for package group.
func Unique[T mat.Element](a mat.Matrix[T]) (values *mat.Dense[T], inverse, counts *mat.Dense[int64], err error) {
	return host.Unique[mat.Dense[T], mat.Dense[int64]]("order", &op.Unique, a)
}
