package main

import "slices"

// A prefixer scans the elements of a unit, which has one or two copies, as
// consecutive steps of one lane.
type prefixer struct {
	unit
	direction int // -1 if the first step is the last element
}

// laneOf returns the lane that holds a step, and the other way round.
func (p prefixer) laneOf(step int) int {
	if p.direction < 0 {
		return p.lanes - 1 - step
	}
	return step
}

// fetch gives each step of each copy the state of step from(step).
func (p prefixer) fetch(s state, from func(step int) int) state {
	return s.each(func(_ int, v value) value {
		return p.permute(v, func(lane int) int { return p.laneOf(from(p.laneOf(lane))) })
	})
}

func (p prefixer) blendSteps(wanted func(step int) bool, yes, no state) state {
	return yes.each(func(part int, v value) value {
		return p.blend(func(lane int) bool { return wanted(p.laneOf(lane)) }, v, no[part])
	})
}

// split returns the copies of s in the order of travel, and joined undoes that.
func (p prefixer) split(s state) []state {
	var copies []state
	for i := range p.copies {
		copies = append(copies, s.copy(i))
	}
	if p.direction < 0 {
		slices.Reverse(copies)
	}
	return copies
}

func (p prefixer) joined(copies []state) state {
	return copies[0].each(func(part int, _ value) value {
		var parts []value
		for _, s := range copies {
			parts = append(parts, s[part])
		}
		if p.direction < 0 {
			slices.Reverse(parts)
		}
		return join(parts...)
	})
}

// scan merges carry and the steps' own states by a Sklansky tree, and moves
// carry past them. It returns the state after each step and, on demand, before.
func (p prefixer) scan(carry, own state, merge merger) (before func() state, after state) {
	return p.scanWith(prefixer.within, carry, own, merge)
}

// within scans the steps of one register.
func (p prefixer) within(s state, merge merger) state {
	return p.climb(s, func(earlier, s state, takes func(step int) bool) state {
		return p.blendSteps(takes, merge(p.unit, earlier, s), s)
	})
}

// withinOverlapping is within for a merge to which a repeated step makes no difference. It needs no blends.
func (p prefixer) withinOverlapping(s state, merge merger) state {
	for span := 1; span < p.lanes; span *= 2 {
		s = merge(p.unit, p.fetch(s, func(step int) int { return min(step, step&^(2*span-1)+span-1) }), s)
	}
	return s
}

// climb goes up the tree. At each level, some steps take an earlier one in.
func (p prefixer) climb(s state, level func(earlier, s state, takes func(step int) bool) state) state {
	for span := 1; span < p.lanes; span *= 2 {
		earlier := p.fetch(s, func(step int) int { return step&^(2*span-1) + span - 1 })
		s = level(earlier, s, func(step int) bool { return step&span != 0 })
	}
	return s
}

func (p prefixer) scanWith(within func(prefixer, state, merger) state, carry, own state, merge merger) (before func() state, after state) {
	one := p
	one.copies = 1
	copies := p.split(own)
	for i, s := range copies {
		copies[i] = within(one, s, merge)
	}
	last := func(s state) state { return one.fetch(s, func(int) int { return p.lanes - 1 }) }
	for i := 1; i < p.copies; i++ {
		copies[i] = merge(one.unit, last(copies[i-1]), copies[i])
	}
	start := carry.each(func(_ int, v value) value { return one.variable(v) })
	one.assignState(carry, merge(one.unit, start, last(copies[p.copies-1])))
	after = merge(p.unit, start, p.joined(copies))

	return func() state { return p.delayed(start, after) }, after
}

// delayed gives each step the state of the one before, and the first start.
func (p prefixer) delayed(start, after state) state {
	rotated := p.fetch(after, func(step int) int { return (step + p.lanes - 1) % p.lanes })
	incoming := append([]state{start}, p.split(rotated)[:p.copies-1]...)
	return p.blendSteps(func(step int) bool { return step == 0 }, p.joined(incoming), rotated)
}

// latest gives each step of one vector of AVX-512 the last element up to it for which c holds, or else carry,
// which it moves past them. The bits of c say where that is, so it needs no tree.
func (p prefixer) latest(carry, x value, c condition) (before func() state, after state) {
	k := x.raw()
	soFar := p.pattern(k, func(lane int) (lanes uint64) {
		for step := range p.laneOf(lane) + 1 {
			lanes |= 1 << p.laneOf(step)
		}
		return lanes
	})
	candidates := p.and(p.each(map[*kind]string{i32: "VPBROADCASTMW2D", i64: "VPBROADCASTMB2Q"}[k], k, c.value), soFar)
	if p.direction < 0 {
		candidates = p.and(candidates, p.neg(candidates))
	}
	// Without a candidate, this has the bits that pick a lane of carry.
	places := p.xor(p.each("VPLZCNT"+k.suffix, k, candidates), p.bits(k, uint64(8*k.size-1)))
	lastPlace, start := p.permute(places, func(int) int { return p.laneOf(p.lanes - 1) }), p.variable(carry)
	pick := func(places value) value {
		p.emit("VPERMI2"+k.suffix, start.part(0), x.part(0), places.part(0))
		return places.as(x.kind)
	}
	p.assign(carry, pick(lastPlace))
	after = state{pick(places)}
	return func() state { return p.delayed(state{start}, after) }, after
}
