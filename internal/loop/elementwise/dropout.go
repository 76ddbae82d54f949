package elementwise

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/kernel/random"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// drawCost is the time to draw a word, in bits of memory traffic.
const drawCost = 128

// Dropout sets element k of dst, in row-major order, to 0 if word k of words is
// below threshold, and else to a's element times scale.
func Dropout(dst, a array.View, words *random.Philox, threshold uint64, scale float64) {
	if threshold == 0 || dst.Len() == 0 {
		Copy(&dst, &a)
		return
	}
	DetachUnlessSame(&a, &dst)
	k, numbers := dst.Kind.Computed(), layout.RowMajor(dst.Shape)
	factor, zero := array.Scalar(k, elem.Float(scale)), array.Scalar(k, elem.Int(0))
	g := tile.NewGrid(dst.Shape, tile.ByWords, tile.Staged, &numbers, &dst.Layout, &a.Layout)
	scratches.Run(loop.Policy{}.Divide(g.Len, drawCost), nil, func(s *Scratch, _, lo, hi int) {
		out, in, factors, zeros := &s.stages[0], &s.stages[1], &s.stages[2], &s.stages[3]
		out.Open(&dst, k)
		in.Open(&a, k)
		factors.Open(&factor, k)
		zeros.Open(&zero, k)
		multiply, choose := arith.Mul.For(k), logic.Where(k)
		for t := range g.Tiles(lo, hi) {
			n := t.Len()
			result, repeated := out.Target(t.Rect(1)), tile.Run(0, 0, n)
			multiply.Run(result, in.Read(t.Rect(2)), factors.Read(repeated), nil, n)
			choose.Run(result, s.draw(words, t.Rect(0), uint32(threshold-1)), result, zeros.Read(repeated), n)
			out.Write(t.Rect(1), result)
		}
	})
}

// draw marks which of the words that a rectangle numbers are above limit.
func (s *Scratch) draw(words *random.Philox, numbers tile.Rect, limit uint32) []byte {
	if numbers.Row == numbers.Cols {
		numbers.Rows, numbers.Cols = 1, numbers.Rows*numbers.Cols
	}
	marks := numbers.Packed(s.marks.Take(elem.Bit.Bytes(numbers.Rows * numbers.Cols)))
	for i := range numbers.Rows {
		first := numbers.At + i*numbers.Row
		drawn := s.drawn.Take(elem.Bit.Bytes(first%4 + numbers.Cols))
		words.Above(mem.Cast[uint64](drawn), first&^3, limit)
		if numbers.Rows == 1 && first%4 == 0 { // they are packed as they are
			return drawn
		}
		move.Rect(elem.Bit, marks.From(i, 0), kernel.Plane{Data: drawn, At: first % 4, Col: 1}, 1, numbers.Cols)
	}
	return marks.Data
}
