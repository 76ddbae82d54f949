package graph

import (
	"slices"

	"github.com/cumulus/cumulus/internal/errs"
)

// A Flow is how a step's results change as a stream goes on.
type Flow uint8

// The flows.
const (
	Fixed  Flow = iota // they do not depend on the series
	Totals             // they sum up the rows so far
	ByRow              // they have a row for each new row
)

// A Streaming is how the steps of a Program run in a stream.
type Streaming struct {
	Flows []Flow
	Roles []Role // of axis 0, for the steps that take rows; else Whole
	Rows  int    // in this piece, or None if no input has rows
}

// Streaming checks that no row of a result needs anything but the rows so far.
// HasRows says which inputs are the next rows of the series.
func (p *Program) Streaming(hasRows func(step int) bool) (*Streaming, error) {
	f := &Streaming{make([]Flow, len(p.Steps)), make([]Role, len(p.Steps)), None}
	for i, s := range p.Steps {
		var err error
		if s.IsInput() && hasRows(i) {
			f.Flows[i], err = ByRow, f.count(s.Node)
		} else {
			f.Flows[i], f.Roles[i], err = s.flowFrom(func(input int) Flow { return f.Flows[p.Values[s.In[input]].Step] })
			err = s.Blame(err)
		}
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *Streaming) count(input *Node) error {
	switch {
	case len(input.Shape) == 0:
		return input.Errorf(errs.ErrArgument, "an array of rank 0 has no rows")
	case f.Rows != None && f.Rows != input.Shape[0]:
		return input.Errorf(errs.ErrArgument, "one input has %d rows and another %d, but a piece of a stream has one length", f.Rows, input.Shape[0])
	}
	f.Rows = input.Shape[0]
	return nil
}

// flowFrom returns n's flow, given those of its inputs, and the role of any rows that it takes.
// The error says why a stream cannot have n.
func (n *Node) flowFrom(flowOf func(input int) Flow) (Flow, Role, error) {
	flow := Fixed
	for i := range n.Inputs {
		flow = max(flow, flowOf(i))
	}
	if flow != ByRow {
		return flow, Whole, nil
	}
	along := make([]int, len(n.Inputs))
	role := n.RoleOf(0, along)
	if role.Reduces() {
		flow = Totals
	}
	refuse := func(format string, args ...any) (Flow, Role, error) {
		return flow, role, errs.New(n.Package+"."+n.Op, errs.ErrArgument, format, args...)
	}
	switch {
	case slices.Contains(n.Shape, Unknown) || n.IsDeferred:
		return refuse("its length depends on the data, so in a stream it has no row for each row")
	case role == Ahead:
		return refuse("as it is called it needs later rows, which a stream does not have")
	case role == Whole:
		return refuse("it needs all the rows at once, or moves them from axis 0, which a stream cannot do")
	}
	for i, in := range n.Inputs {
		switch shape := in.Type().Shape; {
		case flowOf(i) == Totals:
			return refuse("it uses a total of all the rows (from %s) in each row, which needs later rows", in.Node.Op)
		case flowOf(i) == ByRow && along[i] != 0:
			return refuse("each row of its result needs other rows of the input of shape %v, which a stream does not keep", shape)
		case flowOf(i) == Fixed && along[i] != None && shape[along[i]] != 1:
			return refuse("the input of shape %v changes from row to row, so in a stream it must come from Rows", shape)
		}
	}
	return flow, role, nil
}

// foresee notes the flow of a node that HasRows, and reports whether a stream would refuse it.
func (n *Node) foresee() (isRefused bool) {
	if n.IsInput() {
		n.flow = ByRow
		return false
	}
	var err error
	n.flow, _, err = n.flowFrom(func(input int) Flow { return n.Inputs[input].Node.flow })
	return err != nil
}

// ReadByRows reports, for each Value, whether it has so many rows, is used, and is read only a row at a time.
func (p *Program) ReadByRows(rows int) []bool {
	byRows := make([]bool, len(p.Values))
	for i, v := range p.Values {
		byRows[i] = len(v.Shape) > 0 && v.Shape[0] == rows && (v.LastUse != v.Step || v.IsOutput)
	}
	for _, s := range p.Steps {
		along := make([]int, len(s.In))
		s.RoleOf(0, along)
		for i, in := range s.In {
			byRows[in] = byRows[in] && along[i] == 0
		}
	}
	return byRows
}
