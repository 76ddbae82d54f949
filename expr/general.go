package expr

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// A general is an operation that the CPU runs by calling its function, on each block or on the whole.
type general struct {
	arguments []any
	check     func(n *graph.Node)
	cut       cutter // nil if the operation needs all of its inputs
	run       func(b *fuse.Block) error
	mayFail   bool // on its data
	// fewest, if not nil, returns the positions on an axis that a block needs to repay a call.
	fewest func(n *graph.Node, axis int) int
}

// A cutter is graph.Operation's Cut.
type cutter func(n *graph.Node, axis int, along []int) graph.Role

func (g *general) Arguments() []any        { return g.arguments }
func (g *general) Run(b *fuse.Block) error { return g.run(b) }

func (g *general) Check(n *graph.Node) {
	if g.mayFail {
		n.Trace()
	}
	g.check(n)
}

func (g *general) Cut(n *graph.Node, axis int, along []int) graph.Role {
	if g.cut == nil {
		return graph.Whole
	}
	return g.cut(n, axis, along)
}

func (g *general) Batch(n *graph.Node, axis int) (least, unit int) {
	if g.fewest == nil {
		return 1, 1
	}
	return g.fewest(n, axis), 1
}

// everywhere is the cutter of an operation on single elements.
var everywhere = (*graph.Node).Broadcast

// beside returns the cutter of an operation on whole lanes along an axis, whose inputs broadcast beside it.
func beside(lanesAxis int) cutter {
	return func(n *graph.Node, axis int, along []int) graph.Role {
		if axis == fromFront(lanesAxis, len(n.Shape)) {
			return graph.Whole
		}
		return n.Broadcast(axis, along)
	}
}

// upTo returns the cutter of an operation that leaves the axes of its first
// input as they are up to the given one, and needs all of any other input.
func upTo(changed int) cutter {
	return func(n *graph.Node, axis int, along []int) graph.Role {
		if axis >= fromFront(changed, len(n.In(0).Shape)) {
			return graph.Whole
		}
		along[0] = axis
		return graph.Free
	}
}

// fromFront returns an axis that has passed its check, counted from the front.
func fromFront(axis, rank int) int {
	if axis < 0 {
		return axis + max(rank, 1)
	}
	return axis
}

// listAxis returns the axis along which a list runs.
func listAxis(shape []int) int {
	switch {
	case len(shape) == 0:
		return graph.None
	case len(shape) == 2 && shape[1] != 1:
		return 1
	}
	return 0
}

// arguments returns its own, for a general.
func arguments(values ...any) []any { return values }

// in returns input i of a block, as a function takes it. One that was left out is nil.
func in[T mat.Element](b *fuse.Block, i int) mat.Matrix[T] {
	switch v := &b.In[i]; {
	case v.Shape == nil:
		return nil
	case v.Bands != nil:
		return &array.Viewed[T]{View: *v}
	default:
		return array.Wrap[mat.Dense[T]](*v)
	}
}

func inMask(b *fuse.Block, i int) *mask.Dense { return array.Wrap[mask.Dense](b.In[i]) }

// out returns the first result of a block, as a function takes its dst.
func out[T mat.Element](b *fuse.Block) *mat.Dense[T] { return array.Wrap[mat.Dense[T]](b.Out[0]) }

// positions is out for the second result.
func positions(b *fuse.Block) *mat.Dense[int64] { return array.Wrap[mat.Dense[int64]](b.Out[1]) }

func outMask(b *fuse.Block) *mask.Dense { return array.Wrap[mask.Dense](b.Out[0]) }

// errOf returns the error of a call that has written to its dst.
func errOf[R any](_ R, err error) error { return err }

// pkg is the name of this package, as the functions of package host take it.
const pkg = "expr"

func checkOf(d *op.Info) *layout.Check { return &layout.Check{Package: pkg, Op: d.Name} }
