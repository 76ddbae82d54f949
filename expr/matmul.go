package expr

import (
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/op"
)

// productRows are enough for the packing of the right side, which each block repeats, to cost little.
const productRows = 256

// MatMul is [mat.MatMul] or [intmat.MatMul].
func (x Array[T]) MatMul(y Array[T]) Array[T] {
	return arrayOf[T](graph.Apply(op.MatMul.Name, &general{
		check: func(n *graph.Node) {
			n.Result(n.In(0).Kind, op.MatMul.Check(&n.Check, n.In(0).Kind, n.In(0).Layout, n.In(1).Layout).Shape)
		},
		cut:    cutProduct,
		fewest: fewestOfProduct,
		run: func(b *fuse.Block) error {
			return errOf(host.MatMul(pkg, &op.MatMul, out[T](b), in[T](b, 0), in[T](b, 1)))
		},
	}, x.ref(), y.ref()))
}

// cutProduct cuts the batch axes, and the rows of the left side.
func cutProduct(n *graph.Node, axis int, along []int) graph.Role {
	left, right := len(n.In(0).Shape), len(n.In(1).Shape)
	switch batchRank := max(left, right, 2) - 2; {
	case axis < batchRank:
		along[0], along[1] = max(graph.None, axis-batchRank+max(left, 2)-2), max(graph.None, axis-batchRank+max(right, 2)-2)
	case axis == batchRank && left > 1:
		along[0] = left - 2
	default:
		return graph.Whole
	}
	return graph.Free
}

func fewestOfProduct(n *graph.Node, axis int) int {
	if axis == len(n.Shape)-2 {
		return productRows
	}
	return 1
}
