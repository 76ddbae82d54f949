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

// stacks is a Queue whose older elements have been turned into summaries of their suffixes.
type stacks[S summary[S]] struct {
	params   *Params
	suffixes []S // the longest last
	newer    []Element
	prefix   S // of newer
}

func newStacks[S summary[S]](p *Params) Queue {
	q := &stacks[S]{params: p}
	q.Clear()
	return q
}

func (q *stacks[S]) Clear() {
	q.prefix = q.prefix.Empty(q.params)
	q.suffixes, q.newer = append(q.suffixes[:0], q.prefix), q.newer[:0]
}

func (q *stacks[S]) Push(e Element) {
	q.newer = append(q.newer, e)
	if e.Present {
		q.prefix = q.prefix.With(q.params, e, false)
	}
}

func (q *stacks[S]) Pop() {
	if len(q.suffixes) == 1 {
		s := q.suffixes[0]
		for _, e := range slices.Backward(q.newer) {
			if e.Present {
				s = s.With(q.params, e, true)
			}
			q.suffixes = append(q.suffixes, s)
		}
		q.newer, q.prefix = q.newer[:0], q.suffixes[0]
	}
	q.suffixes = q.suffixes[:len(q.suffixes)-1]
}

func (q *stacks[S]) Value() uint64 { return q.suffixes[len(q.suffixes)-1].Value(q.params, q.prefix) }

func (q *stacks[S]) Clone() Queue {
	return &stacks[S]{q.params, slices.Clone(q.suffixes), slices.Clone(q.newer), q.prefix}
}
