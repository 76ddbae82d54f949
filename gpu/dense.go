package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/mat"
)

// A Dense is a strided array of rank 0 to 32 in a device's memory. It has no
// At, so that no element is read back unasked. The zero Dense is on no device,
// and is no operand.
type Dense[T mat.Element] deviceArray

func (a *Dense[T]) core() *deviceArray { return (*deviceArray)(a) }
func (a *Dense[T]) kind() elem.Kind    { return elem.KindOf[T]() }

// Shape returns the length of each axis, in a new slice.
func (a *Dense[T]) Shape() []int { return slices.Clone(a.core().arrangement().Shape) }

// Strides returns the distance in elements between neighbours on each axis, in a new slice.
func (a *Dense[T]) Strides() []int { return slices.Clone(a.core().arrangement().Strides) }

// Rank returns the number of axes.
func (a *Dense[T]) Rank() int { return len(a.core().arrangement().Shape) }

// Len returns the number of elements.
func (a *Dense[T]) Len() int { return a.core().arrangement().Len() }

// Dims returns the size of a as a matrix, as [mat.Dense.Dims] does.
func (a *Dense[T]) Dims() (r, c int) { return a.core().arrangement().Dims() }

// DType returns the name of the element type, as [mat.Dense.DType] does.
func (a *Dense[T]) DType() string { return a.kind().String() }

// Device returns the handle that a was made through.
func (a *Dense[T]) Device() *Device { return a.core().owner() }

// Ptr returns the device address of the first element, or 0 once a is freed.
// It neither waits for queued work nor keeps a alive: see [Device.Sync] and
// [runtime.KeepAlive].
func (a *Dense[T]) Ptr() uintptr { return a.core().ptr() }

// String gives the element type, shape and device, as in "float32[3 4] on gpu:0".
func (a *Dense[T]) String() string { return describe(a) }

// Free gives up a, without waiting. Its storage is reused once no view shares
// it. Freeing twice, or freeing nil, does nothing. The error is always nil.
func (a *Dense[T]) Free() error {
	a.core().free()
	return nil
}
