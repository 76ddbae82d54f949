package expr

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/fuse"
	"github.com/cumulus/cumulus/internal/graph"
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/kernel/logic"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// A mapping is an element-wise operation.
type mapping struct {
	fuse.Mapping
	check   func(n *graph.Node)
	numbers [2]float64 // the scalars, as they were given
	count   uint8      // of those
}

func newMapping(k kernel.Map, operands []int8, check func(n *graph.Node)) *mapping {
	return &mapping{Mapping: fuse.Mapping{Kernel: k, Operands: operands}, check: check}
}

// The orders of operands.
var (
	inputsInOrder = []int8{0, 1, 2}
	inputTwice    = []int8{0, 0}
	inputsSwapped = []int8{1, 0}
	inputFirst    = []int8{0, fuse.Scalar, fuse.Scalar}
	scalarBetween = []int8{1, fuse.Scalar, 0}
)

func (m *mapping) Check(n *graph.Node) { m.check(n) }

func (*mapping) Overwrites() bool { return true }

func (*mapping) Cut(n *graph.Node, axis int, along []int) graph.Role { return n.Broadcast(axis, along) }

func (m *mapping) Arguments() []any { return []any{m.numbers[0], m.numbers[1]}[:m.count] }

// numberFor returns a scalar argument, for elements of kind k.
func numberFor(c *layout.Check, k elem.Kind, s float64) elem.Number {
	if k.IsInt() && math.Abs(s) >= 1<<53 && !math.IsInf(s, 0) {
		c.Fail(mat.ErrRange, "%v may have been rounded on its way to a float64: use Scalar[%v](v), which is exact", s, k)
	}
	return elem.Float(s)
}

// number is numberFor, and notes the argument in m.
func (m *mapping) number(c *layout.Check, k elem.Kind, s float64) elem.Number {
	m.numbers[m.count] = s
	m.count++
	return numberFor(c, k, s)
}

// withScalars applies m, whose scalars have been checked in c, to the inputs.
func (m *mapping) withScalars(c *layout.Check, inputs []graph.Ref, scalars ...op.Scalar) graph.Ref {
	if c.Err != nil {
		return graph.Failed(c, inputs...)
	}
	for i, s := range scalars {
		s.Value.Store(s.Kind, mem.Cast[byte](m.Scalars[i:]))
		m.ScalarKind = s.Kind
	}
	return graph.Apply(c.Op, m, inputs...)
}

func sameType(n *graph.Node)    { n.Type = *n.In(0) }
func maskOfShape(n *graph.Node) { n.Layout, n.Kind = n.In(0).Layout, elem.Bit }

// mapOne applies a kernel to x, whose elements have kind k.
func mapOne(d *op.Elementwise, k kernel.Map, result elem.Kind, x graph.Ref) graph.Ref {
	check := func(n *graph.Node) { n.Result(result, d.Check(&n.Check, n.In(0).Kind, n.In(0).Shape)) }
	return graph.Apply(d.Name, newMapping(k, inputsInOrder[:1], check), x)
}

// mapTwo applies a kernel to x and y, broadcast together.
func mapTwo(d *op.Elementwise, k kernel.Map, x, y graph.Ref) graph.Ref {
	check := func(n *graph.Node) {
		n.Result(n.In(0).Kind, d.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, n.In(1).Shape))
	}
	return graph.Apply(d.Name, newMapping(k, inputsInOrder[:2], check), x, y)
}

func (x Array[T]) unary(d *op.Elementwise, t kernel.Table) Array[T] {
	k := elem.KindOf[T]()
	return arrayOf[T](mapOne(d, t.For(k), k, x.ref()))
}

func (x Array[T]) binary(d *op.Elementwise, t kernel.Table, y Array[T]) Array[T] {
	return arrayOf[T](mapTwo(d, t.For(elem.KindOf[T]()), x.ref(), y.ref()))
}

func (x Array[T]) withScalar(d *op.WithScalar, t kernel.Table, s float64) Array[T] {
	c, k := checkOf(&d.Info), elem.KindOf[T]()
	m := newMapping(t.For(k), inputFirst[:2], sameType)
	return arrayOf[T](m.withScalars(c, []graph.Ref{x.ref()}, d.Check(c, k, m.number(c, k, s))))
}

func (x Array[T]) classify(d *op.Elementwise, t kernel.Table) Mask {
	return maskOf(mapOne(d, t.For(elem.KindOf[T]()), elem.Bit, x.ref()))
}

func (x Array[T]) compare(d *op.Comparison, y Array[T]) Mask {
	t, isSwapped := logic.Comparison(d.Relation)
	m := newMapping(t.For(elem.KindOf[T]()), inputsInOrder[:2], nil)
	m.check = func(n *graph.Node) { n.Result(elem.Bit, d.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, n.In(1).Shape)) }
	if isSwapped {
		m.Operands = inputsSwapped
	}
	return maskOf(graph.Apply(d.Name, m, x.ref(), y.ref()))
}

// compareScalar takes no s for an operation that compares with 0.
func (x Array[T]) compareScalar(d *op.ScalarComparison, s ...float64) Mask {
	c, k, number := checkOf(&d.Info), elem.KindOf[T](), elem.Int(0)
	m := newMapping(kernel.Map{}, inputFirst[:2], maskOfShape)
	for _, given := range s {
		number = m.number(c, k, given)
	}
	relation, against := d.Check(c, k, number)
	m.Kernel = logic.AgainstScalar[relation].For(k)
	return maskOf(m.withScalars(c, []graph.Ref{x.ref()}, against))
}

func (m Mask) combine(d *op.Elementwise, t kernel.Table, n Mask) Mask {
	return maskOf(mapTwo(d, t.For(elem.Bit), m.ref(), n.ref()))
}

// divide is binary for a kernel whose second input must not be zero.
func (x Array[T]) divide(d *op.Division, t kernel.Table, y Array[T]) Array[T] {
	return arrayOf[T](graph.Apply(d.Name, &general{
		check: func(n *graph.Node) {
			n.Result(n.In(0).Kind, d.Check(&n.Check, n.In(0).Kind, n.In(0).Shape, n.In(1).Shape))
		},
		cut: everywhere, mayFail: true,
		run: func(b *fuse.Block) error { return errOf(host.Divide(pkg, d, t, out[T](b), in[T](b, 0), in[T](b, 1))) },
	}, x.ref(), y.ref()))
}
