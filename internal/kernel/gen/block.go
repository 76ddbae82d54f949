package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A block is a kernel's way into its lanes.Block.
type block struct {
	*file
	op   *laneOp
	base reg.Register
	lane reg.Register // the first of those in hand
}

// The offsets of At, Row and Col in a kernel.Plane.
const (
	planeAt = 24 + 8*iota
	planeStep
	planeLane
)

func (f *file) block(op *laneOp) block {
	return block{f, op, f.integer("b"), f.copyOf(operand.U32(0))}
}

// field returns the address of a field, which go_asm.h knows.
func (b block) field(name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: "Block_" + name}, Base: b.base}
}

// A cursor walks down one plane of a block.
type cursor struct {
	plane string
	*kind
	pointer reg.Register
}

func (c cursor) here() operand.Mem { return at(c.pointer, 0) }

// cursor returns a cursor on step "from" of the given lane.
func (b block) cursor(plane string, k *kind, lane reg.Register) cursor {
	field := b.field(plane)
	offset, across := b.integer("from"), b.copyOf(lane)
	b.IMULQ(field.Offset(planeStep), offset)
	b.IMULQ(field.Offset(planeLane), across)
	b.ADDQ(field.Offset(planeAt), offset)
	b.ADDQ(across, offset)
	pointer := b.copyOf(field)
	b.LEAQ(element(pointer, offset, k), pointer)
	return cursor{plane, k, pointer}
}

// cursors returns a cursor on the input, then one on each output.
func (b block) cursors() []cursor {
	all := []cursor{b.cursor("Src", b.op.stored, b.lane)}
	if !b.op.folds {
		all = append(all, b.cursor("Dst", b.op.stored, b.lane))
		if b.op.indexed {
			all = append(all, b.cursor("Index", i64, b.lane))
		}
	}
	return all
}

func (b block) steps() reg.Register {
	count := b.integer("to")
	b.SUBQ(b.integer("from"), count)
	return count
}

// stateAddress returns where the lane in hand keeps a part of its state.
func (b block) stateAddress(part int) operand.Mem {
	const sliceSize = 24
	return element(b.copyOf(b.field("State").Offset(part*sliceSize)), b.lane, b.op.parts[part])
}

// readState makes a state of variables, with a part from each call of read.
func (b block) readState(read func(part int, k *kind) value) state {
	var s state
	for part, k := range b.op.parts {
		s = append(s, read(part, k))
	}
	return s
}

func (b block) empty(u unit) state {
	return b.readState(func(part int, k *kind) value { return u.broadcast(k, b.field("Empty").Offset(8*part)) })
}

// laneState returns the state of the lane in hand, in every lane of u.
func (b block) laneState(u unit) state {
	return b.readState(func(part int, k *kind) value { return u.broadcast(k, b.stateAddress(part)) })
}

func (b block) saveLaneState(u unit, s state) {
	for part, v := range s {
		u.storeFirst(v, b.stateAddress(part))
	}
}

// position returns the index of step "from" in every lane, if the operation wants it.
func (b block) position(u unit) value {
	if !b.op.indexed {
		return value{}
	}
	return u.splat(b.firstPosition())
}

func (b block) firstPosition() reg.Register {
	first := b.integer("from")
	b.IMULQ(b.field("Direction"), first)
	b.ADDQ(b.field("Position"), first)
	return first
}

// write stores the outputs for s, each at its cursor plus offset elements.
func (b block) write(u unit, s state, outputs []cursor, offset int) {
	for i, v := range b.op.emit(u, s) {
		u.storeOrStream(b.field("Stream"), u.convert(v, outputs[i].kind), outputs[i].here().Offset(offset*outputs[i].size))
	}
}
