package expr

import (
	"cmp"
	"context"
	"errors"

	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// A Stream evaluates an expression on one piece of a series after another, in
// memory that does not grow. It is for one goroutine at a time.
type Stream struct {
	on        Evaluator
	signature *signature // nil before the first piece
	states    []state    // for each step
	rows      int64      // so far
	err       error      // has spoiled the states
}

// A state is what one step knows of the rows so far.
type state struct {
	carry  *op.Carry
	totals []*graph.Cell // never change, once they are filled
}

// NewStream returns a Stream that has seen no row. It computes, and keeps its
// state, on the given evaluator: [CPU], or a device.
func NewStream(on Evaluator) *Stream { return &Stream{on: on} }

// Eval computes the outputs for the next piece, which is the inputs made by
// [Rows] and [MaskRows]. They have one number of rows, which may be 0. An output
// with a row for each row gets the new rows, and a reduction over axis 0 its
// value so far, with positions counted from the start of the series.
//
// Every call builds the same expression, but for the number of rows and the
// elements of the inputs. Another expression is [mat.ErrArgument], as is one that
// needs later rows or all the earlier ones; such errors leave s as it was. After
// an error in the data, or a cancellation under way, s keeps returning that error.
func (s *Stream) Eval(ctx context.Context, outputs ...Output) error {
	if err := cmp.Or(s.checkUsable(), graph.CheckContext(ctx)); err != nil {
		return err
	}
	var p graph.Program
	if err := graph.Build(&p, outputs); err != nil {
		return graph.Refuse(err)
	}
	flow, err := p.Streaming(func(step int) bool { return p.Steps[step].HasRows })
	if err != nil {
		return graph.Refuse(err)
	}
	signed := sign(&p, flow)
	if err := s.signature.checkSame(signed, &p); err != nil {
		return graph.Refuse(err)
	}
	next := piece{Stream: s, program: &p, flow: flow, states: make([]state, len(p.Steps))}
	err = next.eval(ctx)
	if err == nil {
		s.signature, s.rows = signed, s.rows+int64(max(0, flow.Rows))
		next.commit()
	} else if !errors.As(err, new(graph.Refusal)) {
		s.err = err
	}
	return err
}

func (s *Stream) checkUsable() error {
	if s == nil || s.on == nil {
		return errs.New("expr.Stream", mat.ErrArgument, "there is no evaluator: use NewStream(CPU{})")
	}
	if _, isStream := s.on.(*Stream); isStream {
		return errs.New("expr.Stream", mat.ErrArgument, "its evaluator is another Stream")
	}
	return s.err
}

// Clone returns a Stream that goes on from the same place, on its own.
func (s *Stream) Clone() *Stream {
	if s == nil {
		return nil
	}
	clone := *s
	clone.states = make([]state, len(s.states))
	for i, original := range s.states {
		if original.carry != nil {
			clone.states[i].carry = original.carry.Clone()
		}
		for _, total := range original.totals {
			clone.states[i].totals = append(clone.states[i].totals, &graph.Cell{Stored: total.Share(), Type: total.Type})
		}
	}
	return &clone
}

// A piece turns one call of a Stream into an expression that any evaluator can
// run: its scans resume, and its reductions take and give their totals as arrays.
type piece struct {
	*Stream
	program *graph.Program
	flow    *graph.Streaming
	states  []state // after the piece
	outputs []Output
}

func (p *piece) eval(ctx context.Context) error {
	refs := p.program.Rewrite(make([]graph.Ref, len(p.program.Values)), p.replace)
	for _, o := range p.program.Outputs {
		p.outputs = append(p.outputs, Output(graph.To(refs[o.Value], o.Target)))
	}
	return p.on.Eval(ctx, p.outputs...)
}

func (p *piece) replace(step int, inputs []graph.Ref) graph.Ref {
	n, next := p.program.Steps[step].Node, &p.states[step]
	if p.signature != nil {
		*next = p.Stream.states[step]
	}
	switch role := p.flow.Roles[step]; {
	case role.Reduces():
		t := total{piece: p, node: n, inputs: inputs, state: next, before: next.totals}
		return t.build()
	case role == graph.Carried && n.Carry() == nil:
		return n.Rebuild(n.Operation.(graph.Scanner).Resuming(next.resumed()), inputs)
	}
	return n.On(inputs)
}

func (s *state) resumed() *op.Carry {
	if s.carry == nil {
		s.carry = new(op.Carry)
	}
	return s.carry
}

// commit makes the piece's states the stream's.
func (p *piece) commit() {
	for step, old := range p.Stream.states {
		for i, total := range old.totals {
			if total != p.states[step].totals[i] {
				total.Release()
			}
		}
	}
	p.Stream.states = p.states
}
