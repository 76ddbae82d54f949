package sweep

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/move"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Carry holds the state of every lane between one run and the next.
type Carry struct {
	// parts has the layout of one part of the state. The others follow it in Data.
	parts array.View
	count int
	isSet bool
}

// NewCarry returns a Carry that has seen nothing, for op on lanes that have the
// given shape: the input's, with length 1 on the axes that are swept.
func NewCarry(op lanes.Op, shape []int) *Carry {
	data := mem.Alloc(op.Running.Bytes(op.Parts * layout.Len(shape)))
	return &Carry{parts: array.View{Layout: layout.RowMajor(shape), Data: data, Kind: op.Running}, count: op.Parts}
}

// Clone returns a copy of c with storage of its own.
func (c *Carry) Clone() *Carry {
	clone := *c
	clone.parts.Data = mem.Alloc(len(c.parts.Data))
	copy(clone.parts.Data, c.parts.Data)
	return &clone
}

// carriedPlane returns the tile's lanes in the Carry, with a row for each part.
func (s *Scratch) carriedPlane(at *layout.Offsets) kernel.Plane {
	return kernel.Plane{Data: s.stages[carried].Data(), At: at[carried], Row: s.loop.carriedLanes, Col: s.loop.lanes.Stride[carried]}
}

func (s *Scratch) takeCarried(at *layout.Offsets) {
	op, t := &s.loop.op, &s.tile
	move.Rect(op.Running, op.Plane(t.State), s.carriedPlane(at), s.loop.carriedParts, t.Lanes)
}

func (s *Scratch) handBack(at *layout.Offsets) {
	op, t := &s.loop.op, &s.tile
	move.Rect(op.Running, s.carriedPlane(at), op.Plane(t.State), s.loop.carriedParts, t.Lanes)
}
