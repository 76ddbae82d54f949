package sweep

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/tile"
)

// rect returns an operand's part of the tile, turned so that its rows run the
// way the kernel's vectors do.
func (s *Scratch) rect(slot int, at *layout.Offsets) tile.Rect {
	l := s.loop
	row, col, rows, cols := l.steps.Stride[slot], l.lanes.Stride[slot], s.tile.Steps, s.tile.Lanes
	if l.traversal != across {
		row, col, rows, cols = col, row, cols, rows
	}
	return tile.RectOf(at[slot], row, col, rows, cols)
}

// point makes p the plane whose first row is the first step of the tile. Returning planes would take much of a small tile's time.
func (s *Scratch) point(p *kernel.Plane, data []byte, at, step, lane int) {
	if s.loop.reverse {
		at, step = at+(s.tile.Steps-1)*step, -step
	}
	p.Data, p.At, p.Row, p.Col = data, at, step, lane
}

func (s *Scratch) pointAtStaged(p *kernel.Plane, data []byte) {
	if s.loop.traversal == across {
		s.point(p, data, 0, s.tile.Lanes, 1)
	} else {
		s.point(p, data, 0, 1, s.tile.Steps)
	}
}

func (s *Scratch) pointInPlace(p *kernel.Plane, slot int, at *layout.Offsets) {
	l, data := s.loop, s.stages[slot].Data()
	step, lane := l.steps.Stride[slot], l.lanes.Stride[slot]
	if l.kinds[slot] == elem.Bit {
		s.point(p, data, s.stages[slot].Plane(tile.Run(at[slot], 0, 1)).At, step, lane)
		return
	}
	// Slicing to the last element checks the bounds for the assembly.
	end := at[slot] + (s.tile.Steps-1)*step + (s.tile.Lanes-1)*lane + 1
	s.point(p, data[:end*l.kinds[slot].Size():len(data)], at[slot], step, lane)
}

// pointAtSpareRow makes p a plane of scratch whose steps all share one row.
func (s *Scratch) pointAtSpareRow(p *kernel.Plane, slot int) {
	s.point(p, s.spareRows[slot].Take(8*s.tile.Lanes), 0, 0, 1)
}

func (s *Scratch) pointAtInput(p *kernel.Plane, slot int, at *layout.Offsets) {
	switch {
	case !s.loop.has[slot]:
		s.pointAtSpareRow(p, slot)
		clear(p.Data)
	case s.loop.isDirect[slot]:
		s.pointInPlace(p, slot, at)
	case s.loop.repeatsRow(slot):
		s.point(p, s.stages[slot].Read(s.perLane(slot, at)), 0, 0, 1)
	default:
		s.pointAtStaged(p, s.stages[slot].Read(s.rect(slot, at)))
	}
}

func (s *Scratch) withoutSkipped(at *layout.Offsets) []byte {
	k, n := s.loop.op.Stored, s.tile.Steps*s.tile.Lanes
	present := s.present.Take(k.Bytes(n))
	marks, absents := s.stages[skip].Read(s.rect(skip, at)), s.absents.Read(tile.Run(0, 0, n))
	logic.Where(k).Run(present, marks, absents, s.stages[src].Read(s.rect(src, at)), n)
	return present
}

func (s *Scratch) pointAtOutput(p *kernel.Plane, slot int, at *layout.Offsets) {
	switch {
	case s.tile.Discard:
		s.pointAtSpareRow(p, slot)
	case s.loop.isDirect[slot]:
		s.pointInPlace(p, slot, at)
	default:
		s.pointAtStaged(p, s.stages[slot].Target(s.rect(slot, at)))
	}
}

// flush writes an output that the kernel left in scratch.
func (s *Scratch) flush(slot int, at *layout.Offsets, output *kernel.Plane) {
	if s.loop.has[slot] && !s.loop.isDirect[slot] && !s.tile.Discard {
		s.stages[slot].Write(s.rect(slot, at), output.Data)
	}
}
