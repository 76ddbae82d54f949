package elementwise

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/tile"
)

// Flip copies a to dst, which it may overlap, in the opposite order along some axes.
func Flip(dst, a array.View, axes layout.Axes) {
	if dst.Len() == 0 {
		return
	}
	Detach(&a, &dst)
	mirrored, first := a.Mirrored(axes)
	eachTile(&dst, &a, &mirrored, func(in *tile.Stage, result []byte, t *tile.Tile) {
		// The tile is read as it lies, and turned in the cache.
		r := t.Rect(2)
		flipsRows, flipsCols := r.Row < 0, r.Col < 0
		r.At += first + min(r.Row, 0)*(r.Rows-1) + min(r.Col, 0)*(r.Cols-1)
		r.Row, r.Col = max(r.Row, -r.Row), max(r.Col, -r.Col)
		move.Flip(a.Kind, result, in.Read(r), r.Cols, flipsRows, flipsCols)
	})
}

// KeepFrom copies a to dst, which it may overlap, but writes 0 where the offset in heights is below least.
func KeepFrom(dst, a array.View, heights layout.Layout, least int) {
	if dst.Len() == 0 {
		return
	}
	DetachUnlessSame(&a, &dst)
	eachTile(&dst, &a, &heights, func(in *tile.Stage, result []byte, t *tile.Tile) {
		r := t.Rect(2)
		move.KeepFrom(a.Kind, result, in.Read(t.Rect(1)), r.Cols, kernel.Plane{At: r.At, Row: r.Row, Col: r.Col}, r.Places(), least)
	})
}

// eachTile has fill make each tile of dst. Its operands are dst, a, and a guide that has no storage.
func eachTile(dst, a *array.View, guide *layout.Layout, fill func(in *tile.Stage, result []byte, t *tile.Tile)) {
	g := tile.NewGrid(dst.Shape, tile.AnyOrder, 4*tile.Staged, &dst.Layout, &a.Layout, guide)
	scratches.Run(loop.Policy{}.Divide(g.Len, 2*dst.Kind.Bits()), nil, func(s *Scratch, _, lo, hi int) {
		out, in := &s.stages[0], &s.stages[1]
		out.Open(dst, dst.Kind)
		in.Open(a, a.Kind)
		for t := range g.Tiles(lo, hi) {
			result := out.Target(t.Rect(0))
			fill(in, result, t)
			out.Write(t.Rect(0), result)
		}
	})
}
