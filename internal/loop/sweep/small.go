package sweep

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/mem"
)

// smallCost is the total Cost up to which planning a sweep takes longer than
// its best kernel saves.
const smallCost = 4096

// isSmall reports whether a scan is one tile that any kernel takes as it lies.
func isSmall(op *lanes.Op, o *Operands) bool {
	a := o.Src[0]
	isPlain := op.MoreInputs == 0 && op.PlainAlong == nil && o.Skip == nil && o.Restart == nil && o.From == nil && o.Carry == nil
	return isPlain && (len(a.Shape) == 1 || len(a.Shape) == 2) && a.Kind == op.Stored && a.Bands == nil && a.Len() <= smallCost/op.Cost()
}

type smallScan struct {
	op    lanes.Op
	tile  lanes.Tile
	state mem.Buffer
}

var smallScans mem.Pool[smallScan]

func scanSmall(op *lanes.Op, course Course, o *Operands) {
	s := smallScans.Get()
	t, shape := &s.tile, o.Src[0].Shape
	t.Steps, t.Lanes, t.Position = shape[course.Axis], 1, 0
	if len(shape) == 2 {
		t.Lanes = shape[1-course.Axis]
	}
	if course.Reverse {
		t.Position = int64(t.Steps - 1)
	}
	t.StripSteps, t.Adjacent = t.Steps, true
	place := func(p *kernel.Plane, v *array.View) {
		p.Data, p.At, p.Row, p.Col = v.Data, 0, v.Strides[course.Axis], v.Strides[len(v.Strides)-1-course.Axis]
		_ = v.Data[((t.Steps-1)*p.Row+(t.Lanes-1)*p.Col+1)*v.Kind.Size()-1] // for the assembly
		if course.Reverse {
			p.At, p.Row = (t.Steps-1)*p.Row, -p.Row
		}
		t.Adjacent = t.Adjacent && p.Col == 1
	}
	place(&t.Src[0], o.Src[0])
	place(&t.Dst, o.Dst)
	if op.Indexed {
		place(&t.Index, o.Index)
	}
	s.op = *op
	t.Prepare(&s.op, course.Reverse, course.Exclusive)
	t.State = op.StateIn(&s.state, t.Lanes)
	t.Clear()
	t.Across()
	t.Src[0].Data, t.Dst.Data, t.Index.Data = nil, nil, nil
	smallScans.Put(s)
}
