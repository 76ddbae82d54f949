package graph

import (
	"cmp"
	"slices"

	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// A Program is the nodes that some outputs need, each once and after its inputs.
type Program struct {
	Steps   []Step
	Values  []Value
	Outputs []Delivery

	edges   []int // the storage of every In
	numbers map[*Node]int
	stack   []visit
	check   layout.Check
	planner planner
}

// A Step is a node, with the numbers of its Values.
type Step struct {
	*Node
	In       []int
	Out, End int // its results are from Out to before End
}

// A Value is one result of a Step.
type Value struct {
	*Type
	Step     int
	LastUse  int // the last step that takes it, or its own
	IsOutput bool
}

// A Delivery is an Output of a Program.
type Delivery struct {
	Value   int
	Target  Target
	IsGiven bool // the target has an array to be filled
}

// Build makes p, which is zero or has been Reset, the program for the outputs.
func Build[O AnyOutput](p *Program, outputs []O) error {
	c := &p.check
	*c = layout.Check{Package: "expr", Op: "Eval"}
	for i, each := range outputs {
		o := Output(each)
		if o.target == nil {
			return errs.New("expr.Eval", errs.ErrArgument, "output %d is a zero value: make it with To", i)
		}
		if err := o.ref.Err(); err != nil {
			return err
		}
		p.add(o.ref.Node)
		value, given := p.valueOf(o.ref), o.target.Given(c)
		if shape := o.ref.Type().Shape; given != nil && !slices.Contains(shape, Unknown) {
			c.Dst("dst", given, shape)
		}
		if earlier := slices.IndexFunc(p.Outputs, func(d Delivery) bool { return d.Target == o.target }); earlier >= 0 {
			c.Fail(errs.ErrArgument, "outputs %d and %d go to one variable", earlier, i)
		}
		p.Values[value].IsOutput = true
		p.Outputs = append(p.Outputs, Delivery{value, o.target, given != nil})
	}
	return c.Err
}

// CheckEmpty returns the error of the first reduction that has had no row.
func (p *Program) CheckEmpty() error {
	for _, s := range p.Steps {
		if s.empty != nil {
			return s.Blame(s.empty)
		}
	}
	return nil
}

// CheckOverlap refuses given outputs for which overlap holds.
func (p *Program) CheckOverlap(overlap func(a, b Target) bool) error {
	for i, a := range p.Outputs {
		for j, b := range p.Outputs[:i] {
			if a.IsGiven && b.IsGiven && overlap(a.Target, b.Target) {
				return errs.New("expr.Eval", errs.ErrArgument, "outputs %d and %d overlap", j, i)
			}
		}
	}
	return nil
}

// OverlapOnHost reports whether two given targets share the host's memory.
func OverlapOnHost(a, b Target) bool {
	x, isHost := a.(HostTarget)
	y, isHostToo := b.(HostTarget)
	if !isHost || !isHostToo {
		return false
	}
	v, w := x.View(), y.View()
	return v.Overlaps(&w)
}

// Reset lets go of the nodes, and keeps the memory.
func (p *Program) Reset() {
	clear(p.Steps)
	clear(p.Values)
	clear(p.Outputs)
	p.Steps, p.Values, p.Outputs, p.edges, p.numbers = p.Steps[:0], p.Values[:0], p.Outputs[:0], p.edges[:0], nil
}

// A visit is a node whose inputs are being added.
type visit struct {
	node *Node
	next int // the input, after the deepest
}

// add appends root and all that it needs, with a stack of its own since a chain may
// be very long. The deepest input goes first, so that few results wait for their use.
func (p *Program) add(root *Node) {
	if p.stepOf(root) != None {
		return
	}
	p.stack = append(p.stack, visit{root, None})
	for len(p.stack) > 0 {
		top := &p.stack[len(p.stack)-1]
		n, i := top.node, top.next
		top.next++
		switch {
		case i == len(n.Inputs) || len(n.Inputs) == 0:
			top.node, p.stack = nil, p.stack[:len(p.stack)-1]
			p.append(n)
			continue
		case i == None:
			i = slices.IndexFunc(n.Inputs, func(in Ref) bool { return in.Node.depth == n.depth-1 })
		}
		if in := n.Inputs[i].Node; p.stepOf(in) == None {
			p.stack = append(p.stack, visit{in, None})
		}
	}
}

func (p *Program) append(n *Node) {
	step, first := len(p.Steps), len(p.edges)
	for _, in := range n.Inputs {
		value := p.valueOf(in)
		p.edges, p.Values[value].LastUse = append(p.edges, value), step
	}
	p.Steps = append(p.Steps, Step{n, p.edges[first:], len(p.Values), len(p.Values) + 1 + len(n.More)})
	for part := range 1 + len(n.More) {
		p.Values = append(p.Values, Value{Type: Ref{n, part}.Type(), Step: step, LastUse: step})
	}
	switch {
	case p.numbers != nil:
		p.numbers[n] = step
	case step == fewSteps:
		p.numbers = map[*Node]int{}
		for i, s := range p.Steps {
			p.numbers[s.Node] = i
		}
	}
}

// fewSteps are searched sooner than a map is made.
const fewSteps = 32

func (p *Program) stepOf(n *Node) int {
	if p.numbers == nil {
		for i := len(p.Steps) - 1; i >= 0; i-- {
			if p.Steps[i].Node == n {
				return i
			}
		}
	} else if step, found := p.numbers[n]; found {
		return step
	}
	return None
}

func (p *Program) valueOf(r Ref) int { return p.Steps[p.stepOf(r.Node)].Out + r.Part }

// Rewrite builds p's graph anew, and returns what stands for each Value. Replace
// gets a step's number and its new inputs, and returns its new first result.
// Refs has an entry for each Value, and those that are set stay as they are.
func (p *Program) Rewrite(refs []Ref, replace func(step int, inputs []Ref) Ref) []Ref {
	var inputs []Ref
	for i, s := range p.Steps {
		inputs = inputs[:0]
		for _, in := range s.In {
			inputs = append(inputs, refs[in])
		}
		first := replace(i, inputs)
		for v := s.Out; v < s.End; v++ {
			refs[v] = cmp.Or(refs[v], Ref{first.Node, first.Part + v - s.Out})
		}
	}
	return refs
}

// On returns the first result of n's operation on the given inputs, which is n's own if they are.
func (n *Node) On(inputs []Ref) Ref {
	if slices.Equal(inputs, n.Inputs) {
		return Ref{Node: n}
	}
	return n.Rebuild(n.Operation, inputs)
}

// Merge has the users of each Value that is a key take the other, which is earlier and the same array.
func (p *Program) Merge(same map[int]int) {
	replace := func(value *int) {
		if other, found := same[*value]; found {
			*value = other
		}
	}
	for _, s := range p.Steps {
		for i := range s.In {
			replace(&s.In[i])
		}
	}
	for i := range p.Outputs {
		replace(&p.Outputs[i].Value)
	}
	for value, other := range same {
		from, to := &p.Values[value], &p.Values[other]
		to.LastUse, to.IsOutput = max(to.LastUse, from.LastUse), to.IsOutput || from.IsOutput
		from.LastUse, from.IsOutput = from.Step, false
	}
}
