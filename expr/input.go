package expr

import (
	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

// Of returns a as an expression. Any gonum matrix or view will do. Its elements
// are read at each evaluation, and its shape must not change.
func Of[T mat.Element](a mat.Matrix[T]) Array[T] {
	return arrayOf[T](graph.Apply("Of", &input[T]{matrix: a}))
}

// Rows is [Of] for the next rows of a series; see [Stream]. Outside a stream it is Of.
func Rows[T mat.Element](a mat.Matrix[T]) Array[T] {
	return arrayOf[T](graph.Apply("Rows", &input[T]{matrix: a, isRows: true}))
}

// OfMask is [Of] for a mask.
func OfMask(m *mask.Dense) Mask { return maskOf(graph.Apply("OfMask", &maskInput{mask: m})) }

// MaskRows is [Rows] for a mask.
func MaskRows(m *mask.Dense) Mask {
	return maskOf(graph.Apply("MaskRows", &maskInput{mask: m, isRows: true}))
}

type input[T mat.Element] struct {
	graph.Source
	matrix mat.Matrix[T]
	isRows bool
}

func (in *input[T]) Check(n *graph.Node) {
	v, isShared := array.Foreign[mat.Dense[T]](&n.Check, "a", in.matrix, false)
	n.HasRows = in.isRows
	switch {
	case n.Err != nil:
	case !isShared:
		rows, cols := in.matrix.Dims()
		n.Result(v.Kind, []int{rows, cols})
	case v.ContiguousLen() > 0:
		n.Layout, n.Kind = v.Layout, v.Kind
	default:
		n.Result(v.Kind, v.Shape)
	}
}

func (in *input[T]) Load(c *layout.Check) (s graph.Stored) {
	array.InputTo[mat.Dense[T]](&s.Host, c, "a", in.matrix)
	return s
}

type maskInput struct {
	graph.Source
	mask   *mask.Dense
	isRows bool
}

func (in *maskInput) Check(n *graph.Node) {
	n.Layout, n.Kind, n.HasRows = in.Load(&n.Check).Host.Layout, elem.Bit, in.isRows
}

func (in *maskInput) Load(c *layout.Check) graph.Stored {
	return graph.Stored{Host: array.Operand(c, "m", in.mask)}
}

// optional returns x, or what stands for an argument that is left out if x is the zero Array.
func optional[T mat.Element](x Array[T]) graph.Ref {
	if x.ref().Node == nil {
		return graph.Apply("Omitted", graph.Omitted{})
	}
	return x.ref()
}
