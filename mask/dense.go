package mask

import (
	"fmt"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/format"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
)

// A Dense is a boolean array of rank 0 to 32. It is row-major without padding:
// element k is bit k%64 of word k/64, as in Apache Arrow, and the spare bits
// of the last word are 0. The zero Dense is an empty 0×0 mask.
//
// Neighbours share a word, so two goroutines may not Set the same mask at once.
type Dense array.Array[uint64]

func (m *Dense) arrangement() *layout.Layout { return (*array.Array[uint64])(m).Layout() }

// Words returns the storage. Whoever writes to it must keep the spare bits 0.
func (m *Dense) Words() []uint64 { return (*array.Array[uint64])(m).Data() }

// Shape returns the length of each axis, in a new slice.
func (m *Dense) Shape() []int { return slices.Clone(m.arrangement().Shape) }

// Rank returns the number of axes.
func (m *Dense) Rank() int { return len(m.arrangement().Shape) }

// Len returns the number of elements.
func (m *Dense) Len() int { return m.arrangement().Len() }

// Dims returns the size of m as a matrix, as [mat.Dense.Dims] does.
func (m *Dense) Dims() (r, c int) { return m.arrangement().Dims() }

// At returns element (i, j) of the matrix that Dims describes. It panics as
// [mat.Dense.At] does if there is no such element.
func (m *Dense) At(i, j int) bool {
	k := (*array.Array[uint64])(m).Number(i, j)
	return m.Words()[k/64]>>(k%64)&1 != 0 // not get, so as to stay small enough to inline
}

// Set sets the element that At returns.
func (m *Dense) Set(i, j int, v bool) { m.put(m.arrangement().At(i, j), v) }

func (m *Dense) get(k int) bool    { return kernel.Bit(m.Words(), k) != 0 }
func (m *Dense) put(k int, v bool) { kernel.PutBits(m.Words(), k, 1, kernel.BitOf(v)) }

// Item returns the element with one index for each axis. With no index it
// returns the only element of a mask of any rank.
func (m *Dense) Item(index ...int) (bool, error) {
	k, err := host.Item("mask", "Item", m, index)
	return err == nil && m.get(k), err
}

// SetItem sets the element that Item returns.
func (m *Dense) SetItem(v bool, index ...int) error {
	k, err := host.Item("mask", "SetItem", m, index)
	if err == nil {
		m.put(k, v)
	}
	return err
}

// Bools returns a copy of the elements in row-major order.
func (m *Dense) Bools() []bool {
	bools, words := make([]bool, m.Len()), m.Words()
	for k := range bools {
		bools[k] = kernel.Bit(words, k) != 0
	}
	return bools
}

// Clone returns a copy of m.
func (m *Dense) Clone() *Dense { return array.Make[Dense](slices.Clone(m.Words()), *m.arrangement()) }

// Format prints m as [mat.Dense.Format] prints an array: %v as true and false,
// and %d as 1 and 0.
func (m Dense) Format(f fmt.State, verb rune) {
	format.Array(f, verb, m.arrangement(), func(k int) any {
		if verb == 'd' {
			return kernel.Bit(m.Words(), k)
		}
		return m.get(k)
	})
}
