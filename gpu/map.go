package gpu

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/mem"
	"github.com/cumulus/cumulus/internal/op"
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
func (t term) widened() term { return t.as(t.Kind.Computed()) }

// as returns a scalar in another kind.
func (t term) as(k elem.Kind) term {
	return scalar(k, elem.Load(t.Kind, mem.Cast[byte]([]uint64{t.value}), 0))
}

// checked returns the term for a number that the caller gave.
func checked(s op.Scalar) term { return scalar(s.Kind, s.Value) }

// numbering returns the term whose offsets number the elements of shape.
func numbering(shape []int) term { return term{view: view{Layout: layout.RowMajor(shape)}} }

// mapTerms is the most terms that a kernel has, its result included.
const mapTerms = 4

// A mapLoop is the loop of an element-wise kernel, which C++ calls a Map: rows,
// cut into packs of width elements. The terms broadcast to the first.
type mapLoop struct {
	terms        []term
	rows         layout.Nest
	row          layout.Loop
	width, packs int
	arguments    [2]uint64
}

// inRowMajorOrder returns the mapLoop that takes elements in the order of their indices.
func inRowMajorOrder(width int, terms ...term) mapLoop {
	return newMapLoop(width, terms, loopsOver(terms))
}

// inStorageOrder returns the mapLoop that follows the storage of the first term.
func inStorageOrder(width int, terms ...term) mapLoop {
	return newMapLoop(width, terms, loopsOver(terms).InStorageOrder(0))
}

func loopsOver(terms []term) layout.Nest {
	var layouts [mapTerms]*layout.Layout
	for i := range terms {
		layouts[i] = &terms[i].Layout
	}
	return layout.NestOf(nil, terms[0].Shape, 0, layouts[:]...)
}

func newMapLoop(width int, terms []term, loops layout.Nest) mapLoop {
	s := mapLoop{terms: terms}
	loops = loops.Merged()
	s.rows, s.row = loops.Without(len(loops) - 1)
	s.cut(width)
	return s
}

func (s *mapLoop) cut(width int) { s.width, s.packs = width, s.rows.Len()*ceilDiv(s.row.Len, width) }

// flatPacks returns the number of whole packs if every array is one aligned row, and else 0.
func (s *mapLoop) flatPacks() int {
	for i, t := range s.terms {
		if t.Address != 0 && (len(s.rows) > 0 || t.At != 0 || !t.isPackedAlong(i, s.row, nil)) {
			return 0
		}
	}
	return s.row.Len / s.width
}

// mapTurns is how many packs a thread takes once the card is busy, to pay for setting it up.
const mapTurns = 4

// run queues k, which has work for a thread in each pack.
func (c *call) run(k kernel, s mapLoop) { c.runOn(s.packs, k, s) }

// runOn queues k, which has work for the given number of threads.
func (c *call) runOn(threads int, k kernel, s mapLoop) {
	if threads == 0 {
		return
	}
	p := newParams()
	p.ints(s.packs, s.flatPacks(), s.width, s.row.Len)
	p.divisor(ceilDiv(s.row.Len, s.width))
	p.words(s.arguments[:]...)
	var terms [mapTerms]term
	copy(terms[:], s.terms)
	for i, t := range terms {
		p.words(t.Address, uint64(t.At), uint64(s.row.Stride[i]), t.value)
	}
	p.nest(s.rows, mapTerms)
	blocks := ceilDiv(threads, blockThreads)
	c.start(k, min(blocks, max(blocks/mapTurns, busyBlocks), maxStridingBlocks), p)
}

// termsOf returns out and then the inputs, which are safe to read while it is written.
func (c *call) termsOf(out view, inputs ...term) []term {
	terms := append(make([]term, 0, mapTerms), term{view: out})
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

// rowTurns is that of map.cuh.
const rowTurns = 8

// applyToRow is apply for a kernel that takes row-major arrays of one shape at any alignment. They do not overlap out.
func (c *call) applyToRow(k kernel, out, a, b view) {
	p := newParams()
	p.words(out.Address, a.Address, b.Address, uint64(out.Len()))
	c.each(k, ceilDiv(out.Len(), rowTurns), p)
}

// term is operand for an element-wise kernel.
func (c *call) term(name string, r resident) term { return term{view: c.operand(name, r)} }

// mapTo ends an element-wise operation whose arguments have been checked.
func mapTo[T mat.Element](c *call, k kernel, dst *Dense[T], shape []int, inputs ...term) (*Dense[T], error) {
	dst, out := output(c, dst, shape)
	c.apply(k, out, inputs...)
	return finish(c, dst)
}

// mapOne is the whole of an element-wise operation on one array.
func mapOne[T mat.Element](d *op.Elementwise, k kernel, dst, a *Dense[T]) (*Dense[T], error) {
	c := begin(d.Name)
	x := c.term("a", a)
	return mapTo(c, k.of(x.Kind), dst, d.Check(&c.Check, x.Kind, x.Shape), x)
}

// mapTwo is mapOne for two arrays, which broadcast.
func mapTwo[T mat.Element](d *op.Elementwise, k kernel, dst, a, b *Dense[T]) (*Dense[T], error) {
	c := begin(d.Name)
	x, y := c.term("a", a), c.term("b", b)
	return mapTo(c, k.of(x.Kind), dst, d.Check(&c.Check, x.Kind, x.Shape, y.Shape), x, y)
}
