package graph

import (
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/errs"
	"github.com/cumulus/cumulus/internal/layout"
)

// Source has the methods that all the operations without inputs share.
type Source struct{}

// Cut returns Whole.
func (Source) Cut(*Node, int, []int) Role { return Whole }

// Arguments returns none.
func (Source) Arguments() []any { return nil }

// An Input is an Operation whose result exists already.
type Input interface {
	Operation
	// Load returns the array as it is now.
	Load(c *layout.Check) Stored
}

// A Stored is an array in the host's memory or, if Device is not nil, in a device's.
type Stored struct {
	Host   array.View
	Device Resident
}

// A Resident is an array or a mask of package gpu.
type Resident interface {
	// Share returns another holder of the same elements.
	Share() Resident
	Release()
}

// Share returns a Stored that outlasts the release of s.
func (s Stored) Share() Stored {
	if s.Device != nil {
		s.Device = s.Device.Share()
	}
	return s
}

// Release gives up any device memory.
func (s Stored) Release() {
	if s.Device != nil {
		s.Device.Release()
	}
}

// A Cell is an array on either side. As an output's target it is filled wherever
// the evaluator computes, and it is an Input after that.
type Cell struct {
	Source
	Stored
	Type   Type
	IsRows bool
}

// Check implements Operation.
func (c *Cell) Check(n *Node) { n.Type, n.HasRows = c.Type, c.IsRows }

// Load implements Input.
func (c *Cell) Load(*layout.Check) Stored { return c.Stored }

// Omitted is the Input for an optional argument that is left out. It has the zero View.
type Omitted struct{ Source }

// Check implements Operation.
func (Omitted) Check(*Node) {}

// Load implements Input.
func (Omitted) Load(*layout.Check) Stored { return Stored{} }

// IsInput reports whether n's result exists already.
func (n *Node) IsInput() bool {
	_, isInput := n.Operation.(Input)
	return isInput
}

// Load returns the array of a node that IsInput, which must still have its shape. It overwrites c.
func (n *Node) Load(c *layout.Check) (Stored, error) {
	*c = layout.Check{Package: n.Package, Op: n.Op}
	s := n.Operation.(Input).Load(c)
	if s.Device == nil && !slices.Equal(s.Host.Shape, n.Shape) {
		c.Fail(errs.ErrShape, "an input had shape %v, but now has shape %v", n.Shape, s.Host.Shape)
	}
	return s, n.Blame(c.Err)
}

// A Viewer is an Operation whose result is another arrangement of its input.
type Viewer interface {
	// View returns v arranged as the result, or as a block of it, of the given shape.
	View(v *array.View, shape []int) array.View
}

// IsView reports whether n's operation is a Viewer.
func (n *Node) IsView() bool {
	_, isView := n.Operation.(Viewer)
	return isView
}

// A RowCounter is an Operation that has the number of rows among its arguments.
type RowCounter interface{ WithRows(rows int) Operation }

// WithRows returns n's operation as it is for another number of rows.
func (n *Node) WithRows(rows int) Operation {
	if counter, counts := n.Operation.(RowCounter); counts {
		return counter.WithRows(rows)
	}
	return n.Operation
}
