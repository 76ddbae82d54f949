package fuse

import (
	"slices"

	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/mem"
)

// A pass is a graph.Pass, with its blocks and a place for each value.
type pass struct {
	*evaluation
	grid
	steps       []step
	slotBytes   []int // of each buffer that a worker needs
	spent       []int // the whole values that no later pass takes
	operandRoom []operand
}

// A step is a graph.Step in a pass.
type step struct {
	*graph.Step
	roles   [cutAxes]graph.Role
	in, out []operand
	// formulaEnd is the number of the step after those of its formula, or 0 if it is in none.
	formulaEnd int
}

// An operand is a value as one step sees it.
type operand struct {
	value int
	// along has the value's axis that is cut with each of the pass's, or graph.None.
	along [cutAxes]int
	// from is the result, in the same pass, that an input is. It is nil for other operands.
	from *operand
	// slot is the worker's buffer that has the block, or graph.None if that is used where it lies in the whole.
	slot    int
	isKept  bool  // a result is wanted after the pass
	isInner bool  // only its own formula sees it
	lastUse *step // of a result, in the pass
}

var uncut = [cutAxes]int{graph.None, graph.None, graph.None, graph.None}

func (e *evaluation) plan() []*pass {
	planned := e.Plan()
	e.passes, e.results = resized(e.passes, len(planned)), mem.Zeroed(e.results, len(e.Values))
	last, passes, results := e.LastPasses(planned), e.passes, e.results
	for number, p := range passes {
		if p == nil {
			p = &pass{evaluation: e}
		}
		passes[number], p.slotBytes, p.spent = p, p.slotBytes[:0], p.spent[:0]
	}
	for number, p := range passes {
		p.gatherMappings(planned[number])
		p.link(planned[number], results)
		for i := range p.steps {
			for j := range p.steps[i].out {
				out := &p.steps[i].out[j]
				isOutput := e.Values[out.value].IsOutput
				out.isKept, results[out.value] = isOutput || last[out.value] > number, nil
				if user := passes[max(number, last[out.value])]; !isOutput {
					user.spent = append(user.spent, out.value)
				}
			}
		}
		p.findFormulas()
		p.pickGrid()
		if !p.isOneCall() {
			p.pickSlots()
		}
	}
	return passes
}

// link makes the steps. It notes their results, by value, in results.
func (p *pass) link(steps graph.Pass, results []*operand) {
	count := 0
	for _, number := range steps {
		count += len(p.Steps[number].In) + 1 + len(p.Steps[number].More)
	}
	p.steps, p.operandRoom = mem.Zeroed(p.steps, len(steps)), slices.Grow(p.operandRoom[:0], count)
	room := p.operandRoom
	for i, number := range steps {
		s := &p.steps[i]
		s.Step = &p.Steps[number]
		for _, value := range s.In {
			room = append(room, operand{value: value, along: uncut, from: results[value], slot: graph.None})
			if from := results[value]; from != nil {
				from.lastUse = s
			}
		}
		s.in, room = room, room[len(room):]
		for value := s.Out; value < s.End; value++ {
			room = append(room, operand{value: value, along: uncut, slot: graph.None})
			results[value] = &room[len(room)-1]
		}
		s.out, room = room, room[len(room):]
	}
}

// isOneCall reports whether the pass is a single step that is best left to its own
// loop, which has its own ways to use threads. Blocks would let a long scan be cancelled.
func (p *pass) isOneCall() bool {
	if len(p.steps) > 1 {
		return false
	}
	s := &p.steps[0]
	role := s.roleOn(p.travel)
	return p.blocks() == 1 || s.IsView() || role == graph.Folded || role == graph.Carried && p.ctx.Done() == nil
}

func (s *step) roleOn(axis int) graph.Role {
	if axis == graph.None {
		return graph.Free
	}
	return s.roles[axis]
}

// mayReplace reports whether the last pass may compute a value over an input of
// the same shape: it is the last step, and each block reads only its own part of the input.
func (p *pass) mayReplace(input, value int) bool {
	last := &p.steps[len(p.steps)-1]
	if last.Out != value || !p.mayOverwrite(last, input) || p.mayRetry() {
		return false
	}
	for _, s := range p.Steps {
		if s.IsView() && (slices.Contains(s.In, input) || p.Steps[p.Values[s.In[0]].Step].IsView()) {
			return false
		}
	}
	for _, s := range p.steps {
		if slices.ContainsFunc(s.in, func(in operand) bool { return in.value == input && in.along != last.out[0].along }) {
			return false
		}
	}
	return true
}

func (p *pass) mayRetry() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool {
		d, doubts := s.Operation.(Doubter)
		return doubts && s.roleOn(p.travel) == graph.Folded && d.Doubts(s.Node)
	})
}

// blockLen returns the elements in o's part of a block of the given size. The value has the given shape.
func (o *operand) blockLen(shape []int, size *[cutAxes]int) int {
	n := 1
	for axis, length := range shape {
		if cut := slices.Index(o.along[:], axis); cut != graph.None {
			length = size[cut]
		}
		n *= length
	}
	return n
}
