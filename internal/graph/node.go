// Package graph holds an expression as nodes, and what every evaluator needs to
// know of it: the order of its steps, its outputs, and which steps can share a
// pass over the rows. It touches no element.
package graph

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// A Type is what is known of an array before it is computed.
type Type struct {
	// Layout is row-major. A length that depends on the data is Unknown.
	layout.Layout
	Kind elem.Kind
}

// TypeOf returns the type of an array, or the zero Type for one that is left out.
func TypeOf(k elem.Kind, shape []int) Type {
	if shape == nil {
		return Type{}
	}
	return Type{layout.RowMajor(shape), k}
}

// A Node is an operation with its inputs. It never changes once Apply has returned it.
type Node struct {
	// Check has the operation's name, and the error of the first node that failed.
	layout.Check
	Operation Operation
	Inputs    []Ref
	Type             // of the first result
	More      []Type // of any others

	// HasRows says that the node is, or depends on, the next rows of a series.
	HasRows bool
	// IsDeferred says that a length of an input is Unknown, so the node is checked again when it runs.
	IsDeferred bool

	flow    Flow
	isTrial bool  // its lengths are made up, and may pass the limits
	empty   error // see deferEmpty
	depth   int   // the longest way from a source
	callers *callers
	room    [2]Ref
}

// A Ref is one result of a node.
type Ref struct {
	Node *Node
	Part int
}

// Type returns the type of r, which has not failed.
func (r Ref) Type() *Type {
	if r.Part == 0 {
		return &r.Node.Type
	}
	return &r.Node.More[r.Part-1]
}

// Err returns r's error. The zero Ref has one.
func (r Ref) Err() error {
	if r.Node == nil {
		return errZero
	}
	return r.Node.Err
}

const zeroValue = "an Array or a Mask is a zero value: make it with Of, Rows or an operation"

var errZero = errs.New("expr", errs.ErrArgument, zeroValue)

// An Array is what expr.Array and, with words for elements, expr.Mask are defined as.
type Array[T any] struct {
	_   [0]T // keeps one element type from converting to another
	ref Ref
}

// ArrayOf returns r, whose elements have type T.
func ArrayOf[T any](r Ref) Array[T] { return Array[T]{ref: r} }

// Ref returns the result that a stands for.
func (a Array[T]) Ref() Ref { return a.ref }

// An Operation is what a node does, with the arguments that are not arrays.
type Operation interface {
	// Check applies the descriptor's rules to the types of n's inputs, and sets those of its results.
	Check(n *Node)
	// Cut says what becomes of the operation if its results are cut into blocks on
	// an axis. It sets along[i] to the axis of input i that runs with that one, and
	// leaves it at None if every block needs all of the input.
	Cut(n *Node, axis int, along []int) Role
	// Arguments returns those of the function that are neither arrays nor options, in its order.
	Arguments() []any
}

// None stands for an axis, a step or a slot that is not there.
const None = -1

// A Role is what an axis is to an operation.
type Role uint8

// The roles.
const (
	Whole   Role = iota // a result may need any position on the axis
	Ahead               // it needs later ones
	Serial              // it needs only its own, but in order and on the caller's goroutine
	Tallied             // there is one result for all the positions, which a stream can merge but a pass cannot
	Free                // it needs only its own
	Carried             // it needs earlier ones, which a state sums up
	Folded              // there is one result for all the positions of the first input
)

// AllowsBlocks reports whether a pass may cut an axis that has this role.
func (r Role) AllowsBlocks() bool { return r >= Free }

// IsSequential reports whether the blocks must come in order.
func (r Role) IsSequential() bool { return r >= Carried }

// Reduces reports whether a result stands for all the positions on the axis.
func (r Role) Reduces() bool { return r == Folded || r == Tallied }

// An Overwriter is an Operation whose function costs no copy if its dst is exactly an input.
type Overwriter interface{ Overwrites() bool }

// Apply returns the first result of the named operation on the inputs, or the first of them that has failed.
func Apply(name string, o Operation, inputs ...Ref) Ref { return apply(name, o, inputs, nil) }

func apply(name string, o Operation, inputs []Ref, from *callers) Ref {
	n := &Node{Operation: o, callers: from}
	n.Package, n.Op, n.Inputs = "expr", name, append(n.room[:0], inputs...)
	for _, in := range inputs {
		switch {
		case in.Node == nil:
			n.Fail(errs.ErrArgument, zeroValue)
		case in.Node.Err != nil:
			return in
		default:
			n.depth, n.HasRows = max(n.depth, in.Node.depth+1), n.HasRows || in.Node.HasRows
			n.IsDeferred = n.IsDeferred || slices.Contains(in.Type().Shape, Unknown)
		}
	}
	switch {
	case n.Err != nil:
	case n.IsDeferred:
		n.checkUnknown()
	default:
		o.Check(n)
		n.deferEmpty()
	}
	if n.Err != nil || n.IsDeferred || n.HasRows && (n.foresee() || n.empty != nil) {
		n.Trace()
		n.Err = n.Blame(n.Err)
	}
	return Ref{Node: n}
}

// Rebuild returns a node that has n's name and caller.
func (n *Node) Rebuild(o Operation, inputs []Ref) Ref { return apply(n.Op, o, inputs, n.callers) }

// Failed returns the result of an operation on the inputs whose other arguments have failed c.
func Failed(c *layout.Check, inputs ...Ref) Ref { return Apply(c.Op, failure{err: c.Err}, inputs...) }

type failure struct {
	Source
	err error
}

func (f failure) Check(n *Node) { n.Err = f.err }

// In returns the type of input i.
func (n *Node) In(i int) *Type { return n.Inputs[i].Type() }

// Result sets the type of n's first result.
func (n *Node) Result(k elem.Kind, shape []int) { n.Type = n.typeOf(k, shape) }

// NextResult gives n a further result.
func (n *Node) NextResult(k elem.Kind, shape []int) { n.More = append(n.More, n.typeOf(k, shape)) }

func (n *Node) typeOf(k elem.Kind, shape []int) Type {
	for _, in := range n.Inputs {
		if t := in.Type(); t.Kind == k && t.Shape != nil && slices.Equal(t.Shape, shape) {
			return *t // which has passed the limits
		}
	}
	if n.Err == nil && !n.isTrial && !slices.Contains(shape, Unknown) {
		n.Size(shape, k)
	}
	return Type{layout.RowMajor(shape), k}
}

// Extent returns the length of an axis that has the given role.
func (n *Node) Extent(axis int, r Role) int {
	if r == Folded {
		return n.In(0).Shape[axis]
	}
	return n.Shape[axis]
}

// RoleOf is Cut for any axis of any node. Along has room for each input.
func (n *Node) RoleOf(axis int, along []int) Role {
	for i := range along {
		along[i] = None
	}
	if n.IsDeferred || axis >= len(n.Shape) {
		return Whole
	}
	return n.Operation.Cut(n, axis, along)
}

// Broadcast is Cut for an operation whose inputs broadcast to its result.
func (n *Node) Broadcast(axis int, along []int) Role {
	for i := range along {
		along[i] = max(None, axis-len(n.Shape)+len(n.In(i).Shape))
	}
	return Free
}
