package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// acrossKernel gives each lane of the block a lane of a vector, and returns
// its own name. It goes down strips of lanes that get narrower toward the edge,
// so it needs no masked moves. AVX-512 leaves the narrow strips to AVX2, whose
// last, one lane wide, takes any strides.
func acrossKernel(f *file, l level, op *laneOp, marked bool) string {
	name := f.function(op.name(map[bool]string{false: "Across", true: "Marked"}[marked]), l, "(b *Block, from, to, lane int) int")
	b, running := block{f, op, f.integer("b"), f.integer("lane")}, op.parts[0]
	copies := 4 / len(op.parts)
	if marked || running == i64 && l == avx2 && !op.indexed {
		copies /= 2 // for want of registers
	}
	sweep := func(u unit) { f.loop(b.lane, b.field("Lanes"), u.width(), func() { b.strip(u, marked) }) }

	f.CMPB(b.field("Adjacent"), operand.U8(0))
	f.unless("JEQ", func() {
		if copies > 1 {
			sweep(f.unitFor(l, running, copies))
		}
		u := f.unitFor(l, running, 1)
		sweep(u)
		for u.lanes /= 2; l == avx2 && u.lanes > 1; u.lanes /= 2 {
			sweep(u)
		}
	})
	if l == avx2 {
		sweep(unit{f, l, 1, 1})
	}
	f.Store(b.lane, f.ReturnIndex(0))
	f.leave()
	return name
}

func (b block) strip(u unit, marked bool) {
	op, one := b.op, u.single()
	s := b.readState(func(part int, k *kind) value { return u.load(k, b.stateAddress(part)) })
	position := b.position(one)
	var exclusive condition
	if !op.folds {
		exclusive = b.exclusive(one)
	}
	cursors := b.cursors()
	src, outputs := cursors[0], cursors[1:]
	var restart, skip cursor
	if marked {
		restart = b.cursor("Restart", op.parts[0], b.lane)
		if cursors = append(cursors, restart); op.indexed {
			skip = b.cursor("Skip", op.parts[0], b.lane)
			cursors = append(cursors, skip)
		}
	}
	count := b.steps()
	var strides []reg.Register
	for _, c := range cursors {
		strides = append(strides, b.copyOf(b.field(c.plane).Offset(planeStep)))
	}
	marks := func(c cursor) condition { return u.isSet(u.load(c.kind, at(c.pointer, 0))) }

	b.repeat(count, 1, func() {
		before := s
		if marked {
			before = u.chooseState(marks(restart), b.empty(one), s)
		}
		after := op.step(u, before, u.loadAs(op.stored, op.parts[0], at(src.pointer, 0)), position)
		if skip.pointer != nil {
			after = u.chooseState(marks(skip), before, after)
		}
		var shown state
		if !op.folds {
			shown = u.chooseState(exclusive, before, after)
		}
		if u.assignState(s, after); !op.folds {
			b.write(u, shown, outputs, 0)
		}
		if op.indexed {
			one.assign(position, one.add(position, one.broadcast(i64, b.field("Direction"))))
		}
		for i, c := range cursors {
			b.LEAQ(element(c.pointer, strides[i], c.kind), c.pointer)
		}
	})
	for part, v := range s {
		u.store(v, b.stateAddress(part))
	}
}

func (b block) exclusive(u unit) condition {
	return u.isSet(u.broadcast(b.op.parts[0], b.field("Exclusive")))
}
