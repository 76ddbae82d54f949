package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// spansKernel is window.Duration.FindSpans. It takes whole groups of steps, while as many times follow.
func spansKernel(f *file) {
	for _, l := range f.levels {
		name := f.function("findSpans", l, "(spans []Span, times []int64, lo, hi int, farthest int64, isExclusive bool) int")
		f.install(table{"vectorFindSpans", "[isa.Levels]spansKernel"}, name, l.key())
		u := f.unitFor(l, i64, min(2, 64/l.bytes))
		m := merge{unit: u, times: f.pointer("times"), step: f.Load(f.Param("times").Len(), f.GP64())}
		end, out := f.copyOf(m.step), f.pointer("spans")
		f.SUBQ(operand.I32(u.width()), end)
		f.SUBQ(f.Load(f.Param("spans").Len(), f.GP64()), m.step)
		first := f.copyOf(m.step)
		eachGroup := func(ends func() value) {
			starts := m.search(f.integer("lo"), f.integer("farthest"))
			f.loop(m.step, end, u.width(), func() {
				f.unitFor(l, i64, 2*u.copies).store(alternating(u.interleave(starts(), ends())), at(out, 0))
				f.ADDQ(operand.I32(spanBytes*u.width()), out)
			})
		}
		f.testFlag(f.argument("isExclusive"))
		f.branch("JNE", func() { eachGroup(m.search(f.integer("hi"), f.copyOf(operand.I32(0)))) }, func() { eachGroup(m.ownEnds) })
		f.SUBQ(first, m.step)
		f.Store(m.step, f.ReturnIndex(0))
		f.leave()
	}
}

// A merge takes a group of steps at a time, in lanes that are so ordered that to interleave two vectors gives spans.
type merge struct {
	unit
	times, step reg.Register
}

func (m merge) stepIn(lane int) int { return lane/2 + lane%2*m.lanes/2 }

func (m merge) everywhere(r reg.Register) value {
	return join(slices.Repeat([]value{m.single().splat(r)}, m.copies)...)
}

// ownEnds returns those of windows that end with their own steps.
func (m merge) ownEnds() value {
	var ends []value
	for first := 0; first < m.width(); first += m.lanes {
		ends = append(ends, m.single().pattern(i64, func(lane int) uint64 { return uint64(first + m.stepIn(lane) + 1) }))
	}
	return m.add(m.everywhere(m.step), join(ends...))
}

// search returns a function that finds, for each step of a group, the first that is at most so far before it in time.
// None is before from, which moves on by whole groups, so that little waits for a count.
func (m merge) search(from, farthest reg.Register) func() value {
	least := m.copyOf(operand.I64(math.MinInt64))
	m.ADDQ(farthest, least)
	leasts, distances := m.single().splat(least), m.single().splat(farthest)
	return func() value {
		now := m.load(i64, element(m.times, m.step, i64))
		if m.lanes > 2 {
			now = m.permute(now, m.stepIn)
		}
		oldest, found := m.sub(m.pick(largest, now, leasts), distances), m.variable(m.everywhere(from))
		last := (m.width() - 1) * i64.size
		latest := m.copyOf(element(m.times, m.step, i64).Offset(last))
		m.CMPQ(least, latest)
		m.CMOVQGT(least, latest)
		m.SUBQ(farthest, latest)
		again, done := m.label("search"), m.label("found")
		m.place(again)
		count := found
		for i := range m.width() {
			count = m.countIf(count, m.compare(oldest, greater, m.single().broadcast(i64, element(m.times, from, i64).Offset(i*i64.size))))
		}
		m.assign(found, count)
		m.CMPQ(element(m.times, from, i64).Offset(last), latest)
		m.JGE(done)
		m.ADDQ(operand.I32(m.width()), from)
		m.JMP(again)
		m.place(done)
		return found
	}
}
