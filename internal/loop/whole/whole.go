// Package whole is the traversal for operations that need all of a lane at once.
// It brings a strip of lanes to a kernel, each one contiguous.
package whole

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
	"github.com/cumulus/cumulus/internal/tile"
)

// An Operand is an array, which may be nil, and the kind that the kernel wants it in.
type Operand struct {
	View     *array.View
	Kind     elem.Kind
	IsOutput bool
	// Stretches is for an input that broadcasts to the first operand. Any other has its own length on the axis.
	Stretches bool
}

// In returns an input.
func In(v *array.View, k elem.Kind) Operand { return Operand{View: v, Kind: k} }

// Out returns an output.
func Out(v *array.View, k elem.Kind) Operand { return Operand{View: v, Kind: k, IsOutput: true} }

// Marks returns a mask that broadcasts.
func Marks(v *array.View) Operand { return Operand{View: v, Kind: elem.Bit, Stretches: true} }

// MaxOperands is the most that a Job has.
const MaxOperands = 4

// A Job is one call. The first operand has the shape that the others have beside the axis.
// An input is apart from the outputs, or is exactly one of them.
type Job struct {
	Operands [MaxOperands]Operand
	Axis     int
	// Cost is the time for an element of the first operand, in bytes of memory traffic.
	Cost int
	// TakesColumns says that the kernel also takes a Strip whose lanes lie side by side.
	TakesColumns bool
}

// A Strip is some lanes of each operand, one after another.
type Strip struct {
	Lanes int
	// IsColumns says that instead Data has a row for each step.
	IsColumns bool
	// Workers is how many goroutines the kernel may use, where there are too few strips to share.
	Workers int
	Data    [MaxOperands][]byte
	steps   [MaxOperands]int
}

// Lane returns one lane of an operand.
func Lane[T any](s *Strip, operand, lane int) []T {
	n := s.steps[operand]
	return mem.Cast[T](s.Data[operand])[lane*n:][:n:n]
}

// IsMarked reports whether a mask, which may be missing, marks a step of a lane.
func (s *Strip) IsMarked(operand, lane, step int) bool {
	k := lane*s.steps[operand] + step
	return s.Data[operand] != nil && s.Data[operand][k/8]>>(k%8)&1 != 0
}

// Scratch is one goroutine's way to the operands, and its kernel's own memory.
type Scratch[K any] struct {
	stages [MaxOperands]tile.Stage
	strip  Strip
	Kernel K
}

// Close lets go of the operands.
func (s *Scratch[K]) Close() {
	for i := range s.stages {
		s.stages[i].Close()
	}
	s.strip = Strip{}
}

// A Pool keeps the scratch of a kernel, whose own memory is a K.
type Pool[K any] struct {
	loop.Pool[Scratch[K], *Scratch[K]]
}

// Run calls kernel for each strip of j.
func (p *Pool[K]) Run(j *Job, kernel func(own *K, s *Strip)) {
	t := j.plan()
	if t.tasks == 0 {
		return
	}
	workers, eachStrip := parallel.Workers(int64(j.Operands[0].View.Len())*int64(j.Cost)), 1
	if t.tasks < workers || t.tasks < 2*workers && t.tasks%workers != 0 {
		workers, eachStrip = 1, workers
	}
	p.Share(workers, t.tasks, nil, func(s *Scratch[K], q *parallel.Queue, _ bool) {
		for i, o := range j.Operands {
			if o.View != nil {
				s.stages[i].Open(o.View, o.Kind)
			}
		}
		for task := range q.Tasks {
			rects := t.rects(task)
			s.strip = Strip{Lanes: rects[0].Rows, IsColumns: t.isColumns, Workers: eachStrip}
			for i, o := range j.Operands {
				s.strip.steps[i] = rects[i].Cols
				if t.isColumns {
					rects[i] = rects[i].T()
				}
				switch {
				case t.steps[i] == 0:
				case o.IsOutput:
					s.strip.Data[i] = s.stages[i].Target(rects[i])
				default:
					s.strip.Data[i] = s.stages[i].Read(rects[i])
				}
			}
			kernel(&s.Kernel, &s.strip)
			for i, o := range j.Operands {
				if o.IsOutput && t.steps[i] > 0 {
					s.stages[i].Write(rects[i], s.strip.Data[i])
				}
			}
		}
	})
}

// A traversal has a task for each strip.
type traversal struct {
	outer                   layout.Nest
	lanes                   layout.Loop
	steps, stride           [MaxOperands]int
	together, strips, tasks int
	isColumns               bool
}

func (j *Job) plan() (t traversal) {
	var layouts [MaxOperands]*layout.Layout
	shape, longest, hasOutput := j.Operands[0].View.Shape, 1, false
	for i, o := range j.Operands {
		if o.View == nil {
			continue
		}
		layouts[i], t.steps[i] = &o.View.Layout, 1
		if len(shape) > 0 {
			t.steps[i], t.stride[i] = shape[j.Axis], o.View.StrideAlong(j.Axis, len(shape))
		}
		if len(shape) > 0 && !o.Stretches {
			t.steps[i] = o.View.Shape[j.Axis]
		}
		longest, hasOutput = max(longest, t.steps[i]), hasOutput || o.IsOutput && o.View.Len() > 0
	}
	if !hasOutput {
		return traversal{}
	}
	nest := layout.NestOf(nil, shape, 1<<j.Axis, layouts[:]...).InStorageOrder(0).Merged()
	t.outer, t.lanes = nest.Without(len(nest) - 1)
	t.together = max(1, 4*tile.Staged/longest)
	for i, o := range j.Operands {
		if o.View != nil && o.View.Kind != elem.Bit && t.lanes.Stride[i] < t.stride[i] { // side by side
			t.together = max(t.together, 4*mem.CacheLine/o.View.Kind.Size())
		}
	}
	const fewestColumns, mostColumns = 16, 256
	t.isColumns = j.TakesColumns && t.lanes.Len >= fewestColumns
	if t.isColumns {
		t.together = mostColumns
	}
	t.strips = layout.CeilDiv(t.lanes.Len, t.together)
	t.tasks = t.outer.Len() * t.strips
	return t
}

func (t *traversal) rects(task int) (rects [MaxOperands]tile.Rect) {
	first := task % t.strips * t.together
	at := t.lanes.Move(t.outer.Move(layout.Offsets{}, task/t.strips), first)
	for i := range rects {
		rects[i] = tile.RectOf(at[i], t.lanes.Stride[i], t.stride[i], min(t.together, t.lanes.Len-first), t.steps[i])
	}
	return rects
}
