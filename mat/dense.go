package mat

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
)

// A Dense is a strided array of rank 0 to 32, which may have no elements. Its
// shape never changes. The zero Dense is an empty 0×0 array.
type Dense[T Element] array.Array[T]

func (d *Dense[T]) arrangement() *layout.Layout { return (*array.Array[T])(d).Layout() }
func (d *Dense[T]) storage() []T                { return (*array.Array[T])(d).Data() }

// Shape returns the length of each axis, in a new slice.
func (d *Dense[T]) Shape() []int { return slices.Clone(d.arrangement().Shape) }

// Rank returns the number of axes.
func (d *Dense[T]) Rank() int { return len(d.arrangement().Shape) }

// Len returns the number of elements.
func (d *Dense[T]) Len() int { return d.arrangement().Len() }

// DType returns the name of the element type: "float64", "float32", "float16",
// "bfloat16", "int32" or "int64".
func (d *Dense[T]) DType() string { return elem.KindOf[T]().String() }

// Dims returns the size of d as a matrix. Rank 0 is 1×1 and rank 1 is n×1;
// above rank 2, the leading axes together are the rows.
func (d *Dense[T]) Dims() (r, c int) { return d.arrangement().Dims() }

// At returns element (i, j) of the matrix that Dims describes. If there is no
// such element it panics with [ErrIndex], which gonum's Maybe recovers.
func (d *Dense[T]) At(i, j int) T { return (*array.Array[T])(d).At(i, j) }

// Set sets the element that At returns.
func (d *Dense[T]) Set(i, j int, v T) { d.storage()[d.arrangement().At(i, j)] = v }

// Item returns the element with one index for each axis. With no index it
// returns the only element of an array of any rank.
func (d *Dense[T]) Item(index ...int) (T, error) {
	offset, err := host.Item("mat", "Item", d, index)
	if err != nil {
		var zero T
		return zero, err
	}
	return d.storage()[offset], nil
}

// SetItem sets the element that Item returns.
func (d *Dense[T]) SetItem(v T, index ...int) error {
	offset, err := host.Item("mat", "SetItem", d, index)
	if err == nil {
		d.storage()[offset] = v
	}
	return err
}

// Data returns the elements in row-major order: the storage itself if d is
// contiguous, and else a copy.
func (d *Dense[T]) Data() []T {
	if d.arrangement().IsContiguous() {
		return d.storage()
	}
	return d.Clone().storage()
}

// Raw returns the storage, from the first element to the last, and the
// distance in elements between neighbours on each axis.
func (d *Dense[T]) Raw() (data []T, strides []int) {
	return d.storage(), slices.Clone(d.arrangement().Strides)
}

// Clone returns a contiguous copy of d.
func (d *Dense[T]) Clone() *Dense[T] {
	v := array.ViewOf(d)
	return array.Wrap[Dense[T]](elementwise.Clone(&v))
}
