package window

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel/sorting"
)

// Quantile lies on the line between two neighbours in sorted order.
var Quantile = Family{NewQueue: func(p *Params) Queue { return &heaps{fraction: p.Fraction, places: make([]place, 8)} }}

// heaps is a Queue that keeps the elements up to the quantile in one heap and the rest in
// another, so the two that it lies between are on top.
type heaps struct {
	fraction float64
	// The lower heap holds negated values, so that both have their least on top.
	halves [2][]node
	// places is a ring, by an element's number, whose length is a power of two.
	places         []place
	oldest, newest int
	forgotten      int // the number of the first element that Slide is given
}

const lower, upper, nowhere = 0, 1, -1

type node struct {
	value  float64
	number int
}

type place struct{ heap, index int }

func (r *heaps) placeOf(number int) *place { return &r.places[number&(len(r.places)-1)] }

func (r *heaps) Clear() {
	r.halves[lower], r.halves[upper], r.oldest, r.newest, r.forgotten = r.halves[lower][:0], r.halves[upper][:0], 0, 0, 0
}

func (r *heaps) Boundary() int { return r.oldest - r.forgotten }

func (r *heaps) Forget(n int) { r.forgotten += n }

func (r *heaps) Slide(results []uint64, elements []Element, spans []Span) {
	for i, span := range spans {
		for r.oldest-r.forgotten < span.Lo {
			r.pop()
		}
		for r.newest-r.forgotten < span.Hi {
			r.push(elements[r.newest-r.forgotten])
		}
		results[i] = r.value()
	}
}

func (r *heaps) Clone() Queue {
	clone := *r
	clone.halves[lower], clone.halves[upper], clone.places = slices.Clone(r.halves[lower]), slices.Clone(r.halves[upper]), slices.Clone(r.places)
	return &clone
}

func (r *heaps) push(e Element) {
	if r.newest-r.oldest == len(r.places) {
		r.places = append(r.places, r.places...)[:2*len(r.places)] // each number finds its place in one copy or the other
	}
	switch x := number(e.X) + 0; { // the zeros are equal
	case !e.Present:
		r.placeOf(r.newest).heap = nowhere
	case len(r.halves[upper]) > 0 && x > r.halves[upper][0].value:
		r.insert(upper, node{x, r.newest})
	default:
		r.insert(lower, node{-x, r.newest})
	}
	r.newest++
}

func (r *heaps) pop() {
	if r.oldest == r.newest { // it was never in a window
		r.newest++
	} else if at := *r.placeOf(r.oldest); at.heap != nowhere {
		r.remove(at.heap, at.index)
	}
	r.oldest++
}

func (r *heaps) value() uint64 {
	n := len(r.halves[lower]) + len(r.halves[upper])
	if n == 0 {
		return 0
	}
	below, f := sorting.Place(r.fraction, n)
	for len(r.halves[lower]) > below+1 {
		r.move(lower)
	}
	for len(r.halves[lower]) <= below {
		r.move(upper)
	}
	x := -r.halves[lower][0].value
	if f > 0 {
		x = sorting.Between(x, r.halves[upper][0].value, f)
	}
	return math.Float64bits(x)
}

// move takes the top of one heap to the other.
func (r *heaps) move(from int) {
	top := r.halves[from][0]
	r.remove(from, 0)
	r.insert(1-from, node{-top.value, top.number})
}

func (r *heaps) insert(heap int, n node) {
	r.halves[heap] = append(r.halves[heap], n)
	r.settle(heap, len(r.halves[heap])-1, n)
}

func (r *heaps) remove(heap, index int) {
	last := len(r.halves[heap]) - 1
	n := r.halves[heap][last]
	r.halves[heap] = r.halves[heap][:last]
	if index < last {
		r.settle(heap, index, n)
	}
}

// settle puts n into the hole at i, which it moves up or down as far as it must.
func (r *heaps) settle(heap, i int, n node) {
	nodes := r.halves[heap]
	put := func(n node) { nodes[i], *r.placeOf(n.number) = n, place{heap, i} }
	for parent := (i - 1) / 2; i > 0 && n.value < nodes[parent].value; parent = (i - 1) / 2 {
		put(nodes[parent])
		i = parent
	}
	for child := 2*i + 1; child < len(nodes); child = 2*i + 1 {
		if child+1 < len(nodes) && nodes[child+1].value < nodes[child].value {
			child++
		}
		if nodes[child].value >= n.value {
			break
		}
		put(nodes[child])
		i = child
	}
	put(n)
}
