package expr

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/kernel/elementary"
	"github.com/cumulus/cumulus/internal/kernel/norm"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/mat/nn"
)

// ReLU is [nn.ReLU].
func (x Array[T]) ReLU() Array[T] {
	c, k := checkOf(&op.ReLU.Info), elem.KindOf[T]()
	m := newMapping(arith.Maximum.For(k), inputFirst[:2], sameType)
	return arrayOf[T](m.withScalars(c, []graph.Ref{x.ref()}, op.ReLU.Check(c, k, elem.Int(0))))
}

// Sigmoid is [nn.Sigmoid].
func (x Array[T]) Sigmoid() Array[T] { return x.unary(&op.Sigmoid, &elementary.Sigmoid) }

// SiLU is [nn.SiLU].
func (x Array[T]) SiLU() Array[T] { return x.unary(&op.SiLU, &elementary.SiLU) }

// GELU is [nn.GELU].
func (x Array[T]) GELU() Array[T] { return x.unary(&op.GELU, &elementary.GELU) }

// GELUTanh is [nn.GELUTanh].
func (x Array[T]) GELUTanh() Array[T] { return x.unary(&op.GELUTanh, &elementary.GELUTanh) }

// Softmax is [nn.Softmax].
func (x Array[T]) Softmax(axis int) Array[T] { return x.softmax(&op.Softmax, norm.Softmax, axis) }

// LogSoftmax is [nn.LogSoftmax].
func (x Array[T]) LogSoftmax(axis int) Array[T] {
	return x.softmax(&op.LogSoftmax, norm.LogSoftmax, axis)
}

func (x Array[T]) softmax(d *op.Softmaxing, method norm.Method, axis int) Array[T] {
	return arrayOf[T](graph.Apply(d.Name, &general{
		arguments: arguments(axis),
		check: func(n *graph.Node) {
			sameType(n)
			d.Check(&n.Check, n.Kind, n.Shape, axis)
		},
		cut: beside(axis),
		run: func(b *fuse.Block) error { return errOf(host.Softmax(pkg, d, method, out[T](b), in[T](b, 0), axis)) },
	}, x.ref()))
}

// RMSNorm is [nn.RMSNorm]. The zero Array leaves the weight out.
func (x Array[T]) RMSNorm(weight Array[T], eps float64) Array[T] {
	return arrayOf[T](normalize[T](&op.RMSNorm, norm.RMSNorm(eps), eps, x.ref(), optional(weight)))
}

// LayerNorm is [nn.LayerNorm]. The zero Array leaves the weight or the bias out.
func (x Array[T]) LayerNorm(weight, bias Array[T], eps float64) Array[T] {
	return arrayOf[T](normalize[T](&op.LayerNorm, norm.LayerNorm(eps), eps, x.ref(), optional(weight), optional(bias)))
}

// normalize takes the array, the weight and, if d has one, the bias.
func normalize[T mat.Element](d *op.Norm, method norm.Method, eps float64, inputs ...graph.Ref) graph.Ref {
	hasBias := len(inputs) == 3
	return graph.Apply(d.Name, &general{
		arguments: arguments(eps),
		check: func(n *graph.Node) {
			weight, bias := n.In(1).Layout, layout.Layout{}
			if hasBias {
				bias = n.In(2).Layout
			}
			sameType(n)
			d.Check(&n.Check, n.Kind, n.Shape, eps, &weight, &bias)
		},
		cut: upTo(-1),
		run: func(b *fuse.Block) error {
			var bias mat.Matrix[T]
			if hasBias {
				bias = in[T](b, 2)
			}
			return errOf(host.Norm(pkg, d, method, out[T](b), in[T](b, 0), in[T](b, 1), bias, eps))
		},
	}, inputs...)
}

// Dropout is [nn.Dropout]. It numbers all the elements, so it takes a pass of its own and no stream.
func (x Array[T]) Dropout(p float64, seed uint64) Array[T] {
	return arrayOf[T](graph.Apply(op.Dropout.Name, &general{
		arguments: arguments(p, seed),
		check: func(n *graph.Node) {
			sameType(n)
			op.Dropout.Check(&n.Check, n.Kind, p)
		},
		run: func(b *fuse.Block) error {
			return errOf(host.Dropout(pkg, &op.Dropout, out[T](b), in[T](b, 0), p, seed))
		},
	}, x.ref()))
}

// Conv1D is [nn.Conv1D]. The zero Array leaves the bias out.
func (x Array[T]) Conv1D(weight, bias Array[T], c nn.Conv) Array[T] {
	return arrayOf[T](graph.Apply(op.Conv1D.Name, &general{
		arguments: arguments(c),
		check: func(n *graph.Node) {
			a, list := n.In(0), n.In(2).Layout
			n.Result(a.Kind, op.Conv1D.Check(&n.Check, a.Kind, a.Layout, n.In(1).Shape, &list, op.ConvOptions(c)).Shape)
		},
		cut: upTo(-2),
		run: func(b *fuse.Block) error {
			return errOf(host.Conv1D(pkg, &op.Conv1D, out[T](b), in[T](b, 0), in[T](b, 1), in[T](b, 2), op.ConvOptions(c)))
		},
	}, x.ref(), weight.ref(), optional(bias)))
}
