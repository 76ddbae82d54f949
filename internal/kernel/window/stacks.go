package window

import "slices"

// A summary is what a statistic needs to know of some consecutive elements.
type summary[S any] interface {
	Empty(p *Params) S
	// With adds an element after the others, or before.
	With(p *Params, e Element, before bool) S
	// Value returns the statistic of these elements and the later ones.
	Value(p *Params, later S) uint64
}

// stacks is a Queue that has turned the elements before a boundary into summaries of their
// suffixes. It does so again whenever the window's start passes the boundary.
type stacks[S summary[S]] struct {
	params             *Params
	suffixes           []S // by their lengths
	prefix             S   // of the elements from boundary to admitted
	boundary, admitted int
}

func newStacks[S summary[S]](p *Params) Queue {
	q := &stacks[S]{params: p}
	q.Clear()
	return q
}

func (q *stacks[S]) Clear() {
	q.prefix = q.prefix.Empty(q.params)
	q.suffixes, q.boundary, q.admitted = append(q.suffixes[:0], q.prefix), 0, 0
}

func (q *stacks[S]) Slide(results []uint64, elements []Element, spans []Span) {
	p, prefix, admitted := q.params, q.prefix, q.admitted
	for i, span := range spans {
		if span.Lo > q.boundary {
			admitted = max(admitted, span.Lo)
			prefix = q.flip(elements[span.Lo:admitted])
			q.boundary = admitted
		}
		for ; admitted < span.Hi; admitted++ {
			if e := &elements[admitted]; e.Present {
				prefix = prefix.With(p, *e, false)
			}
		}
		results[i] = q.suffixes[q.boundary-span.Lo].Value(p, prefix)
	}
	q.prefix, q.admitted = prefix, admitted
}

// flip summarises each suffix of the elements, and returns the empty one.
func (q *stacks[S]) flip(elements []Element) S {
	q.suffixes = slices.Grow(q.suffixes[:1], len(elements))[:1+len(elements)]
	s, suffixes := q.suffixes[0], q.suffixes[1:]
	for i := range suffixes {
		if e := &elements[len(elements)-1-i]; e.Present {
			s = s.With(q.params, *e, true)
		}
		suffixes[i] = s
	}
	return q.suffixes[0]
}

func (q *stacks[S]) Forget(n int) { q.boundary, q.admitted = q.boundary-n, q.admitted-n }

func (q *stacks[S]) Clone() Queue {
	clone := *q
	clone.suffixes = slices.Clone(q.suffixes)
	return &clone
}
