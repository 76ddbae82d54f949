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
	ByRow              // they have a row for each new row
	Totals             // they sum up the rows so far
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
		switch takes := f.flowsInto(p, &s); {
		case s.IsInput() && hasRows(i):
			f.Flows[i], err = ByRow, f.count(s.Node)
		case takes[ByRow]:
			f.Flows[i] = ByRow
			f.Roles[i], err = f.roleOf(p, &s)
			if f.Roles[i] == Folded {
				f.Flows[i] = Totals
			}
		case takes[Totals]:
			f.Flows[i] = Totals
		}
		if err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *Streaming) flowsInto(p *Program, s *Step) (takes [Totals + 1]bool) {
	for _, in := range s.In {
		takes[f.Flows[p.Values[in].Step]] = true
	}
	return takes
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

// roleOf returns the role of the rows in a step that takes some, or why a stream cannot have it.
func (f *Streaming) roleOf(p *Program, s *Step) (Role, error) {
	along := make([]int, len(s.In))
	role := s.RoleOf(0, along)
	switch {
	case slices.Contains(s.Shape, Unknown) || s.IsDeferred:
		return role, s.Errorf(errs.ErrArgument, "its length depends on the data, so in a stream it has no row for each row")
	case role == Ahead:
		return role, s.Errorf(errs.ErrArgument, "as it is called it needs later rows, which a stream does not have")
	case role == Whole:
		return role, s.Errorf(errs.ErrArgument, "it needs all the rows at once, or moves them from axis 0, which a stream cannot do")
	}
	for i, in := range s.In {
		v := &p.Values[in]
		switch flow := f.Flows[v.Step]; {
		case flow == Totals:
			return role, s.Errorf(errs.ErrArgument, "it uses a total of all the rows (from %s) in each row, which needs later rows", p.Steps[v.Step].Op)
		case flow == ByRow && along[i] != 0:
			return role, s.Errorf(errs.ErrArgument, "each row of its result needs other rows of the input of shape %v, which a stream does not keep", v.Shape)
		case flow == Fixed && along[i] != None && v.Shape[along[i]] != 1:
			return role, s.Errorf(errs.ErrArgument, "the input of shape %v changes from row to row, so in a stream it must come from Rows", v.Shape)
		}
	}
	return role, nil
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
