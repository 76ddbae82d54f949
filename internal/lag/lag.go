// Package lag pairs each element of a series with one some steps away. It says
// which slices meet, and leaves the elements to a back end.
package lag

import (
	"slices"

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
	// Keep returns a copy that outlives the call, and has one holder.
	Keep(a A) A
	// Pair writes the operation's result for elements and those that they lag behind.
	Pair(dst, a, lagged A)
	FillBlank(dst A)
	// Ages counts the steps of each segment, in the order of travel. The first
	// goes on from the ages before or, if that is nil, from start. Without Resume
	// they serve only BlankYoung with n = start, and may have any form that it knows.
	Ages(before *A, start int64) A
	// BlankYoung blanks the elements whose age is at most n.
	BlankYoung(dst, ages A, n int64)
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
	// PairOwn, if not nil, is Pair for the positions of Src and Dst from one on, and those of Src
	// from another. It takes as many as both have, and may write junk to the rest of Dst.
	PairOwn func(first, lagged int)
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

	if length > 0 && (c.Has(op.Restart) || h.ages != nil) {
		ages := c.Ages(h.ages, n)
		c.BlankYoung(c.Dst, ages, n)
		if c.Has(op.Resume) {
			last := c.Keep(c.part(ages, length, length-1, 1))
			dropped, h.ages = appendAny(dropped, h.ages), &last
		}
	}
	return &h, dropped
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
	if c.Has(op.Restart) && paired > 0 {
		c.BlankYoung(c.part(c.Dst, length, 0, paired), c.part(c.Ages(nil, n), length, n, paired), n)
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
	case s.values == &c.Src && c.PairOwn != nil:
		c.PairOwn(c.lowest(s.steps, first, steps), c.lowest(s.steps, lagged, steps))
	default:
		c.Pair(own(c.Dst), own(c.Src), c.part(*s.values, s.steps, lagged, steps))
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
