package window

import "slices"

// A summary is what a statistic needs to know of some consecutive elements.
type summary[S any] interface {
	Empty(p *Params) S
	// With adds an element after the others, or before.
	With(p *Params, e Element, before bool) S
	// Value returns the statistic of these elements and the later ones.
	Value(p *Params, later S) uint64
	// Slide is sliding, with those two.
	Slide(q *stacks[S], results []uint64, elements []Element, spans []Span)
	// Roll is rolling, with those two. The receiver is empty.
	Roll(w *walker, slots []slot[S])
	// Row is rowing, with those two.
	Row(p *Params, job int, to, from, x, y []uint64, lanes int)
}

// traits tell the loops about a summary.
type traits uint8

const (
	ofFloats traits = 1 << iota
	ofPairs
	// hasOrigins is for sums of deviations. If windows must be full, those that end in a run share an anchor:
	// the last element of the run before. The later summary then starts as that of the anchor alone, which
	// adds nothing. The one window that lacks it is the run itself, which is taken as a suffix.
	hasOrigins
)

// stacks is a Queue that has turned the elements before a boundary into summaries of their
// suffixes. It does so again whenever the window's start passes the boundary.
type stacks[S any] struct {
	params             *Params
	slide              func(q *stacks[S], results []uint64, elements []Element, spans []Span)
	suffixes           []S // by their lengths
	prefix             S   // of the elements from boundary to admitted
	boundary, admitted int
}

func newStacks[S summary[S]](p *Params) Queue {
	var s S
	q := &stacks[S]{params: p, slide: s.Slide, suffixes: []S{s.Empty(p)}}
	q.Clear()
	return q
}

func (q *stacks[S]) Clear() {
	q.suffixes, q.prefix, q.boundary, q.admitted = q.suffixes[:1], q.suffixes[0], 0, 0
}

func (q *stacks[S]) Slide(results []uint64, elements []Element, spans []Span) {
	q.slide(q, results, elements, spans)
}

// sliding returns Queue.Slide for a summary. Where that is called at once, the compiler expands it and
// the two methods, which it would otherwise look up and call for each element.
func sliding[S any](with func(S, *Params, Element, bool) S, value func(S, *Params, S) uint64, t traits) func(*stacks[S], []uint64, []Element, []Span) {
	return func(q *stacks[S], results []uint64, elements []Element, spans []Span) {
		p, suffixes, prefix, boundary, admitted := q.params, q.suffixes, q.prefix, q.boundary, q.admitted
		isAnchored := t&hasOrigins != 0 && p.isDense
		for i, span := range spans {
			isRun := isAnchored && span.Lo >= boundary && float64(span.Hi-span.Lo) == p.length
			if isRun {
				admitted = span.Hi
			}
			if span.Lo > boundary || isRun {
				admitted = max(admitted, span.Lo)
				boundary, prefix = admitted, suffixes[0]
				suffixes = slices.Grow(suffixes[:1], boundary-span.Lo)[:1+boundary-span.Lo]
				for n, suffix := 1, prefix; n < len(suffixes); n++ {
					if e := &elements[boundary-n]; e.Present {
						suffix = with(suffix, p, *e, true)
					}
					suffixes[n] = suffix
				}
				if isRun {
					prefix = suffixes[1]
				}
			}
			for ; admitted < span.Hi; admitted++ {
				if e := &elements[admitted]; e.Present {
					prefix = with(prefix, p, *e, false)
				}
			}
			results[i] = value(suffixes[boundary-span.Lo], p, prefix)
		}
		q.suffixes, q.prefix, q.boundary, q.admitted = suffixes, prefix, boundary, admitted
	}
}

func (q *stacks[S]) Boundary() int { return q.boundary }

func (q *stacks[S]) Forget(n int) { q.boundary, q.admitted = q.boundary-n, q.admitted-n }

func (q *stacks[S]) Clone() Queue {
	clone := *q
	clone.suffixes = slices.Clone(q.suffixes)
	return &clone
}
