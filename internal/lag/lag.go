// Package lag pairs each element of a series with one some steps away. It says
// which slices meet, and leaves the elements to a back end.
package lag

import (
	"slices"

	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/op"
)

// An Array is a back end's view. One from Keep counts those who hold it.
type Array interface {
	Retain()
	Release()
	IsOnDevice() bool // also of the zero value
}

// A Backend works on arrays that broadcast to one another, along the call's axis.
type Backend[A Array] interface {
	Slice(a A, start, end int) A
	// Row returns so many elements of a row-major array, from one on.
	Row(a A, first, count int) A
	// Keep returns a copy that outlives the call, and has one holder.
	Keep(a A) A
	// Pair writes the operation's result for elements and those that they lag behind.
	Pair(dst, a, lagged A)
	FillBlank(dst A)
	// BlankMarked blanks the elements that a mask marks.
	BlankMarked(dst, marks A)
	// Young returns a mask of the n steps from each restart on.
	Young(restarts A, n int64) A
	// Ages counts the steps of each segment of a part, in the order of travel. The
	// first goes on from the ages before or, if that is nil, from start.
	Ages(part A, restarts, before *A, start int64) A
	// AtMost returns a mask of the ages that are at most n.
	AtMost(ages A, n int64) A
}

// A History is what lies before a piece: as many steps as the lag is long. It is an op.State.
type History[A Array] struct {
	stretches []stretch[A] // the oldest first
	spent     int64        // steps of the oldest that are no longer wanted
	ages      *A           // of the last step, if there has been a mask of restarts
}

// A stretch is consecutive steps of a History.
type stretch[A Array] struct {
	values  *A // nil for blanks
	steps   int64
	repeats bool // the values are one step, which stands for all
}

// Clone returns a History that shares the arrays, which never change.
func (h *History[A]) Clone() op.State {
	for a := range h.arrays {
		a.Retain()
	}
	return &History[A]{slices.Clone(h.stretches), h.spent, h.ages}
}

// IsOnDevice reports which side the arrays are on.
func (*History[A]) IsOnDevice() bool { return (*new(A)).IsOnDevice() }

// SharesOwner reports whether the arrays, which all have one owner, pass a test of it.
func (h *History[A]) SharesOwner(test func(A) bool) bool {
	for a := range h.arrays {
		return test(a)
	}
	return true
}

func (h *History[A]) arrays(yield func(A) bool) {
	for _, s := range h.stretches {
		if s.values != nil && !yield(*s.values) {
			return
		}
	}
	if h.ages != nil {
		yield(*h.ages)
	}
}

// A Call is a lag that has passed its checks.
type Call[A Array] struct {
	Backend[A]
	*op.ScanCall
	Shape    []int
	Dst, Src A  // which do not overlap
	From     *A // may be nil
	Restart  *A // likewise; it has that rank and those steps, but lanes may share it
	// IsFlat says that Dst and Src are row-major, and that Pair may write junk where it will come again.
	IsFlat bool
}

// Run writes the results. Under Resume it goes on from past, which is nil for
// the first piece, and returns the next History and the arrays that this one
// no longer needs. It changes nothing in past.
func (c *Call[A]) Run(past *History[A]) (next *History[A], dropped []A) {
	n, length := c.Distance(), c.length()
	if n < 0 {
		c.lead(-n, length)
		return nil, nil
	}
	h := c.start(past, n)

	// The first steps meet the history, and the rest the piece's own.
	head := min(n, length)
	c.meet(head, length-head, stretch[A]{values: &c.Src, steps: length}, 0)
	for done := int64(0); done < head; {
		oldest := h.stretches[0]
		steps := min(oldest.steps-h.spent, head-done)
		c.meet(done, steps, oldest, h.spent)
		done, h.spent = done+steps, h.spent+steps
		if h.spent == oldest.steps {
			h.stretches, h.spent = h.stretches[1:], 0
			dropped = appendAny(dropped, oldest.values)
		}
	}
	if c.Has(op.Resume) && head > 0 {
		last := c.Keep(c.part(c.Src, length, length-head, head))
		h.stretches = append(h.stretches, stretch[A]{values: &last, steps: head})
	}

	switch {
	case head == 0:
	case c.Has(op.Resume) && (c.Restart != nil || h.ages != nil):
		last := c.resumeAges(h.ages, n)
		dropped, h.ages = appendAny(dropped, h.ages), &last
	case c.Restart != nil:
		c.BlankMarked(c.Dst, c.Young(*c.Restart, n))
	}
	return &h, dropped
}

// resumeAges blanks the young steps of a piece, and returns the ages of its last. Those
// past n need not be exact, so a long piece counts only so many steps at either end.
func (c *Call[A]) resumeAges(before *A, n int64) A {
	length := c.length()
	counted := length
	if n < length/2 {
		if counted = n; c.Restart != nil {
			c.BlankMarked(c.Dst, c.Young(*c.Restart, n))
		}
	}
	agesFrom := func(first int64, before *A) A {
		restarts := c.Restart
		if restarts != nil && counted < length {
			own := c.part(*restarts, length, first, counted)
			restarts = &own
		}
		return c.Ages(c.part(c.Src, length, first, counted), restarts, before, n)
	}
	ages := agesFrom(0, before)
	c.BlankMarked(c.part(c.Dst, length, 0, counted), c.AtMost(ages, n))
	if counted < length {
		ages = agesFrom(length-counted, nil)
	}
	return c.Keep(c.part(ages, counted, counted-1, 1))
}

func (c *Call[A]) length() int64 { return int64(c.Steps(c.Shape)) }

func appendAny[A Array](list []A, a *A) []A {
	if a == nil {
		return list
	}
	return append(list, *a)
}

// start returns the history before the piece.
func (c *Call[A]) start(past *History[A], n int64) History[A] {
	switch {
	case past != nil:
		return *past
	case n == 0:
		return History[A]{}
	}
	before := stretch[A]{values: c.From, steps: n, repeats: true}
	if c.From != nil && c.Has(op.Resume) {
		kept := c.Keep(*c.From)
		before.values = &kept
	}
	return History[A]{stretches: []stretch[A]{before}}
}

// lead is Run for the element n steps later.
func (c *Call[A]) lead(n, length int64) {
	n = min(n, length)
	paired := length - n
	c.meet(0, paired, stretch[A]{values: &c.Src, steps: length}, n)
	c.meet(paired, n, stretch[A]{}, 0)
	if c.Restart != nil && paired > 0 {
		c.BlankMarked(c.part(c.Dst, length, 0, paired), c.part(c.Young(*c.Restart, n), length, n, paired))
	}
}

// meet pairs so many steps of the piece, from first on, with those of s from its step lagged on.
func (c *Call[A]) meet(first, steps int64, s stretch[A], lagged int64) {
	if steps == 0 {
		return
	}
	own := func(a A) A { return c.part(a, c.length(), first, steps) }
	switch {
	case s.values == nil:
		c.FillBlank(own(c.Dst))
	case s.repeats:
		c.Pair(own(c.Dst), own(c.Src), *s.values)
	case s.values == &c.Src && c.IsFlat && 2*steps >= s.steps:
		c.pairAsRows(c.lowest(s.steps, first, steps), c.lowest(s.steps, lagged, steps))
	default:
		c.Pair(own(c.Dst), own(c.Src), c.part(*s.values, s.steps, lagged, steps))
	}
}

// pairAsRows pairs the positions from one on with those from another. It takes each
// array as one row, other lanes' ends included, which is faster than many short ones.
func (c *Call[A]) pairAsRows(first, lagged int) {
	step := layout.StepLen(c.Shape, c.Axis)
	if count := layout.Len(c.Shape) - max(first, lagged)*step; count > 0 {
		c.Pair(c.Row(c.Dst, first*step, count), c.Row(c.Src, first*step, count), c.Row(c.Src, lagged*step, count))
	}
}

// part returns some steps, counted in the order of travel, of an array that has the given length.
func (c *Call[A]) part(a A, length, first, steps int64) A {
	if steps == length {
		return a
	}
	start := c.lowest(length, first, steps)
	return c.Slice(a, start, start+int(steps))
}

// lowest returns the position at which those steps begin.
func (c *Call[A]) lowest(length, first, steps int64) int {
	if c.Has(op.Reverse) {
		return int(length - first - steps)
	}
	return int(first)
}
