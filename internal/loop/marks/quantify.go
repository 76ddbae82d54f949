package marks

import (
	"math/bits"
	"slices"

	"github.com/cumulus/cumulus/internal/array"
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel"
	"github.com/cumulus/cumulus/internal/layout"
	"github.com/cumulus/cumulus/internal/loop/elementwise"
	"github.com/cumulus/cumulus/internal/loop/sweep"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Quantifier is a call of CumAny or CumAll. It finds where some element so far decides the
// result: one that is marked, or for CumAll one that is not. The inputs may overlap Dst.
type Quantifier struct {
	sweep.Course
	IsAll         bool
	Dst, Src      *array.View
	Skip, Restart *array.View // may be nil
	// Decided, unless it is nil, has a bit for each lane, which goes from piece to piece.
	Decided []uint64
}

// Run takes the mask as one list of bits, in which a lane's steps are a fixed distance apart.
func (q *Quantifier) Run() {
	n := q.Dst.Len()
	if n == 0 {
		return
	}
	stops, found := q.wordsOf(q.Restart), q.findDeciding()
	t := tables{end: n, steps: 1, width: layout.StepLen(q.Dst.Shape, q.Axis)}
	if len(q.Dst.Shape) > 0 {
		t.steps = q.Dst.Shape[q.Axis]
	}
	if q.Reverse {
		mirror(found)
		mirror(stops)
		t.start, t.end = -n&63, 64*len(found)
	}
	t.eachStart(func(at, lane, count int) {
		if q.Decided != nil {
			carried := kernel.GetBits(q.Decided, lane, count) &^ kernel.GetBits(stops, at, count)
			kernel.PutBits(q.Decided, lane, count, carried)
			kernel.PutBits(found, at, count, carried|kernel.GetBits(found, at, count))
		}
		kernel.PutBits(stops, at, count, ^uint64(0))
	})
	spread(found, stops, t.width)

	shown := found
	if q.Exclusive {
		shown = stops
		for k, stop := range stops {
			shown[k] = earlier(found, k, t.width) &^ stop
		}
	}
	if q.Decided != nil {
		t.eachStart(func(at, lane, count int) {
			if q.Exclusive {
				kernel.PutBits(shown, at, count, kernel.GetBits(q.Decided, lane, count))
			}
			kernel.PutBits(q.Decided, lane, count, kernel.GetBits(found, at+(t.steps-1)*t.width, count))
		})
	}
	if q.Reverse {
		mirror(shown)
	}
	q.copyInverting(found, shown)
	found[len(found)-1] &= kernel.LowBits(n - 64*(len(found)-1))
}

// findDeciding leaves those elements in Dst, and returns its words.
func (q *Quantifier) findDeciding() []uint64 {
	var skips []uint64
	if q.Skip != nil {
		skips = q.wordsOf(q.Skip)
	}
	found := mem.Cast[uint64](q.Dst.Data)[:layout.CeilDiv(q.Dst.Len(), 64)]
	elementwise.Copy(q.Dst, q.Src)
	q.copyInverting(found, found)
	for k, skipped := range skips {
		found[k] &^= skipped
	}
	return found
}

// wordsOf returns a copy of a mask, or of no marks, with the shape of Dst.
func (q *Quantifier) wordsOf(m *array.View) []uint64 {
	whole := array.New(elem.Bit, q.Dst.Shape)
	if m != nil {
		elementwise.Copy(&whole, m)
	}
	return mem.Cast[uint64](whole.Data)
}

func (q *Quantifier) copyInverting(dst, src []uint64) {
	if !q.IsAll {
		copy(dst, src)
		return
	}
	for k, word := range src {
		dst[k] = ^word
	}
}

// tables follow one another from bit start to bit end.
type tables struct{ start, end, steps, width int }

// eachStart visits the first step of each, up to a word of its lanes at a time.
func (t tables) eachStart(visit func(at, lane, count int)) {
	for corner, lane := t.start, 0; corner < t.end; corner, lane = corner+t.steps*t.width, lane+t.width {
		for done := 0; done < t.width; done += 64 {
			visit(corner+done, lane+done, min(64, t.width-done))
		}
	}
}

func mirror(words []uint64) {
	slices.Reverse(words)
	for k, word := range words {
		words[k] = bits.Reverse64(word)
	}
}

// earlier returns the bits that lie a distance before those of word k. Before the first there are zeros.
func earlier(words []uint64, k, distance int) (marks uint64) {
	k, shift := k-distance>>6, uint(distance&63)
	if k >= 0 {
		marks = words[k] << shift
	}
	if k > 0 {
		marks |= words[k-1] >> (64 - shift)
	}
	return marks
}

// spread carries each mark on, by hops of one distance, until one would land on a stop.
func spread(words, stops []uint64, distance int) {
	stops = stops[:len(words)]
	switch {
	case distance == 1: // a mark travels along a word as a carry does through a sum
		var carry uint64
		for k, marks := range words {
			open := marks | ^stops[k]
			sum, out := bits.Add64(open, marks, carry)
			words[k], carry = marks|(sum^open^marks)&open, out
		}
	case distance < 64: // the hops double within a word
		var last uint64
		for k, marks := range words {
			open := ^stops[k]
			marks |= last >> (-distance & 63) & open
			for hop := distance; hop < 64; hop *= 2 {
				marks, open = marks|marks<<hop&open, open<<hop&open
			}
			words[k], last = marks, marks
		}
	default:
		for k, stop := range stops {
			words[k] |= earlier(words, k, distance) &^ stop
		}
	}
}
