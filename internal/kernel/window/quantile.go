package window

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel/sorting"
)

// Quantile lies on the line between two neighbours in sorted order.
var Quantile = Family{NewQueue: func(p *Params) Queue { return &ranking{fraction: p.Fraction, places: make([]place, 8)} }}

// A ranking keeps the elements up to the quantile in one heap and the rest in
// another, so the two that it lies between are on top.
type ranking struct {
	fraction float64
	// The lower heap holds negated values, so that both have their least on top.
	heaps [2][]node
	// places is a ring, by an element's number, whose length is a power of two.
	places         []place
	oldest, newest int
}

const lower, upper, nowhere = 0, 1, -1

type node struct {
	value  float64
	number int
}

type place struct{ heap, index int }

func (r *ranking) placeOf(number int) *place { return &r.places[number&(len(r.places)-1)] }

func (r *ranking) Clear() {
	r.heaps[lower], r.heaps[upper], r.oldest, r.newest = r.heaps[lower][:0], r.heaps[upper][:0], 0, 0
}

func (r *ranking) Clone() Queue {
	clone := *r
	clone.heaps[lower], clone.heaps[upper], clone.places = slices.Clone(r.heaps[lower]), slices.Clone(r.heaps[upper]), slices.Clone(r.places)
	return &clone
}

func (r *ranking) Push(e Element) {
	if r.newest-r.oldest == len(r.places) {
		r.places = append(r.places, r.places...)[:2*len(r.places)] // each number finds its place in one copy or the other
	}
	switch x := number(e.X) + 0; { // the zeros are equal
	case !e.Present:
		r.placeOf(r.newest).heap = nowhere
	case len(r.heaps[upper]) > 0 && x > r.heaps[upper][0].value:
		r.insert(upper, node{x, r.newest})
	default:
		r.insert(lower, node{-x, r.newest})
	}
	r.newest++
}

func (r *ranking) Pop() {
	if at := *r.placeOf(r.oldest); at.heap != nowhere {
		r.remove(at.heap, at.index)
	}
	r.oldest++
}

func (r *ranking) Value() uint64 {
	n := len(r.heaps[lower]) + len(r.heaps[upper])
	if n == 0 {
		return 0
	}
	below, _, f := sorting.Straddle(r.fraction, n)
	for len(r.heaps[lower]) > below+1 {
		r.move(lower)
	}
	for len(r.heaps[lower]) <= below {
		r.move(upper)
	}
	x := -r.heaps[lower][0].value
	if f > 0 {
		x = sorting.Between(x, r.heaps[upper][0].value, f)
	}
	return math.Float64bits(x)
}

// move takes the top of one heap to the other.
func (r *ranking) move(from int) {
	top := r.heaps[from][0]
	r.remove(from, 0)
	r.insert(1-from, node{-top.value, top.number})
}

func (r *ranking) insert(heap int, n node) {
	r.heaps[heap] = append(r.heaps[heap], n)
	r.settle(heap, len(r.heaps[heap])-1, n)
}

func (r *ranking) remove(heap, index int) {
	last := len(r.heaps[heap]) - 1
	n := r.heaps[heap][last]
	r.heaps[heap] = r.heaps[heap][:last]
	if index < last {
		r.settle(heap, index, n)
	}
}

// settle puts n into the hole at i, which it moves up or down as far as it must.
func (r *ranking) settle(heap, i int, n node) {
	nodes := r.heaps[heap]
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
