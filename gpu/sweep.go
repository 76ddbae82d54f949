package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/mat"
)

// A term is an operand of an element-wise kernel. One with no address is a
// scalar, or is there for its offsets alone.
type term struct {
	view
	value uint64 // a scalar's encoding
}

// scalar returns n, which must fit, rounded to kind k.
func scalar(k elem.Kind, n elem.Number) term {
	var word [1]uint64
	n.Store(k, mem.Cast[byte](word[:]))
	return term{view{Kind: k}, word[0]}
}

// widened returns a scalar in the kind that kernels compute in.
func (t term) widened() term {
	return scalar(t.Kind.Computed(), elem.Load(t.Kind, mem.Cast[byte]([]uint64{t.value}), 0))
}

// scalarArgument is scalar for a number that the caller gave.
func (c *call) scalarArgument(k elem.Kind, n elem.Number) term {
	c.Fits(n, k)
	return scalar(k, n)
}

// numbering returns the term whose offsets number the elements of shape.
func numbering(shape []int) term { return term{view: view{Layout: layout.RowMajor(shape)}} }

// sweepTerms is the most terms that a kernel has, its result included.
const sweepTerms = 4

// A sweep is the loop of an element-wise kernel, which C++ calls a Map: rows,
// cut into packs of width elements. The terms broadcast to the first.
type sweep struct {
	terms        []term
	rows         layout.Nest
	row          layout.Loop
	width, packs int
	arguments    [2]uint64
}

// inRowMajorOrder returns the sweep that takes elements in the order of their indices.
func inRowMajorOrder(width int, terms ...term) sweep { return newSweep(width, terms, loopsOver(terms)) }

// inStorageOrder returns the sweep that follows the storage of the first term.
func inStorageOrder(width int, terms ...term) sweep {
	return newSweep(width, terms, loopsOver(terms).InStorageOrder(0))
}

func loopsOver(terms []term) layout.Nest {
	var layouts [sweepTerms]*layout.Layout
	for i := range terms {
		layouts[i] = &terms[i].Layout
	}
	return layout.NestOf(nil, terms[0].Shape, 0, layouts[:]...)
}

func newSweep(width int, terms []term, loops layout.Nest) sweep {
	s := sweep{terms: terms}
	loops = loops.Merged()
	s.rows, s.row = loops.Without(len(loops) - 1)
	s.cut(width)
	return s
}

func (s *sweep) cut(width int) { s.width, s.packs = width, s.rows.Len()*ceilDiv(s.row.Len, width) }

// run queues k with a thread for each pack.
func (c *call) run(k kernel, s sweep) { c.runOn(s.packs, k, s) }

// runOn queues k, which has work for the given number of threads.
func (c *call) runOn(threads int, k kernel, s sweep) {
	if threads == 0 {
		return
	}
	p := newParams()
	p.ints(s.packs, s.width, s.row.Len)
	p.divisor(ceilDiv(s.row.Len, s.width))
	p.words(s.arguments[:]...)
	var terms [sweepTerms]term
	copy(terms[:], s.terms)
	for i, t := range terms {
		p.words(t.Address, uint64(t.At), uint64(s.row.Stride[i]), t.value)
	}
	p.nest(s.rows)
	c.start(k, min(ceilDiv(threads, blockThreads), maxStridingBlocks), p)
}

// termsOf returns out and then the inputs, which are safe to read while it is written.
func (c *call) termsOf(out view, inputs ...term) []term {
	terms := append(make([]term, 0, sweepTerms), term{view: out})
	for _, in := range inputs {
		terms = append(terms, term{c.detachUnlessSame(in.view, out), in.value})
	}
	return terms
}

// apply queues an element-wise kernel whose result is an array.
func (c *call) apply(k kernel, out view, inputs ...term) {
	width := packWidth(out.Kind)
	for _, in := range inputs {
		if in.Address != 0 {
			width = min(width, packWidth(in.Kind))
		}
	}
	if terms := c.termsOf(out, inputs...); c.Err == nil {
		c.run(k, inStorageOrder(width, terms...))
	}
}

// term is operand for an element-wise kernel.
func (c *call) term(name string, r resident) term { return term{view: c.operand(name, r)} }

// broadcast returns the shape that the inputs broadcast to.
func (c *call) broadcast(inputs ...term) []int {
	var shapes [sweepTerms][]int
	for i, in := range inputs {
		shapes[i] = in.Shape
	}
	return c.Broadcast(shapes[:len(inputs)]...)
}

// mapTo ends an element-wise operation whose inputs have been read.
func mapTo[T mat.Element](c *call, k kernel, dst *Dense[T], inputs ...term) (*Dense[T], error) {
	dst, out := output(c, dst, c.broadcast(inputs...))
	c.apply(k, out, inputs...)
	return finish(c, dst)
}

// mapOne is the whole of an element-wise operation on one array.
func mapOne[T mat.Element](op string, k kernel, dst, a *Dense[T]) (*Dense[T], error) {
	c := begin(op)
	return mapTo(c, k.of(dst.kind()), dst, c.term("a", a))
}

// mapTwo is mapOne for two arrays, which broadcast.
func mapTwo[T mat.Element](op string, k kernel, dst, a, b *Dense[T]) (*Dense[T], error) {
	c := begin(op)
	return mapTo(c, k.of(dst.kind()), dst, c.term("a", a), c.term("b", b))
}
