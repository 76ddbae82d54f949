package expr

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/scan"
)

type keyed = host.Keyed[mat.Dense[int64], int64]

// A grouping is a statistic by key. Its inputs are the array, the keys and any mask to skip.
type grouping struct {
	scanning // has the options
	keyed    keyed
}

func newGrouping(k keyed) *grouping {
	g := &grouping{scanning{descriptor: &k.Op.Scan, axis: k.Axis, parameters: arguments(k.Groups)}, k}
	if k.Op == &op.QuantileBy {
		g.parameters = append(g.parameters, k.Fraction)
	}
	g.call.Fraction = k.Fraction
	g.check = func(n *graph.Node, call *op.ScanCall) {
		n.Trace() // a key may be out of range
		shape, _ := k.Op.Groups(&n.Check, n.In(0).Shape, n.In(1).Layout, k.Groups, call)
		n.Result(k.Op.ResultKind(n.In(0).Kind), shape)
	}
	return g
}

func (x Array[T]) by(k keyed, keys Array[int64], opts []scan.Option) Array[T] {
	g := newGrouping(k)
	g.run = func(b *fuse.Block, opts []scan.Option) error {
		return errOf(host.Group(pkg, g.keyedIn(b), out[T](b), in[T](b, 0), opts))
	}
	return arrayOf[T](applyWithOptions[T](g, &g.scanning, opts, []graph.Ref{x.ref(), keys.ref()}))
}

func (g *grouping) keyedIn(b *fuse.Block) keyed {
	k := g.keyed
	k.Keys = in[int64](b, 1)
	return k
}

func (g *grouping) Cut(n *graph.Node, axis int, along []int) graph.Role {
	g.scanning.Cut(n, axis, along)
	if axis != fromFront(g.axis, len(n.Shape)) {
		along[1] = graph.None
		return graph.Free
	}
	along[1] = listAxis(n.In(1).Shape)
	switch statistic := g.keyed.Op.Statistic; {
	case statistic == op.Quantile:
		return graph.Whole
	case statistic == op.Total && (n.Kind.IsInt() || n.Kind == elem.Float64):
		return graph.Folded // the results of blocks add up with no loss
	}
	return graph.Tallied
}

// binShare is how many times as large as its result a block is, so that merging costs little.
const binShare = 8

func (g *grouping) Batch(n *graph.Node, axis int) (least, unit int) {
	if axis == fromFront(g.axis, len(n.Shape)) {
		return binShare * min(g.keyed.Groups, math.MaxInt/binShare), 1
	}
	return 1, 1
}

func (g *grouping) Run(b *fuse.Block) error {
	return addBlocks(b, g.run(b, g.optionsFor(b, nil)))
}

// addBlocks adds the result of a block to those before it, unless the block has given an error.
func addBlocks(b *fuse.Block, err error) error {
	if err == nil && b.Resumes() {
		mergeBlocks(b, arith.Add.For(b.Out[0].Kind))
	}
	return err
}

// counting returns an operation that counts all the elements of its first input, into bins.
func counting(shape func(n *graph.Node) []int, run func(b *fuse.Block) error) *general {
	return &general{
		mayFail: true,
		check:   func(n *graph.Node) { n.Result(elem.Int64, shape(n)) },
		cut: func(n *graph.Node, _ int, along []int) graph.Role {
			if len(n.In(0).Shape) == 0 {
				return graph.Whole
			}
			along[0] = 0
			return graph.Folded
		},
		fewest: func(n *graph.Node, _ int) int {
			return binShare * layout.CeilDiv(n.Len(), max(1, layout.Len(n.In(0).Shape[1:])))
		},
		run: func(b *fuse.Block) error { return addBlocks(b, run(b)) },
	}
}
