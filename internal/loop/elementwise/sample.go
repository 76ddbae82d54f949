package elementwise

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel/random"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// A Sampling makes element k of an array, in row-major order, from draw k after a block of a stream.
type Sampling struct {
	random.Sampler
	Stream *random.Philox
	Block  uint64
	First  int // is added to k, for an array that is some rows of a larger one
}

// Sample fills dst.
func Sample(dst array.View, from Sampling) {
	if dst.Len() == 0 {
		return
	}
	numbers, capacity := layout.RowMajor(dst.Shape), tile.Staged-tile.Staged%random.Run()
	g := tile.NewGrid(dst.Shape, tile.ByWords, capacity, &numbers, &dst.Layout)
	scratches.Run(loop.Policy{}.Divide(g.Len, 2*drawCost), nil, func(s *Scratch, _, lo, hi int) {
		out := &s.stages[0]
		out.Open(&dst, from.Out)
		for t := range g.Tiles(lo, hi) {
			result, runs := out.Target(t.Rect(1)), t.Rect(0)
			if runs.Row == runs.Cols {
				runs.Rows, runs.Cols = 1, t.Len()
			}
			for i := range runs.Rows {
				from.fill(s, result[from.Out.Bytes(i*runs.Cols):], from.First+runs.At+i*runs.Row, runs.Cols)
			}
			out.Write(t.Rect(1), result)
		}
	})
}

// fill puts n elements, from number first on, into dst. Unless they are whole
// blocks and whole runs of the kernels, it makes more and copies those wanted.
func (from *Sampling) fill(s *Scratch, dst []byte, first, n int) {
	skipped := first % 2
	draws := mem.Cast[uint64](s.drawn.Take(8 * layout.RoundUp(skipped+n, random.Run())))
	from.Stream.Draw(draws, from.Block+uint64(first/2), dst)
	if len(draws) == n {
		from.Sample(dst, draws)
		return
	}
	padded := s.marks.Take(from.Out.Bytes(len(draws)))
	from.Sample(padded, draws)
	copy(dst[:from.Out.Bytes(n)], padded[from.Out.Bytes(skipped):])
}
