package sweep

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/cast"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/tile"
)

// smallCost is the total Cost up to which planning a sweep takes longer than
// its best kernel saves.
const smallCost = 4096

type smallScan struct {
	tile        lanes.Tile
	state, wide mem.Buffer
}

var smallScans mem.Pool[smallScan]

// ScanIfSmall carries out a whole scan that has no operands but these, if it is one small
// tile that a kernel takes as it lies, or of packed halves. Index is nil unless op is Indexed, and from may be nil.
func ScanIfSmall(op lanes.Op, course Course, src, dst, index, from *array.View) (done bool) {
	widens := src.Kind.IsHalf() && src.IsFlat() && dst.IsFlat()
	if rank := len(src.Shape); rank == 0 || rank > 2 || src.Kind != op.Stored && !widens || src.Bands != nil {
		return false
	}
	steps, width, across := src.Shape[course.Axis], 1, len(src.Shape)-1-course.Axis
	if across != course.Axis {
		width = src.Shape[across]
	}
	n := steps * width
	if n == 0 || n > smallCost || n*op.Cost() > smallCost || from != nil && (op.SkipNaN || from.Kind != op.Stored || from.Bands != nil) {
		return false
	}
	if array.Meet(src.Data, dst.Data) {
		elementwise.DetachUnlessSame(src, dst)
	}
	s := smallScans.Get()
	t, in, out := &s.tile, src, dst
	if widens {
		in = &array.View{Layout: src.Layout, Data: tile.Recast(&s.wide, op.Stored, src.Kind, src.Data, n)}
		out = in
	}
	t.Steps, t.Lanes, t.StripSteps, t.Position = steps, width, steps, 0
	if index != nil {
		elementwise.DetachUnlessSame(src, index)
		place(t, &t.Index, index, course.Axis, across, elem.Int64.Size())
	}
	size := op.Stored.Size()
	place(t, &t.Src[0], in, course.Axis, across, size)
	place(t, &t.Dst, out, course.Axis, across, size)
	t.Adjacent = t.Src[0].Col == 1 && t.Dst.Col == 1 && (index == nil || t.Index.Col == 1)
	if course.Reverse {
		t.Position = int64(steps - 1)
		for _, p := range [...]*kernel.Plane{&t.Src[0], &t.Dst, &t.Index} {
			p.At, p.Row = (steps-1)*p.Row, -p.Row
		}
	}
	t.Prepare(op, course.Reverse, course.Exclusive)
	t.State = t.Op.StateIn(&s.state, width)
	t.Clear()
	if from != nil {
		loadInitial(t, from, from.StrideAlong(across, len(src.Shape)))
	}
	t.Across()
	if widens {
		cast.To(dst.Kind, op.Stored).Run(dst.Data, out.Data, nil, nil, n)
	}
	t.Src[0].Data, t.Dst.Data, t.Index.Data = nil, nil, nil
	smallScans.Put(s)
	return true
}

// place points one of t's planes at the whole of v, whose elements have the given size.
func place(t *lanes.Tile, p *kernel.Plane, v *array.View, along, across, size int) {
	row, col := v.Strides[along], v.Strides[across]
	_ = v.Data[((t.Steps-1)*row+(t.Lanes-1)*col+1)*size-1] // checks the bounds for the assembly
	p.Data, p.At, p.Row, p.Col = v.Data, 0, row, col
}

// loadInitial starts t's lanes from elements that are stride apart.
func loadInitial(t *lanes.Tile, from *array.View, stride int) {
	for lane := range t.Lanes {
		elem.Load(from.Kind, from.Data, lane*stride).Store(t.Op.Running, t.State.Data[t.Op.Running.Bytes(lane):])
	}
}
