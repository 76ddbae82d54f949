package rolling

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/internal/kernel/window"
	"github.com/cumulus/cumulus/internal/op"
)

// A Carry is every lane's window between two pieces. It is an op.State.
type Carry struct {
	laneCount int
	history   history
	lanes     []lane         // in row-major order; nil while the history serves
	LastTime  *int64         // nil before the first
	params    *window.Params // which the queues keep beyond a call
}

// NewCarry returns a Carry of so many lanes that have seen nothing.
func NewCarry(lanes int) *Carry { return &Carry{laneCount: lanes} }

// IsOnDevice returns false.
func (*Carry) IsOnDevice() bool { return false }

// Clone returns a Carry with windows of its own.
func (c *Carry) Clone() op.State {
	clone := &Carry{c.laneCount, c.history.clone(), slices.Clone(c.lanes), c.LastTime, c.params}
	for i := range clone.lanes {
		if l := &clone.lanes[i]; l.queue != nil {
			l.queue, l.elements, l.tallies, l.times = l.queue.Clone(), slices.Clone(l.elements), slices.Clone(l.tallies), slices.Clone(l.times)
		}
	}
	return clone
}

// lasting returns c's own copy of the parameters, which are the same for every piece.
func (c *Carry) lasting(p *window.Params) *window.Params {
	if c.params == nil {
		own := *p
		c.params = &own
	}
	return c.params
}

// isAlike reports whether the last segment has had as many steps in every lane or, by times, has last turned at the same time.
func (c *Carry) isAlike(byTimes bool) bool {
	if !byTimes {
		return !slices.ContainsFunc(c.lanes, func(l lane) bool { return l.age != c.lanes[0].age })
	}
	past := c.pastTimes()
	return past == nil || !slices.ContainsFunc(c.lanes, func(l lane) bool { return l.times[l.queue.Boundary()] != past.boundary })
}

// pastTimes returns those of the first lane, or nil before its first step.
func (c *Carry) pastTimes() *pastTimes {
	first := &c.lanes[0]
	if first.queue == nil {
		return nil
	}
	return &pastTimes{first.times[first.queue.Boundary()], first.times[len(first.times)-1]}
}

// A lane has its elements from the last window on, and perhaps some before.
type lane struct {
	queue    window.Queue
	elements []window.Element // a present NaN is not Present here
	tallies  []tally          // of what came before each, and of all
	times    []int64          // complemented under Reverse, so that they rise
	last     window.Span
	age      int64 // the steps of the segment so far
}

// A tally counts the elements that are present.
type tally struct{ numbers, nans int }

func (l *lane) clear() {
	l.queue.Clear()
	*l = lane{queue: l.queue, elements: l.elements[:0], tallies: append(l.tallies[:0], tally{}), times: l.times[:0]}
}

// forget drops what no window will have again, once that is the larger part.
func (l *lane) forget() {
	n := l.last.Lo
	if n <= len(l.elements)/2 {
		return
	}
	l.elements, l.tallies = append(l.elements[:0], l.elements[n:]...), append(l.tallies[:0], l.tallies[n:]...)
	l.times = append(l.times[:0], l.times[min(n, len(l.times)):]...)
	l.last = window.Span{Hi: l.last.Hi - n}
	l.queue.Forget(n)
}

// appendWindows appends those of the elements from lo to hi, which are of one segment.
func (j *Job) appendWindows(spans []window.Span, l *lane, lo, hi int) []window.Span {
	if j.Has(op.Times) {
		earlier := l.last
		if l.age == 0 {
			earlier = window.Span{Lo: lo, Hi: lo}
		}
		return j.appendDurations(spans, l.times[:hi], lo, earlier)
	}
	length, start, own := j.length(), lo-int(min(l.age, int64(lo))), 1
	if j.Has(op.Exclusive) {
		own = 0
	}
	for end := lo + own; end < hi+own; end++ {
		spans = append(spans, window.Span{Lo: max(start, end-length), Hi: end})
	}
	return spans
}

func (j *Job) length() int { return int(min(j.Length, math.MaxInt/2)) }

// blankOut makes NaN of the results that have none. They are those of the last elements.
func (j *Job) blankOut(results []uint64, l *lane, spans []window.Span) {
	keepsGaps, tallies, fewest, own := j.Has(op.KeepGaps), l.tallies, j.MinCount, len(l.elements)-len(spans)
	for i, span := range spans {
		before, through := tallies[span.Lo], tallies[span.Hi]
		if through.nans != before.nans || int64(through.numbers-before.numbers) < fewest || keepsGaps && tallies[own+i] == tallies[own+i+1] {
			results[i] = math.Float64bits(math.NaN())
		}
	}
}
