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

// A smallSweep is a whole call in one tile, without a plan.
type smallSweep struct {
	tile               lanes.Tile
	course             Course // that the tile is prepared for
	state, wide, marks mem.Buffer
}

var smallSweeps mem.Pool[smallSweep]

// isSmall reports whether n elements are few enough.
func isSmall(op *lanes.Op, n int) bool { return n <= smallCost && n*op.Cost() <= smallCost }

// canBeWidened reports whether v is halves or bits that lie in one run.
func canBeWidened(v *array.View) bool { return (v.Kind.IsHalf() || v.Kind == elem.Bit) && v.IsFlat() }

// widened returns a copy of those, in the kind that the kernel takes.
func (s *smallSweep) widened(op *lanes.Op, src *array.View) array.View {
	return array.View{Layout: src.Layout, Data: tile.Recast(&s.wide, op.Stored, src.Kind, src.Data, src.Len())}
}

// ScanIfSmall carries out a whole scan that has no operands but these, if it is small.
// Index is nil unless op is Indexed, and from may be nil.
func ScanIfSmall(op *lanes.Op, course Course, src, dst, index, from *array.View) (done bool) {
	if rank := len(src.Shape); rank == 0 || rank > 2 {
		return false
	}
	steps, width, across := src.Shape[course.Axis], 1, len(src.Shape)-1-course.Axis
	if across != course.Axis {
		width = src.Shape[across]
	}
	n, widens := steps*width, src.Kind != op.Stored
	if n == 0 || !isSmall(op, n) || src.Bands != nil || widens && (!canBeWidened(src) || !dst.IsFlat()) {
		return false
	}
	if from != nil && (op.SkipNaN || from.Kind != op.Stored || from.Bands != nil) {
		return false
	}
	if array.Meet(src.Data, dst.Data) {
		elementwise.DetachUnlessSame(src, dst)
	}
	s := smallSweeps.Get()
	t, in, out := &s.tile, src, dst
	if widens {
		wide := s.widened(op, src)
		in = &wide
		if dst.Kind != op.Stored {
			out = in
		}
	}
	s.begin(op, steps, width, course)
	if index != nil {
		elementwise.DetachUnlessSame(src, index)
		place(t, &t.Index, index.Data, index.Strides[course.Axis], index.Strides[across], elem.Int64.Size())
	}
	size := op.Stored.Size()
	place(t, &t.Src[0], in.Data, in.Strides[course.Axis], in.Strides[across], size)
	place(t, &t.Dst, out.Data, out.Strides[course.Axis], out.Strides[across], size)
	t.StripSteps, t.Adjacent = steps, t.Src[0].Col == 1 && t.Dst.Col == 1 && (index == nil || t.Index.Col == 1)
	if course.Reverse {
		t.Position = int64(steps - 1)
		for _, p := range [...]*kernel.Plane{&t.Src[0], &t.Dst, &t.Index} {
			p.At, p.Row = (steps-1)*p.Row, -p.Row
		}
	}
	if from != nil {
		loadInitial(t, from, from.StrideAlong(across, len(src.Shape)))
	}
	t.Across()
	if out != dst {
		cast.Staging(dst.Kind, op.Stored).Run(dst.Data, out.Data, nil, nil, n)
	}
	s.end()
	return true
}

// reduceIfSmall carries out a whole reduction of a matrix or of packed elements, if it is small and no result is doubtful.
func reduceIfSmall(op lanes.Op, out, a *array.View) (done bool) {
	n, width, widens := a.Len(), out.ContiguousLen(), a.Kind != op.Stored
	if width < 0 || !isSmall(&op, n) || a.Bands != nil || widens && !canBeWidened(a) {
		return false
	}
	steps, row, col := n, 1, 1
	switch {
	case width == 1 && a.IsFlat():
	case width > 1 && len(a.Shape) == 2:
		axis := int(kernel.BitOf(out.Shape[0] > 1))
		steps, row, col = a.Shape[axis], a.Strides[axis], a.Strides[1-axis]
	default:
		return false
	}
	if op.IsAsGoodInOrder() {
		op = op.InOrder()
	}
	s, data := smallSweeps.Get(), a.Data
	if widens {
		data = s.widened(&op, a).Data
	}
	s.begin(&op, steps, width, Course{})
	t := &s.tile
	place(t, &t.Src[0], data, row, col, op.Stored.Size())
	t.StripSteps, t.Adjacent = shortLane, col == 1
	if row == 1 && steps >= shortLane {
		t.Adjacent = false
		t.Along()
	} else {
		t.Across()
	}
	isDoubtful := vet(t, int64(steps), &s.marks)
	if !isDoubtful {
		results, k := t.Results(int64(steps))
		copy(out.Data, tile.Recast(&s.wide, out.Kind, k, results, width))
	}
	s.end()
	return !isDoubtful
}

// begin gives the tile its size, and empty states.
func (s *smallSweep) begin(op *lanes.Op, steps, width int, course Course) {
	t := &s.tile
	if t.Op != *op || t.Lanes != width || s.course != course {
		t.Prepare(op, course.Reverse, course.Exclusive)
		t.State, s.course = op.StateIn(&s.state, width), course
	}
	t.Steps, t.Lanes, t.Position = steps, width, 0
	t.Clear()
}

func (s *smallSweep) end() {
	s.tile.Src[0].Data, s.tile.Dst.Data, s.tile.Index.Data = nil, nil, nil
	smallSweeps.Put(s)
}

// place points one of t's planes at data, whose elements have the given strides and size.
func place(t *lanes.Tile, p *kernel.Plane, data []byte, row, col, size int) {
	_ = data[((t.Steps-1)*row+(t.Lanes-1)*col+1)*size-1] // checks the bounds for the assembly
	p.Data, p.At, p.Row, p.Col = data, 0, row, col
}

// loadInitial starts t's lanes from elements that are stride apart.
func loadInitial(t *lanes.Tile, from *array.View, stride int) {
	for lane := range t.Lanes {
		elem.Load(from.Kind, from.Data, lane*stride).Store(t.Op.Running, t.State.Data[t.Op.Running.Bytes(lane):])
	}
}
