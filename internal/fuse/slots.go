package fuse

import (
	"cmp"
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/graph"
)

// slots hands out a pass's buffers. It reuses each as soon as it can, so that few are in cache.
type slots struct {
	*pass
	free []int
	// ending are the operands whose slots are free after this step, or this formula,
	// in which a later tile still needs what an earlier step is done with.
	ending []*operand
}

// pickSlots gives a buffer to each block that cannot be used where it lies.
func (p *pass) pickSlots() {
	l := &p.slots
	l.pass, l.free = p, l.free[:0]
	for i := range p.steps {
		s := &p.steps[i]
		for j := range s.in {
			l.placeInput(s, &s.in[j])
		}
		for j := range s.out {
			l.placeResult(s, &s.out[j])
		}
		if i+1 >= s.formulaEnd {
			for _, o := range l.ending {
				l.free = append(l.free, o.slot)
			}
			l.ending = l.ending[:0]
		}
	}
}

func (l *slots) placeInput(s *step, in *operand) {
	isGathered := in.along != uncut && (l.Values[in.value].Kind == elem.Bit || l.whole[in.value].Bands != nil)
	switch {
	case in.from != nil:
		in.slot = in.from.slot
	case isGathered:
		l.take(in)
	}
	switch isLast := in.from == nil || in.from.lastUse == s; {
	case in.slot == graph.None || !isLast:
	case !slices.ContainsFunc(l.ending, func(o *operand) bool { return o.slot == in.slot }):
		l.ending = append(l.ending, cmp.Or(in.from, in))
	}
}

func (l *slots) placeResult(s *step, out *operand) {
	if out.isKept && l.Values[out.value].Kind != elem.Bit {
		return
	}
	// An inner value has every tile in one place, so it shares a slot only with its like.
	mayTake := func(o *operand) bool { return o.isInner == out.isInner && l.mayOverwrite(s, o.value) }
	if i := slices.IndexFunc(l.ending, mayTake); i >= 0 {
		out.slot = l.ending[i].slot
		l.ending = slices.Delete(l.ending, i, i+1)
	}
	l.take(out)
	if out.lastUse == nil {
		l.ending = append(l.ending, out)
	}
}

// take gives o a slot, unless it has one, and makes that large enough.
func (l *slots) take(o *operand) {
	if n := len(l.free); o.slot == graph.None && n > 0 {
		o.slot, l.free = l.free[n-1], l.free[:n-1]
	} else if o.slot == graph.None {
		o.slot, l.slotBytes = len(l.slotBytes), append(l.slotBytes, 0)
	}
	v := &l.Values[o.value]
	l.slotBytes[o.slot] = max(l.slotBytes[o.slot], v.Kind.Bytes(o.blockLen(v.Shape, &l.size)))
}

// mayOverwrite reports whether a step's result may take the place of a value.
func (p *pass) mayOverwrite(s *step, value int) bool {
	v := &p.Values[value]
	return mappingOf(s.Node) != nil && v.Kind == s.Kind && v.Kind != elem.Bit && slices.Equal(v.Shape, s.Shape)
}
