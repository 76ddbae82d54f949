package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// acrossKernel gives each lane of the tile a lane of a vector, and returns
// its own name. It takes a few steps at a time, in strips of lanes. AVX-512
// masks its last strip. The others' get narrower toward the edge, and their
// last, one lane wide, takes any strides.
func acrossKernel(f *file, l level, op *laneOp, marked bool) string {
	name := f.function(op.name(map[bool]string{false: "Across", true: "Marked"}[marked]), l,
		"(t *Tile, from, to, lane, end int)")
	c := newStripRow(f.tile(op), marked)
	if !marked && !op.folds && !op.isPaired && !op.gathers { // the others lack the registers, or the need
		c.hold("NonTemporal", "Exclusive")
	}
	running, copies := op.parts[0], 4/len(op.parts)
	switch {
	case op.copies != 0:
		copies = op.copies
	case op.isPaired || marked && l != neon || l == avx2 && !op.indexed && (running == i64 || op.folds && op.skipsNaN && len(op.parts) == 1):
		copies /= 2 // for want of registers
	case op.isLong && !op.folds, op.indexed && op.folds:
		copies *= 2
	}
	one := f.unitFor(l, running, 1)
	wholeVectors := func() {
		if copies > 1 {
			c.strips(f.unitFor(l, running, copies))
		}
		c.strips(one)
	}
	c.each(func() {
		if l == avx512 {
			wholeVectors()
			c.maskedStrip(one)
			return
		}
		if op.gathers && l == avx2 && !marked {
			f.CMPB(c.field("IsApart"), operand.U8(0))
			f.unless("JEQ", func() {
				for n := max(1, min(copies, 2)); n > 0; n-- {
					c.strips(f.unitFor(l, running, n).apart(c.field("Src")))
				}
			})
		}
		f.CMPB(c.field("Adjacent"), operand.U8(0))
		f.unless("JEQ", func() {
			wholeVectors()
			c.narrowStrips(one)
		})
		c.strips(f.scalar())
	})
	f.leave()
	return name
}

// A stripRow is some steps of all the lanes. What is not in registers is on the stack.
type stripRow struct {
	tile
	marked               bool
	planes               []plane
	steps, left, reached operand.Mem // reached is the position of the first step
}

type plane struct {
	cursor
	corner operand.Mem // the stripRow's first step in lane 0
	stride operand.Op
}

func newStripRow(t tile, marked bool) stripRow {
	c := stripRow{tile: t, marked: marked, steps: t.AllocLocal(8), left: t.local(t.steps()), reached: t.local(t.firstPosition())}
	cursors := t.cursors()
	if marked {
		cursors = append(cursors, t.cursor("Restart", t.op.parts[0], t.lane))
		if t.op.readsSkip() {
			cursors = append(cursors, t.cursor("Skip", t.op.parts[0], t.lane))
		}
	}
	if t.op.isShared {
		cursors = append(cursors, t.cursor(secondInput, f64, t.lane))
	} else if t.op.isPaired {
		cursors = append(cursors, t.cursor(secondInput, t.op.stored, t.lane))
	}
	for _, at := range cursors {
		p := plane{at, t.local(at.pointer), t.field(at.plane).Offset(planeStep)}
		if !marked { // marks take the registers
			p.stride = t.copyOf(p.stride)
		}
		c.planes = append(c.planes, p)
	}
	return c
}

func (c stripRow) each(body func()) {
	top, steps := c.label("stripRow"), c.GP64()
	c.place(top)
	c.MOVQ(c.left, steps)
	c.CMPQ(steps, c.field("StripSteps"))
	c.CMOVQGT(c.field("StripSteps"), steps)
	c.MOVQ(steps, c.steps)
	c.Load(c.Param("lane"), c.lane)
	body()
	advance := func(by operand.Op, scale int, place operand.Mem) {
		distance := c.copyOf(c.steps)
		c.IMULQ(by, distance)
		if scale > 1 {
			c.IMUL3Q(operand.U8(scale), distance, distance)
		}
		c.ADDQ(distance, place)
	}
	for _, p := range c.planes {
		advance(p.stride, p.size, p.corner)
	}
	if c.op.indexed {
		advance(c.field("Direction"), 1, c.reached)
	}
	c.SUBQ(c.copyOf(c.steps), c.left)
	c.JGT(top)
}

func (c stripRow) strips(u unit) {
	exclusive := c.exclusive(u.single())
	c.loop(c.lane, c.argument("end"), u.width(), func() { c.strip(u, exclusive) })
}

// narrowStrips halves u down to two lanes.
func (c stripRow) narrowStrips(u unit) {
	for u.lanes > 2 {
		if u.lanes == 4 && !c.marked && !u.isNEON() {
			// One pass for three lanes, where two and one would each wait on their latency.
			three := u
			three.spare = 1
			c.strips(three)
		}
		u.lanes /= 2
		c.strips(u)
	}
}

// maskedStrip takes the lanes that are left, which are fewer than u's.
func (c stripRow) maskedStrip(u unit) {
	left := c.integer("end")
	c.SUBQ(c.lane, left)
	c.unless("JEQ", func() {
		marks := c.copyOf(operand.I32(-1))
		c.BZHIQ(left, marks, marks)
		u.inMemory = c.K()
		c.KMOVW(marks.As32(), u.inMemory)
		c.strip(u, c.exclusive(u))
	})
}

// lookAhead asks for later rows when they are taken one by one: the processor
// does not foresee rows that go down memory while their elements go up.
func (c stripRow) lookAhead(u unit) {
	c.CMPQ(c.steps, operand.U8(1))
	c.rarely("JEQ", func() {
		for _, p := range c.planes[:2] {
			ahead := c.copyOf(c.field("Ahead"))
			c.ADDQ(ahead, ahead)
			c.ADDQ(p.corner, ahead)
			u.prefetch(p.kind, element(ahead, c.lane, p.kind))
		}
	})
}

func (c stripRow) strip(u unit, exclusive condition) {
	op, one := c.op, u.single()
	if !op.folds && u.width()*op.stored.size >= 32 && !u.isNEON() && u.gathering == nil {
		c.lookAhead(u)
	}
	s := c.readState(func(part int, k *kind) value {
		if part == 0 && op.subtotals {
			return u.variable(u.number(k, 0))
		}
		return u.load(k, c.stateAddress(part))
	})
	var position, direction value
	if op.indexed {
		position, direction = one.broadcast(i64, c.reached), one.broadcast(i64, c.field("Direction"))
	}
	var cursors []cursor
	var nextStrips []operand.Mem
	for _, p := range c.planes {
		offset, isApart := c.lane, u.gathering != nil && p.plane != secondInput
		if u.width() == 1 || isApart || op.isShared && p.plane == secondInput {
			offset = c.copyOf(c.lane)
			c.IMULQ(c.field(p.plane).Offset(planeLane), offset)
		}
		p.pointer = c.copyOf(p.corner)
		c.LEAQ(element(p.pointer, offset, p.kind), p.pointer)
		cursors = append(cursors, p.cursor)
		if isApart {
			nextStrips = append(nextStrips, u.nextStrip(p.pointer))
		}
	}
	if op.folds && op.indexed && u.copies > 1 && !u.isNEON() { // its tiles are a page wide at most, where the processor's own prefetching stops
		c.testFlag(c.field("IsInMemory"))
		c.unless("JEQ", func() { u.prefetch(op.stored, cursors[0].here().Offset(4096)) })
	}
	marks := func(at cursor) condition { return u.isSet(u.load(at.kind, at.here())) }
	restart := 1 + map[bool]int{false: 1, true: 2}[op.indexed]

	take := func() (before, after state) {
		before = s
		if c.marked {
			before = u.chooseState(marks(cursors[restart]), c.empty(one), s)
		}
		second := position
		if op.isShared {
			op.shared = cursors[len(cursors)-1].here()
			second = one.broadcast(f64, op.shared)
		} else if op.isPaired {
			second = u.loadAs(op.stored, op.parts[0], cursors[len(cursors)-1].here())
		}
		after = op.step(u, before, c.read(u, cursors[0]), second)
		if c.marked && op.readsSkip() {
			skipped := before
			if op.idle != nil {
				skipped = op.idle(u, before)
			}
			after = u.chooseState(marks(cursors[restart+1]), skipped, after)
		}
		return before, after
	}
	inclusively := func() {
		_, after := take()
		u.assignState(s, after)
		if !op.folds {
			c.write(u, s, cursors[1:], 0)
		}
	}
	// A step may count on the scan not being exclusive.
	step := func(inclusive bool) {
		switch {
		case op.folds && op.indexed:
			// A copy at a time, since the states leave few registers.
			for i := range u.copies {
				x := one.loadAs(op.stored, op.parts[0], cursors[0].here().Offset(i*u.lanes*op.stored.size))
				one.assignState(s.copy(i), op.step(one, s.copy(i), x, position))
			}
		case op.folds || inclusive || op.isBare:
			inclusively()
		case (u.copies > 1 || len(op.parts) > 2) && !c.marked && !op.isLong && !op.isTree && u.gathering == nil:
			// A wide strip is bound by its instructions, so the usual way has no blends or copies.
			c.testFlag(c.flag("Exclusive"))
			c.usually(inclusively, "JNE", func() {
				before, after := take()
				c.write(u, before, cursors[1:], 0)
				u.assignState(s, after)
			})
		default:
			before, after := take()
			shown := u.chooseState(exclusive, before, after)
			u.assignState(s, after)
			c.write(u, shown, cursors[1:], 0)
		}
		if op.indexed {
			one.assign(position, one.add(position, direction))
		}
		for i, place := range nextStrips {
			u.prefetchNextStrip(cursors[i].pointer, place)
		}
		for i, at := range cursors {
			stride, ok := c.planes[i].stride.(reg.Register)
			if !ok {
				stride = c.copyOf(c.planes[i].stride)
			}
			c.LEAQ(element(at.pointer, stride, at.kind), at.pointer)
		}
	}
	// So few lanes, or such long steps, are too slow to keep the processor's own prefetching going.
	narrow := u.width() < 4 && !op.folds
	isPartial := u.isPartial() && !c.marked // and it does not follow masked loads
	isSlow := (len(op.parts) > 2 || op.isLong) && !op.folds && !c.marked && u.gathering == nil && !u.isNEON()
	prefetch := func() {
		for i, at := range cursors[:min(2, len(cursors))] {
			if narrow || isPartial {
				c.PREFETCHT0(at.here().Offset(2048))
			} else if isSlow { // the row that the next turn of these lanes has
				rows := c.copyOf(c.steps)
				c.IMULQ(c.planes[i].stride, rows)
				u.prefetch(at.kind, element(at.pointer, rows, at.kind))
			}
		}
	}

	count, top, done := c.copyOf(c.steps), c.label("step"), c.label("done")
	if narrow && !c.marked && len(op.parts) == 1 {
		// Beside one addition, every instruction of the loop counts.
		c.CMPQ(c.field("Exclusive"), operand.U8(0))
		c.JNE(top)
		c.repeat(count, 4, func() {
			for i := range 4 {
				step(true)
				if i == 0 || i == 2 && u.width() > 1 {
					prefetch()
				}
			}
		})
		c.JEQ(done)
	}
	if u.gathering != nil {
		c.CMPQ(c.planes[0].stride, operand.U8(1))
		u.inPairs(count, func() { step(false) })
		c.TESTQ(count, count)
		c.JEQ(done)
	}
	c.place(top)
	step(false)
	prefetch()
	c.DECQ(count)
	c.JNE(top)
	c.place(done)
	if op.subtotals {
		s[0] = u.add(s[0], u.load(f64, c.stateAddress(0)))
	}
	for part, v := range s {
		u.store(v, c.stateAddress(part))
	}
}

func (t tile) exclusive(u unit) condition {
	if t.op.folds {
		return condition{}
	}
	return u.isSet(u.broadcast(t.op.parts[0], t.field("Exclusive")))
}
