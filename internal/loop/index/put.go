package index

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/tile"
)

// Put writes each value to the element of dst that its index picks along axis. The
// indices are in range. They and the values are apart from dst, and broadcast to
// shape, as dst does beside axis. Of two for one element, the later in row-major order wins.
func Put(dst, indices, values array.View, shape []int, axis int) {
	if layout.Len(shape) == 0 {
		return
	}
	lanes := layout.Layout{Shape: layout.WithLength(dst.Shape, axis, 1), Strides: dst.Strides}
	// Goroutines take whole lanes: ranges of the outermost axis along which those differ.
	cut, length := axis, 1
	for other, n := range lanes.Shape {
		if length == 1 && n > 1 {
			cut, length = other, n
		}
	}
	workers := min(length, loop.Policy{}.Workers(int64(layout.Len(shape))*int64(4*dst.Kind.Size())))
	size := layout.CeilDiv(length, workers)
	scratches.Run(loop.Division{Workers: workers, Tasks: layout.CeilDiv(length, size), Size: size, Len: length}, nil, func(s *Scratch, _, lo, hi int) {
		own := shape
		if length > 1 {
			own = layout.WithLength(shape, cut, hi-lo)
		}
		step := layout.LoopOf(shape, cut, &lanes, &indices.Layout, &values.Layout)
		start := step.Move(layout.Offsets{}, lo)
		g := tile.NewGrid(own, tile.RowMajor, 2*tile.Staged, &lanes, &indices.Layout, &values.Layout)
		s.dst.Open(&dst, dst.Kind)
		s.indices.Open(&indices, elem.Int64)
		s.src.Open(&values, values.Kind)
		for t := range g.Tiles(0, g.Len) {
			to, which, from := t.Rect(0), t.Rect(1), t.Rect(2)
			to.At, which.At, from.At = to.At+start[0], which.At+start[1], from.At+start[2]
			picked, unit := s.placed(to, s.indices.Read(which), dst.Strides[axis])
			move.Deal(dst.Kind, s.dst.Plane(to), s.src.Read(from), picked, unit, t.Cols)
		}
	})
}
