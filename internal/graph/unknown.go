package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// Unknown is a length that depends on the data.
const Unknown = -1

// A Guesser is an Operation that sets its own results' types when a length of an input is Unknown.
type Guesser interface{ Guess(n *Node) }

// long stands in for a length that lets slices and the like through.
const long = 1 << 24

// mostTrials bounds the search for lengths that pass.
const mostTrials = 4096

// checkUnknown checks n with several lengths in place of the unknown ones. It
// fails if all do, and a length of a result is known if all the others agree on it.
func (n *Node) checkUnknown() {
	if g, guesses := n.Operation.(Guesser); guesses {
		g.Guess(n)
		return
	}
	lengths, unknowns := []int{long, long + 1, 0, 1, 2}, 0
	for i := range n.Inputs {
		for _, length := range n.In(i).Shape {
			if length == Unknown {
				unknowns++
			} else if !slices.Contains(lengths, length) {
				lengths = append(lengths, length)
			}
		}
	}
	var err error
	takesAny := false
	for _, length := range lengths {
		err = n.try(func() int { return length })
		takesAny = takesAny || length == long && err == nil
	}
	// If some are bound, they may have to differ, and the others may be free.
	trials := min(math.Pow(float64(len(lengths)), float64(unknowns)), mostTrials)
	for digits := 0; unknowns > 1 && !takesAny && digits < int(trials); digits++ {
		rest := digits
		_ = n.try(func() (length int) {
			length, rest = lengths[rest%len(lengths)], rest/len(lengths)
			return length
		})
	}
	if n.Shape == nil {
		n.Err = fmt.Errorf("%w (with %d for the lengths that depend on the data)", err, lengths[len(lengths)-1])
	}
}

// try checks n with the next length for each unknown one, and narrows n's results to what holds for these too.
func (n *Node) try(next func() int) error {
	trial := n.withLengths(func(_, length int) int {
		if length == Unknown {
			return next()
		}
		return length
	})
	switch {
	case trial.Err != nil:
	case n.Shape == nil:
		n.Type, n.More = trial.Type, trial.More
	default:
		n.keepCommon(trial.Type)
		for i := range n.More {
			n.More[i].keepCommon(trial.More[i])
		}
	}
	return trial.Err
}

func (t *Type) keepCommon(other Type) {
	t.Layout = layout.RowMajor(t.Shape)
	for axis, length := range other.Shape {
		if t.Shape[axis] != length {
			t.Shape[axis] = Unknown
		}
	}
}

// withLengths returns n, checked for inputs whose lengths have been replaced.
func (n *Node) withLengths(replace func(axis, length int) int) *Node {
	types := make([]Type, len(n.Inputs))
	for i := range types {
		types[i] = *n.In(i)
		if shape := slices.Clone(types[i].Shape); shape != nil {
			for axis, length := range shape {
				shape[axis] = replace(axis, length)
			}
			types[i].Layout = layout.RowMajor(shape)
		}
	}
	return n.withTypes(types, true)
}

// Recheck returns a node that IsDeferred as it is for the inputs that it has got.
func (n *Node) Recheck(types []Type) (*Node, error) {
	checked := n.withTypes(types, false)
	fits := func(said, is int) bool { return said == is || said == Unknown }
	if checked.Err == nil && !slices.EqualFunc(n.Shape, checked.Shape, fits) {
		checked.Fail(errs.ErrShape, "the data gives it shape %v, where %v was expected", checked.Shape, n.Shape)
	}
	return checked, n.Blame(checked.Err)
}

func (n *Node) withTypes(types []Type, isTrial bool) *Node {
	checked := &Node{Check: layout.Check{Package: n.Package, Op: n.Op}, Operation: n.Operation, callers: n.callers, isTrial: isTrial}
	for _, t := range types {
		checked.Inputs = append(checked.Inputs, Ref{Node: &Node{Type: t}})
	}
	n.Operation.Check(checked)
	return checked
}

// deferEmpty puts off the failure of a reduction over a piece without rows,
// since a stream may have had others. Program.Build reports it.
func (n *Node) deferEmpty() {
	if n.Err == nil || !n.HasRows || !errors.Is(n.Err, errs.ErrEmpty) || n.In(0).Shape[0] != 0 {
		return
	}
	withRow := n.withLengths(func(axis, length int) int {
		if axis == 0 {
			return max(length, 1)
		}
		return length
	})
	if withRow.Err == nil {
		n.Type, n.empty, n.Err = withRow.Type, n.Err, nil
	}
}
