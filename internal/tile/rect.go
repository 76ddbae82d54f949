// Package tile brings part of an operand to a kernel. A kernel takes contiguous
// elements of one kind. Where an operand is not that, a Stage gathers,
// transposes or casts it through scratch that stays in cache.
package tile

import "github.com/cumulus/cumulus/internal/kernel"

// The sizes of tiles, in elements.
const (
	// Staged lets a few staged float64 operands share a 32 KB cache.
	Staged = 1024
	// Direct bounds an assembly call, which cannot be preempted.
	Direct = 1 << 16
	// SquareSide makes the rows of a transposed tile several cache lines long.
	SquareSide = 64
	// LongRow is where a kernel call for each row starts to beat packing rows together.
	LongRow = 192
)

// A Rect is a rectangle of an operand: a kernel.Plane without the storage, and a size.
type Rect struct {
	At, Row, Col, Rows, Cols int
	// With places, the columns lie at those from first on; see Grid.
	places *[]int
	first  int
}

// RectOf returns the Rect with the given offset, strides and size.
func RectOf(at, row, col, rows, cols int) Rect {
	return Rect{At: at, Row: row, Col: col, Rows: rows, Cols: cols}
}

// Run returns the Rect of n elements that are stride apart. With a stride of 0 it repeats one.
func Run(at, stride, n int) Rect { return Rect{At: at, Col: stride, Rows: 1, Cols: n} }

// T returns the transpose of r.
func (r Rect) T() Rect { return RectOf(r.At, r.Col, r.Row, r.Cols, r.Rows) }

// Places returns the offset of each column, or nil if Col gives those.
func (r Rect) Places() []int {
	if r.places == nil {
		return nil
	}
	return (*r.places)[r.first:][:r.Cols]
}

// Packed returns the plane of data, which holds r's elements in row-major order.
func (r Rect) Packed(data []byte) kernel.Plane { return kernel.Plane{Data: data, Row: r.Cols, Col: 1} }
