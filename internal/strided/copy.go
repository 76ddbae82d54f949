package strided

import (
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/kernel/move"
)

// Copy broadcasts src to dst, which it may overlap, and casts it to dst's kind.
func Copy(dst, src *View) {
	if dst.Kind != src.Kind {
		Map(cast.To[dst.Kind][src.Kind], dst, src)
		return
	}
	if dst.Len() == 0 || src.detachUnlessSame(dst) {
		return
	}
	to, from := *dst, *src
	g, streams := newGrid(to.Shape, orderOf(dst), 4*stagedTile, &to.Layout, &from.Layout), shouldStream(dst)
	divide(g.len, 2*bitsOf(to.Kind)).run(func(w *workspace, _, lo, hi int) {
		out, in := &w.stages[0], &w.stages[1]
		out.open(&to, to.Kind)
		in.open(&from, to.Kind)
		out.streams = streams && g.cols.Stride[0] == 1
		for t := range g.tiles(lo, hi) {
			if out.streams {
				out.write(t.window(0), in.read(t.window(1)))
			} else {
				move.Block(to.Kind, out.plane(t.window(0)), in.plane(t.window(1)), t.height, t.width)
			}
		}
	})
}
