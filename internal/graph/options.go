package graph

import "github.com/cumulus/cumulus/internal/op"

// Options are the options of a scan. Those with an array stand for the last inputs of its node.
type Options struct {
	Plain  []op.Option  // flags and numbers
	Arrays []op.Options // one option for each of those inputs
	// Carry is set in a stream. The step moves it on, wherever it runs.
	Carry *op.Carry
}

// A Scanner is an Operation that takes options.
type Scanner interface {
	Options() *Options
	// Resuming returns the same operation with a Carry.
	Resuming(c *op.Carry) Operation
}

// Options returns those of n's operation, or nil.
func (n *Node) Options() *Options {
	if s, scans := n.Operation.(Scanner); scans {
		return s.Options()
	}
	return nil
}

// Carry returns the state that n's operation resumes, or nil.
func (n *Node) Carry() *op.Carry {
	if o := n.Options(); o != nil {
		return o.Carry
	}
	return nil
}

// ListOptions returns the options of node n as a function takes them. Argument
// gives an input in the back end's form, and carry may be nil.
func ListOptions[O op.AnyOption](n *Node, carry *op.Carry, argument func(input int) any) []O {
	o := n.Options()
	list := make([]O, 0, len(o.Plain)+len(o.Arrays)+1)
	for _, plain := range o.Plain {
		list = append(list, O(plain))
	}
	for i, which := range o.Arrays {
		input := len(n.Inputs) - len(o.Arrays) + i
		list = append(list, O(op.With(which, op.Argument{Value: argument(input), Kind: n.In(input).Kind})))
	}
	if carry != nil {
		list = append(list, O(op.With(op.Resume, op.Argument{Value: carry})))
	}
	return list
}
