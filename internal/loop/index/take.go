package index

import (
	"slices"

	"github.com/cumulus/cumulus/internal/kernel"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/tile"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// wholeRow is the length from which a row with one index is copied, not gathered.
const wholeRow = 16

// Take sets each element of dst to the element of a that its index picks along
// axis. The indices are in range; they, and a beside axis, broadcast to dst.
func Take(dst, a, indices array.View, axis int) {
	if dst.Len() == 0 {
		return
	}
	elementwise.Detach(&a, &dst)
	elementwise.Detach(&indices, &dst)
	stride := a.Strides[axis]
	a.Layout = layout.Layout{Shape: layout.WithLength(a.Shape, axis, 1), Strides: a.Strides}
	g := tile.NewGrid(dst.Shape, tile.AnyOrder, 2*tile.Staged, &dst.Layout, &a.Layout, &indices.Layout)
	byRows := g.Cols().Stride[2] == 0 && g.Cols().Len >= wholeRow && !g.IsFlattened()
	scratches.Run(loop.Policy{}.Divide(g.Len, 4*dst.Kind.Bits()), nil, func(s *Scratch, _, lo, hi int) {
		out, in, picks := &s.dst, &s.src, &s.indices
		out.Open(&dst, dst.Kind)
		in.Open(&a, a.Kind)
		picks.Open(&indices, elem.Int64)
		for t := range g.Tiles(lo, hi) {
			to, from, which := t.Rect(0), t.Rect(1), t.Rect(2)
			if !byRows {
				result := out.Target(to)
				picked, unit := s.placed(from, picks.Read(which), stride)
				gather(a.Kind, result, in.Source(from), picked, unit, t.Cols)
				out.Write(to, result)
				continue
			}
			which.Cols = 1
			for i, index := range mem.Cast[int64](picks.Read(which)) {
				a.CopyTo(kernel.Plane{Data: dst.Data, At: to.At + i*to.Row, Col: to.Col}, from.At+i*from.Row+int(index)*stride, 0, from.Col, 1, t.Cols)
			}
		}
	})
}

// gather is move.Gather for any input.
func gather(k elem.Kind, dst []byte, src array.Source, indices []int64, stride, cols int) {
	if src.Bands == nil {
		move.Gather(k, dst, src.Plane, indices, stride, cols)
		return
	}
	out := mem.Cast[float64](dst)
	for n, index := range indices {
		out[n] = src.Bands.At(src.From(n/cols, n%cols).At + int(index)*stride)
	}
}

// placed returns indices, and their stride, that also reach the places of a rectangle's columns.
func (s *Scratch) placed(part tile.Rect, data []byte, stride int) ([]int64, int) {
	indices, places := mem.Cast[int64](data), part.Places()
	if places == nil {
		return indices, stride
	}
	offsets := mem.Cast[int64](s.offsets.Take(len(data)))
	for i := 0; i < len(indices); i += part.Cols {
		for j, place := range places {
			offsets[i+j] = indices[i+j]*int64(stride) + int64(place)
		}
	}
	return offsets, 1
}

// Mark writes one into each lane of dst's last axis, at the place that the
// lane's index names. The indices are in range and apart from dst.
func Mark(dst, indices array.View, one []byte) {
	if dst.Len() == 0 {
		return
	}
	last := len(dst.Shape) - 1
	lanes := layout.Layout{Shape: dst.Shape[:last], Strides: slices.Clip(dst.Strides[:last])}
	g := tile.NewGrid(lanes.Shape, tile.AnyOrder, tile.Staged, &lanes, &indices.Layout)
	scratches.Run(loop.Policy{}.Divide(g.Len, 8*mem.CacheLine), nil, func(s *Scratch, _, lo, hi int) {
		out, picks := &s.dst, &s.indices
		out.Open(&dst, dst.Kind)
		picks.Open(&indices, elem.Int64)
		for t := range g.Tiles(lo, hi) {
			picked, unit := s.placed(t.Rect(0), picks.Read(t.Rect(1)), dst.Strides[last])
			move.Scatter(dst.Kind, out.Plane(t.Rect(0)), one, picked, unit, t.Cols)
		}
	})
}
