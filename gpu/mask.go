package gpu

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
)

// A Mask is a boolean array in a device's memory, packed as a host mask is:
// element k is bit k%64 of word k/64, and the spare bits are 0. The zero Mask
// is on no device, and is no operand.
type Mask deviceArray

func (m *Mask) core() *deviceArray { return (*deviceArray)(m) }
func (m *Mask) kind() elem.Kind    { return elem.Bit }

// Shape returns the length of each axis, in a new slice.
func (m *Mask) Shape() []int { return slices.Clone(m.core().arrangement().Shape) }

// Rank returns the number of axes.
func (m *Mask) Rank() int { return len(m.core().arrangement().Shape) }

// Len returns the number of elements.
func (m *Mask) Len() int { return m.core().arrangement().Len() }

// Dims returns the size of m as a matrix, as [Dense.Dims] does.
func (m *Mask) Dims() (r, c int) { return m.core().arrangement().Dims() }

// Device returns the handle that m was made through.
func (m *Mask) Device() *Device { return m.core().owner() }

// Ptr returns the device address of the first word, on the terms of [Dense.Ptr].
func (m *Mask) Ptr() uintptr { return m.core().ptr() }

// String gives the shape and device, as in "bool[3 4] on gpu:0".
func (m *Mask) String() string { return describe(m) }

// Free gives up m, as [Dense.Free] gives up an array.
func (m *Mask) Free() error {
	m.core().free()
	return nil
}
