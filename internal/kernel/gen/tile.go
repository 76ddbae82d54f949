package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile is a kernel's way into its lanes.Tile.
type tile struct {
	*file
	op   *laneOp
	base reg.Register
	lane reg.Register // the first of those in hand
	// held has the fields that are in registers.
	held map[string]operand.Op
}

// The offsets of At, Row and Col in a kernel.Plane.
const (
	planeAt = 24 + 8*iota
	planeStep
	planeLane
	planeSize
)

// statePitch is the offset of Pitch in a lanes.State.
const statePitch = 24

// tile starts a kernel of op, which is nil for one that is no scan or reduction.
func (f *file) tile(op *laneOp) tile {
	t := tile{f, op, f.integer("t"), f.copyOf(operand.U32(0)), map[string]operand.Op{}}
	if op != nil {
		op.tile = t
	}
	return t
}

const secondInput = "Src[1]"

// field returns the address of a field, which go_asm.h knows.
func (t tile) field(name string) operand.Mem {
	if name == secondInput {
		return t.field("Src").Offset(planeSize)
	}
	return operand.Mem{Symbol: operand.Symbol{Name: "Tile_" + name}, Base: t.base}
}

// hold has flag give registers for these.
func (t tile) hold(flags ...string) {
	for _, name := range flags {
		t.held[name] = t.heldFlag(t.field(name))
	}
}

// flag returns where a flag is, for testFlag.
func (t tile) flag(name string) operand.Op {
	if r, isHeld := t.held[name]; isHeld {
		return r
	}
	return t.field(name)
}

// A cursor walks down one plane of a tile.
type cursor struct {
	plane string
	*kind
	pointer reg.Register
}

func (c cursor) here() operand.Mem { return at(c.pointer, 0) }

// cursor returns a cursor on step "from" of the given lane.
func (t tile) cursor(plane string, k *kind, lane reg.Register) cursor {
	field := t.field(plane)
	offset, across := t.integer("from"), t.copyOf(lane)
	t.IMULQ(field.Offset(planeStep), offset)
	t.IMULQ(field.Offset(planeLane), across)
	t.ADDQ(field.Offset(planeAt), offset)
	t.ADDQ(across, offset)
	pointer := t.copyOf(field)
	t.LEAQ(element(pointer, offset, k), pointer)
	return cursor{plane, k, pointer}
}

// cursors returns a cursor on the input, then one on each output.
func (t tile) cursors() []cursor {
	all := []cursor{t.cursor("Src", t.op.stored, t.lane)}
	if !t.op.folds {
		all = append(all, t.cursor("Dst", t.op.stored, t.lane))
		if t.op.indexed {
			all = append(all, t.cursor("Index", i64, t.lane))
		}
	}
	return all
}

func (t tile) steps() reg.Register {
	count := t.integer("to")
	t.SUBQ(t.integer("from"), count)
	return count
}

// stateAddress returns where the lane in hand keeps a part of its state.
func (t tile) stateAddress(part int) operand.Mem {
	start := t.copyOf(t.field("State"))
	for range part {
		t.ADDQ(t.field("State").Offset(statePitch), start)
	}
	return element(start, t.lane, t.op.parts[part])
}

// readState makes a state of variables, with a part from each call of read.
func (t tile) readState(read func(part int, k *kind) value) state {
	var s state
	for part, k := range t.op.parts {
		s = append(s, read(part, k))
	}
	return s
}

func (t tile) empty(u unit) state {
	return t.readState(func(part int, k *kind) value {
		if part >= 2 {
			return u.number(k, 0)
		}
		return u.broadcast(k, t.field("Empty").Offset(8*part))
	})
}

// laneState returns the state of the lane in hand, in every lane of u.
func (t tile) laneState(u unit) state {
	return t.readState(func(part int, k *kind) value { return u.broadcast(k, t.stateAddress(part)) })
}

func (t tile) saveLaneState(u unit, s state) {
	for part, v := range s {
		u.storeFirst(v, t.stateAddress(part))
	}
}

// position returns the index of step "from" in every lane, if the operation wants it.
func (t tile) position(u unit) value {
	if !t.op.indexed {
		return value{}
	}
	return u.splat(t.firstPosition())
}

func (t tile) firstPosition() reg.Register {
	first := t.integer("from")
	t.IMULQ(t.field("Direction"), first)
	t.ADDQ(t.field("Position"), first)
	return first
}

// read loads the elements of a step.
func (t tile) read(u unit, input cursor) value {
	if u.gathering != nil {
		return u.gather(input.kind, input.pointer, 1)
	}
	return u.loadAs(input.kind, t.op.parts[0], input.here())
}

// write stores the outputs for s, each at its cursor plus offset elements.
func (t tile) write(u unit, s state, outputs []cursor, offset int) {
	if u.gathering != nil {
		u.scatter(t.op.emit(u, s)[0], outputs[0].pointer)
		return
	}
	for i, v := range t.op.emit(u, s) {
		u.storeOutput(t.flag("NonTemporal"), u.convert(v, outputs[i].kind), outputs[i].here().Offset(offset*outputs[i].size))
	}
}
