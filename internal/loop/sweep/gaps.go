package sweep

import (
	"math"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// A gapRoom is the scratch of a scan that keeps its gaps. Its output is staged,
// so each tile of it is packed as these marks are.
type gapRoom struct {
	skips, blanks tile.Stage
	blank         [1]uint64
	marks, more   mem.Buffer
}

func (g *gapRoom) open(k elem.Kind, skips *array.View) {
	blank := array.View{Data: mem.Cast[byte](g.blank[:]), Kind: k}
	elem.Float(math.NaN()).Store(k, blank.Data)
	g.blanks.Open(&blank, k)
	if skips != nil {
		g.skips.Open(skips, elem.Bit)
	}
}

func (g *gapRoom) close() {
	g.skips.Close()
	g.blanks.Close()
}

// findGaps marks the tile's absent elements.
func (s *Scratch) findGaps(at *layout.Offsets) []byte {
	l, n := s.loop, s.tile.Steps*s.tile.Lanes
	marks := s.gaps.marks.Take(elem.Bit.Bytes(n))
	clear(marks)
	if l.has[skip] {
		copy(marks, s.gaps.skips.Read(s.rect(skip, at)))
	}
	for i := 0; l.op.SkipNaN && i <= l.op.MoreInputs; i++ {
		slot, more := slotOfInput(i), s.gaps.more.Take(len(marks))
		logic.IsNaN.For(l.op.Stored).Run(more, s.stages[slot].Read(s.rect(slot, at)), nil, nil, n)
		for j, bits := range more {
			marks[j] |= bits
		}
	}
	return marks
}

func (s *Scratch) markGaps(marks []byte) {
	n, outputs := s.tile.Steps*s.tile.Lanes, s.tile.Dst.Data
	logic.Where(s.loop.op.Stored).Run(outputs, marks, s.gaps.blanks.Read(tile.Run(0, 0, n)), outputs, n)
}
