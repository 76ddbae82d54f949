package strided

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/lanes"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
)

// A walker carries out parts of a sweep on one goroutine.
type walker struct {
	workspace
	plan   *sweep
	block  lanes.Block
	direct [edge]bool
	absent [1]uint64
}

var walkers mem.Pool[walker]

func (w *walker) release() {
	w.close()
	walkers.Put(w)
}

func (w *walker) close() {
	w.reset()
	w.plan, w.block = nil, lanes.Block{}
}

func (w *walker) open(s *sweep) {
	w.plan = s
	for operand := range s.views {
		if s.has(operand) {
			w.stages[operand].open(&s.views[operand], s.wanted(operand))
			if operand < edge {
				w.direct[operand] = s.direct(operand)
				w.stages[operand].streams = s.streams && operand == dst
			}
		}
	}
	if s.has(skip) {
		v := View{Data: mem.Cast[byte](w.absent[:]), Kind: s.op.Stored}
		s.op.Absent.Store(v.Kind, v.Data)
		w.stages[absent].open(&v, v.Kind)
	}
	s.op.Prepare(&w.block, s.flags.Reverse, s.flags.Exclusive)
	w.block.Chunk = s.chunk
	w.block.Marked, w.block.Adjacent = s.marked, s.shape == across
}

// whole runs lanes from start to end, for some of the tiles of lanes that are
// numbered through all rectangles.
func (w *walker) whole(first, end, perRectangle int) {
	s := w.plan
	for turn, tile := first/perRectangle, first%perRectangle; first < end; first++ {
		lane := tile * s.laneTile
		at := s.lanes.Move(s.outer.Move(layout.Offsets{}, turn), lane)
		w.block.Lanes = min(s.laneTile, s.lanes.Len-lane)
		s.op.Allot(&w.block.State, w.buffers[:], w.block.Lanes)
		w.begin(at)
		w.advance(at, 0, s.steps.Len*s.more.Len(), false)
		if s.folds {
			w.finish(at, w.block.State)
		}
		tile++
		if tile == perRectangle {
			turn, tile = turn+1, 0
		}
	}
}

// clear gives the block n empty lanes.
func (w *walker) clear(n int) {
	w.block.Lanes = n
	w.plan.op.Allot(&w.block.State, w.buffers[:], n)
	w.plan.op.Clear(&w.block)
}

func (w *walker) edgeWindow(at layout.Offsets) window {
	return rectangle(at[edge], 0, w.plan.lanes.Stride[edge], 1, w.block.Lanes)
}

// begin sets the state that comes before the first step.
func (w *walker) begin(at layout.Offsets) {
	s, b := w.plan, &w.block
	s.op.Clear(b)
	if s.folds || !s.has(edge) {
		return
	}
	initial, k := w.stages[edge].read(w.edgeWindow(at)), s.op.State[0]
	if !s.flags.SkipNaN || k.IsInt() {
		copy(b.State[0], initial)
		return
	}
	missing := w.buffers[4].Take(elem.Bit.Bytes(b.Lanes))
	logic.IsNaN[k].Run(missing, initial, nil, nil, b.Lanes)
	logic.Where[k].Run(b.State[0], missing, b.State[0], initial, b.Lanes)
}

// finish writes a reduction's result, the last part of its state.
func (w *walker) finish(at layout.Offsets, state [2][]byte) {
	s, out := w.plan, &w.stages[edge]
	if s.op.Finish != nil {
		s.op.Finish(state, w.block.Lanes, s.steps.Len*s.more.Len())
	}
	out.write(w.edgeWindow(at), state[len(s.op.State)-1][:out.want.Bytes(w.block.Lanes)])
}

// advance runs the block's lanes through some steps, counted in the order of travel.
func (w *walker) advance(at layout.Offsets, from, to int, discard bool) {
	s, b := w.plan, &w.block
	b.Discard, b.Stream = discard, s.streams && !discard
	for from < to {
		corner, step := at, from
		if len(s.more) > 0 {
			corner, step = s.more.Move(at, from/s.steps.Len), from%s.steps.Len
		}
		if runs := s.shortRuns(from, to); runs > 1 {
			part := rectangle(corner[src], s.more[len(s.more)-1].Stride[src], s.steps.Stride[src], runs, s.steps.Len)
			b.Steps = runs * s.steps.Len
			b.Src = w.staged(w.stages[src].read(part))
			s.op.Along(b)
			from += b.Steps
			continue
		}
		b.Steps = min(s.stepTile, to-from, s.steps.Len-step)
		b.Position = int64(step)
		if s.flags.Reverse {
			b.Position, step = int64(s.steps.Len-1-step), s.steps.Len-step-b.Steps
		}
		s.steps.Advance(&corner, step)
		w.tile(&corner)
		from += b.Steps
	}
}

// tile runs the kernel on the block, whose lowest element is at the given offsets.
func (w *walker) tile(at *layout.Offsets) {
	s, b := w.plan, &w.block
	if s.has(skip) && !s.op.Indexed {
		b.Src = w.staged(w.withoutSkipped(at))
	} else {
		b.Src = w.input(src, at)
	}
	if s.marked {
		b.Restart = w.input(restart, at)
		if s.op.Indexed {
			b.Skip = w.input(skip, at)
		}
	}
	if !s.folds {
		b.Dst = w.output(dst, at)
		if s.op.Indexed {
			b.Index = w.output(index, at)
		}
	}
	switch s.shape {
	case along:
		s.op.Along(b)
	case endToEnd:
		s.op.EndToEnd(b)
	default:
		s.op.Across(b)
	}
	if !s.folds && !b.Discard {
		w.flush(dst, at, &b.Dst)
		if s.op.Indexed {
			w.flush(index, at, &b.Index)
		}
	}
}

// window returns an operand's part of the block, turned so that its rows run
// the way the kernel's vectors do.
func (w *walker) window(operand int, at *layout.Offsets) window {
	s := w.plan
	part := rectangle(at[operand], s.steps.Stride[operand], s.lanes.Stride[operand], w.block.Steps, w.block.Lanes)
	if s.shape != across {
		return part.transposed()
	}
	return part
}

// travelled returns the plane whose first row is the first step of the block.
func (w *walker) travelled(data []byte, at, step, lane int) kernel.Plane {
	if w.plan.flags.Reverse {
		at, step = at+(w.block.Steps-1)*step, -step
	}
	return kernel.Plane{Data: data, At: at, Row: step, Col: lane}
}

func (w *walker) staged(data []byte) kernel.Plane {
	if w.plan.shape == across {
		return w.travelled(data, 0, w.block.Lanes, 1)
	}
	return w.travelled(data, 0, 1, w.block.Steps)
}

func (w *walker) inPlace(operand int, at *layout.Offsets) kernel.Plane {
	v, step, lane := &w.plan.views[operand], w.plan.steps.Stride[operand], w.plan.lanes.Stride[operand]
	// Slicing to the last element bounds-checks the assembly.
	end := at[operand] + (w.block.Steps-1)*step + (w.block.Lanes-1)*lane + 1
	return w.travelled(v.Data[:end*v.Kind.Size():len(v.Data)], at[operand], step, lane)
}

// oneRow returns a plane of scratch memory whose steps all share one row.
func (w *walker) oneRow(operand int) kernel.Plane {
	return kernel.Plane{Data: w.stages[operand].cooked.Take(8 * w.block.Lanes), Col: 1}
}

func (w *walker) input(operand int, at *layout.Offsets) kernel.Plane {
	switch {
	case !w.plan.has(operand):
		unmarked := w.oneRow(operand)
		clear(unmarked.Data)
		return unmarked
	case w.direct[operand]:
		return w.inPlace(operand, at)
	}
	return w.staged(w.stages[operand].read(w.window(operand, at)))
}

func (w *walker) withoutSkipped(at *layout.Offsets) []byte {
	k, n := w.plan.op.Stored, w.block.Steps*w.block.Lanes
	result := w.buffers[4].Take(k.Bytes(n))
	marks, standIn := w.stages[skip].read(w.window(skip, at)), w.stages[absent].read(window{rows: 1, cols: n})
	logic.Where[k].Run(result, marks, standIn, w.stages[src].read(w.window(src, at)), n)
	return result
}

func (w *walker) output(operand int, at *layout.Offsets) kernel.Plane {
	switch {
	case w.block.Discard:
		return w.oneRow(operand)
	case w.direct[operand]:
		return w.inPlace(operand, at)
	}
	return w.staged(w.stages[operand].target(w.window(operand, at)))
}

func (w *walker) flush(operand int, at *layout.Offsets, result *kernel.Plane) {
	if !w.direct[operand] {
		w.stages[operand].write(w.window(operand, at), result.Data)
	}
}
