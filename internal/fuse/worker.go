package fuse

import (
	"fmt"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/kernel/chain"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/parallel"
)

// A worker takes blocks through the steps of a pass, on one goroutine.
type worker struct {
	*run
	size     [cutAxes]int    // of the blocks that the views are for
	blocks   []Block         // for each step
	calls    []call          // for each step of a formula
	programs []chain.Program // for the calls to use
	tiles    mem.Buffer
	states   []any // for each step, in the worker's own stripe
	slots    []mem.Buffer
	views    []array.View // the storage of every In and Out
	lengths  []int        // and of their layouts
	scratch  Scratch
}

var workers mem.Pool[worker]

func (r *run) hire() *worker {
	w := workers.Get()
	w.run, w.size = r, [cutAxes]int{}
	w.blocks, w.states, w.slots = resized(w.blocks, len(r.steps)), resized(w.states, len(r.steps)), resized(w.slots, len(r.slotBytes))
	w.calls, w.programs = resized(w.calls, len(r.steps)), resized(w.programs, len(r.steps))
	for slot, bytes := range r.slotBytes {
		w.slots[slot].Take(bytes)
	}
	count := 0
	for range r.operands {
		count++
	}
	w.views = resized(w.views, count)
	views := w.views
	for i := range r.steps {
		s, b := &r.steps[i], &w.blocks[i]
		*b = Block{Node: s.Node, IsPart: r.blocks() > 1, Axis: graph.None, IsRetry: r.isRetry, Scratch: &w.scratch, prepared: b.prepared}
		b.In, b.Out, views = views[:len(s.in)], views[len(s.in):][:len(s.out)], views[len(s.in)+len(s.out):]
		if s.roleOn(r.travel).IsSequential() {
			b.Axis = r.travel
			for j := range min(len(s.in), len(b.wholes)) {
				b.wholes[j] = r.steadyWhole(s, &s.in[j])
			}
		}
		if out := &s.out[0]; out.slot == graph.None && out.lastUse == nil {
			isInput := func(in operand) bool { return in.from == nil && r.whole[in.value].Overlaps(&r.whole[out.value]) }
			b.Policy = loop.PolicyFor(&r.whole[out.value], slices.ContainsFunc(s.in, isInput))
		}
		b.Policy.Threads = 1
	}
	return w
}

// steadyWhole returns an input that has its step's shape and is read where it lies, unless a result takes its place.
func (p *pass) steadyWhole(s *step, in *operand) *array.View {
	whole, last := &p.whole[in.value], p.steps[len(p.steps)-1].Out // see mayReplace
	if in.slot != graph.None || in.from != nil || !slices.Equal(whole.Shape, s.Shape) || whole.Overlaps(&p.whole[last]) {
		return nil
	}
	return whole
}

// resized returns a slice of length n, with the elements that s has room for.
func resized[E any](s []E, n int) []E { return slices.Grow(s[:cap(s)], max(0, n-cap(s)))[:n] }

func (w *worker) leave() {
	for i := range w.blocks {
		b := &w.blocks[i]
		if b.IsDoubtful {
			w.isDoubtful.Store(true)
		}
		b.Node, b.State, b.wholes = nil, nil, [2]*array.View{}
	}
	clear(w.states)
	clear(w.views)
	clear(w.calls)
	w.run = nil
	workers.Put(w)
}

// lay sets the views for blocks of a size. Those that lie in a whole array are moved to each block.
func (w *worker) lay(size [cutAxes]int) {
	w.size, w.lengths = size, w.lengths[:0]
	for i := range w.steps {
		s, b := &w.steps[i], &w.blocks[i]
		for j := range s.in {
			w.layOperand(&b.In[j], &s.in[j])
		}
		for j := range s.out {
			w.layOperand(&b.Out[j], &s.out[j])
		}
		b.isPrepared = false
	}
	for i := 0; i < len(w.steps); i = max(i+1, w.steps[i].formulaEnd) {
		if end := w.steps[i].formulaEnd; end > 0 {
			w.layFormula(i, end)
		}
	}
}

func (w *worker) layOperand(v *array.View, o *operand) {
	value := &w.Values[o.value]
	if o.slot == graph.None && o.along == uncut {
		*v = w.whole[o.value]
		return
	}
	shape := w.copyOf(value.Shape)
	for cut, axis := range o.along {
		if axis != graph.None {
			shape[axis] = w.size[cut]
		}
	}
	*v = array.View{Layout: layout.Layout{Shape: shape, Strides: w.whole[o.value].Strides}, Kind: value.Kind}
	if o.slot == graph.None {
		return
	}
	v.Strides = w.copyOf(shape)
	n := 1
	for axis, length := range slices.Backward(shape) {
		v.Strides[axis], n = n, n*length
	}
	v.Data = w.slots[o.slot].Take(v.Kind.Bytes(n))
}

func (w *worker) copyOf(lengths []int) []int {
	w.lengths = append(w.lengths, lengths...)
	return slices.Clip(w.lengths[len(w.lengths)-len(lengths):])
}

// partOf returns where an operand's block, of the given shape, lies in the whole value.
func (w *worker) partOf(o *operand, shape []int, origin *[cutAxes]int) array.View {
	whole, offset := &w.whole[o.value], 0
	for cut, axis := range o.along {
		if axis != graph.None {
			offset += origin[cut] * whole.Strides[axis]
		}
	}
	return whole.With(layout.Layout{Shape: shape, Strides: whole.Strides}, offset)
}

// runBlock takes one block through the steps. In a pipeline it takes every one
// of its turns, even after a failure, since later blocks wait for them.
func (w *worker) runBlock(stripe, block int, states []any, turns []parallel.Turn) {
	origin, size := w.locate(stripe, block)
	if size != w.size {
		w.lay(size)
	}
	isLast, checked := block == w.length()-1, -longestFormula
	for i, end := 0, 0; i < len(w.steps); i = end {
		end = i + 1
		if w.calls[i].cols > 0 {
			end = w.steps[i].formulaEnd
		}
		if turns != nil && w.blocks[i].Axis != graph.None {
			turns[i].Wait(block)
			w.blocks[i].turn = &turns[i]
		}
		var err error
		if i >= checked+longestFormula {
			checked, err = i, w.ctx.Err()
		}
		if err == nil && !w.isStopped.Load() {
			for j := i; j < end; j++ {
				b := &w.blocks[j]
				b.Origin, b.IsLast, b.State = origin, isLast, &states[j]
			}
			err = w.runSteps(i, end)
		}
		if err != nil {
			w.fail(block*w.stripes()+stripe, err)
		}
		w.blocks[i].HandOn()
	}
}

// runSteps runs one step, or a formula.
func (w *worker) runSteps(first, end int) error {
	for i := first; i < end; i++ {
		w.fetch(&w.steps[i], &w.blocks[i])
	}
	s, b := &w.steps[first], &w.blocks[first]
	if w.calls[first].cols > 0 {
		runFormula(w.calls[first:end], b.Out[0].Shape)
	} else if viewer, isView := s.Operation.(graph.Viewer); isView {
		arranged := viewer.View(&b.In[0], b.Out[0].Shape)
		elementwise.Copy(&b.Out[0], &arranged)
	} else if err := s.Operation.(Operation).Run(b); err != nil {
		return w.locateError(s, b, err)
	}
	for i := first; i < end && (b.IsLast || s.roleOn(w.travel) != graph.Folded); i++ {
		w.storeMasks(&w.steps[i], &w.blocks[i])
	}
	return nil
}

// fetch moves a step's views to its block, and gathers the inputs that cannot be read where they lie.
func (w *worker) fetch(s *step, b *Block) {
	for j := range s.in {
		switch in, v := &s.in[j], &b.In[j]; {
		case in.along == uncut:
		case in.slot == graph.None:
			v.Data = w.partOf(in, v.Shape, &b.Origin).Data
		case in.from == nil:
			part := w.partOf(in, v.Shape, &b.Origin)
			clearSpareBits(v)
			elementwise.Copy(v, &part)
		}
	}
	for j := range s.out {
		if out, v := &s.out[j], &b.Out[j]; out.slot == graph.None {
			v.Data = w.partOf(out, v.Shape, &b.Origin).Data
		} else {
			clearSpareBits(v)
		}
	}
}

func (w *worker) storeMasks(s *step, b *Block) {
	for j := range s.out {
		if out := &s.out[j]; out.isKept && out.slot != graph.None {
			part := w.partOf(out, b.Out[j].Shape, &b.Origin)
			w.storing.Lock()
			elementwise.PutBits(&part, &b.Out[j])
			w.storing.Unlock()
		}
	}
}

// locateError says where the positions that an error gives count from.
func (w *worker) locateError(s *step, b *Block, err error) error {
	if b.Origin != [cutAxes]int{} {
		err = fmt.Errorf("%w, counted from %v", err, b.Origin[:min(cutAxes, len(s.Shape))])
	}
	return s.Blame(err)
}
