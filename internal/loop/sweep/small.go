package sweep

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
)

// smallCost is the total Cost up to which planning a sweep takes longer than
// its best kernel saves.
const smallCost = 4096

type smallScan struct {
	tile  lanes.Tile
	state mem.Buffer
}

var smallScans mem.Pool[smallScan]

// ScanIfSmall carries out a whole scan that has no operands but these, if it is
// one small tile that a kernel takes as it lies. Index is nil unless op is Indexed.
func ScanIfSmall(op lanes.Op, course Course, src, dst, index *array.View) (done bool) {
	steps, width := 0, 1
	switch shape := src.Shape; len(shape) {
	case 1:
		steps = shape[0]
	case 2:
		steps, width = shape[course.Axis], shape[1-course.Axis]
	}
	if n := steps * width; n == 0 || n > smallCost || n*op.Cost() > smallCost || src.Kind != op.Stored || src.Bands != nil {
		return false
	}
	s := smallScans.Get()
	t := &s.tile
	t.Steps, t.Lanes, t.StripSteps, t.Position, t.Adjacent = steps, width, steps, 0, true
	if course.Reverse {
		t.Position = int64(steps - 1)
	}
	size := op.Stored.Size()
	place := func(p *kernel.Plane, v *array.View, size int) {
		row, col := v.Strides[course.Axis], v.Strides[len(v.Strides)-1-course.Axis]
		_ = v.Data[((steps-1)*row+(width-1)*col+1)*size-1] // checks the bounds for the assembly
		p.Data, p.At, p.Row, p.Col = v.Data, 0, row, col
		if course.Reverse {
			p.At, p.Row = (steps-1)*row, -row
		}
		t.Adjacent = t.Adjacent && col == 1
	}
	elementwise.DetachUnlessSame(src, dst)
	if index != nil {
		elementwise.DetachUnlessSame(src, index)
		place(&t.Index, index, elem.Int64.Size())
	}
	place(&t.Src[0], src, size)
	place(&t.Dst, dst, size)
	t.Prepare(op, course.Reverse, course.Exclusive)
	t.State = t.Op.StateIn(&s.state, width)
	t.Clear()
	t.Across()
	t.Src[0].Data, t.Dst.Data, t.Index.Data = nil, nil, nil
	smallScans.Put(s)
	return true
}
