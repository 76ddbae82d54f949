package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A gathering is how a unit of amd64 reaches lanes of 64-bit elements that are not neighbours.
// It moves them while it computes, which is sooner than a transpose before and one after.
type gathering struct {
	one, three reg.Register // the bytes from a lane to the next, and thrice that
	// Two steps that are neighbours share their loads and stores.
	turn    turn
	unread  map[reg.Register]value // the second step's elements, by their pointer
	unsaved value                  // the first step's output
	saveAt  reg.Register
}

// A turn says which step is being written.
type turn int

const (
	alone turn = iota
	firstOfTwo
	secondOfTwo
)

// apart returns u for lanes that are as far apart as those of a plane.
func (u unit) apart(plane operand.Mem) unit {
	g := &gathering{one: u.copyOf(plane.Offset(planeLane)), three: u.GP64(), unread: map[reg.Register]value{}}
	u.SHLQ(operand.U8(3), g.one)
	u.LEAQ(operand.Mem{Base: g.one, Index: g.one, Scale: 2}, g.three)
	u.gathering = g
	return u
}

// inPairs runs step for as many of count as it can take two at a time: none, unless the flags say equal.
func (u unit) inPairs(count reg.Register, step func()) {
	u.unless("JNE", func() {
		u.repeat(count, 2, func() {
			for _, u.gathering.turn = range []turn{firstOfTwo, secondOfTwo} {
				step()
			}
		})
	})
	u.gathering.turn = alone
}

// lanesFrom returns the addresses of the lanes of each copy.
func (u unit) lanesFrom(first reg.Register, offset int) [][]operand.Mem {
	past := func(index reg.Register, scale uint8) operand.Mem {
		return operand.Mem{Base: first, Index: index, Scale: scale, Disp: offset}
	}
	var lanes []operand.Mem
	for len(lanes) < u.width() {
		if len(lanes) > 0 {
			next := u.GP64()
			u.LEAQ(past(u.gathering.one, 4).Offset(-offset), next)
			first = next
		}
		lanes = append(lanes, past(nil, 0), past(u.gathering.one, 1), past(u.gathering.one, 2), past(u.gathering.three, 1))
	}
	return slices.Collect(slices.Chunk(lanes, u.lanes))
}

// byBlocks returns the mnemonic of an instruction that moves a block of 128 bits.
func (u unit) byBlocks(verb string) string {
	if u.hasMasks() {
		return verb + "F32X4"
	}
	return verb + "F128"
}

// loadBlocks returns a vector with two elements from every other one of the addresses.
func (u unit) loadBlocks(k *kind, lanes []operand.Mem) value {
	v := u.each(u.byBlocks("VBROADCAST"), k, u.memory(k, lanes[0]))
	for block := 1; 2*block < u.lanes; block++ {
		v = u.each(u.byBlocks("VINSERT"), k, immediate(block), u.memory(k, lanes[2*block]), v)
	}
	return v
}

// loadLanes returns a vector with one element from each address.
func (u unit) loadLanes(k *kind, lanes []operand.Mem) value {
	if !u.hasMasks() {
		pair := func(low int) value {
			return u.blend(func(lane int) bool { return lane%2 == 0 }, u.broadcast(k, lanes[low]), u.broadcast(k, lanes[low+1]))
		}
		return u.blend(func(lane int) bool { return lane < 2 }, pair(0), pair(2))
	}
	pair := func(low int) value {
		x := u.XMM()
		u.VMOVSD(lanes[low], x)
		u.VMOVHPD(lanes[low+1], x, x)
		return value{k, []operand.Op{x}}
	}
	v := u.broadcast(k, lanes[0])
	for block := range u.lanes / 2 {
		v = u.each("VINSERTF32X4", k, immediate(block), pair(2*block), v)
	}
	return v
}

func (u unit) upperHalfAt(pointer reg.Register) operand.Mem {
	return operand.Mem{Base: pointer, Index: u.upperHalf, Scale: 1}
}

// gather is load for lanes that may be apart. Direction is the way from a step to the next.
func (u unit) gather(k *kind, pointer reg.Register, direction int) value {
	g, one := u.gathering, u.single()
	var copies, later []value
	switch {
	case u.upperHalf != nil:
		low := u.each("VBROADCASTF128", k, u.memory(k, at(pointer, 0)))
		return u.each("VINSERTF128", k, immediate(1), u.memory(k, u.upperHalfAt(pointer)), low)
	case g == nil:
		return u.load(k, at(pointer, 0))
	case g.turn == secondOfTwo:
		return g.unread[pointer]
	case g.turn == firstOfTwo:
		for _, lanes := range u.lanesFrom(pointer, min(0, direction)*k.size) {
			steps := one.transpose128([]value{one.loadBlocks(k, lanes), one.loadBlocks(k, lanes[1:])})
			copies, later = append(copies, steps[(1-direction)/2]), append(later, steps[(1+direction)/2])
		}
		g.unread[pointer] = join(later...)
		return join(copies...)
	}
	for _, lanes := range u.lanesFrom(pointer, 0) {
		copies = append(copies, one.loadLanes(k, lanes))
	}
	return join(copies...)
}

// scatter is store for lanes that may be apart. Its steps go up memory.
func (u unit) scatter(v value, pointer reg.Register) {
	switch g := u.gathering; {
	case u.upperHalf != nil:
		v = u.inRegister(v)
		u.VMOVUPS(low128(v.part(0)), at(pointer, 0))
		u.emit("VEXTRACTF128", operand.U8(1), v.part(0), u.upperHalfAt(pointer))
	case g == nil:
		u.store(v, at(pointer, 0))
	case g.turn == firstOfTwo:
		g.unsaved, g.saveAt = u.variable(v), u.copyOf(pointer)
	case g.turn == secondOfTwo:
		for i, lanes := range u.lanesFrom(g.saveAt, 0) {
			for low, blocks := range u.single().transpose128([]value{g.unsaved.copy(i), v.copy(i)}) {
				u.VMOVUPS(low128(blocks.part(0)), lanes[low])
				for block := 1; 2*block < u.lanes; block++ {
					u.emit(u.byBlocks("VEXTRACT"), operand.U8(block), blocks.part(0), lanes[low+2*block])
				}
			}
		}
	default:
		u.scatterAlone(v, pointer)
	}
}

// scatterAlone is scatter for a step that shares its stores with no other.
func (u unit) scatterAlone(v value, pointer reg.Register) {
	if u.gathering == nil {
		u.scatter(v, pointer)
		return
	}
	v = u.inRegister(v)
	for i, lanes := range u.lanesFrom(pointer, 0) {
		for block := range u.lanes / 2 {
			pair := low128(v.part(i))
			if block > 0 {
				pair = u.XMM()
				u.emit(u.byBlocks("VEXTRACT"), operand.U8(block), v.part(i), pair)
			}
			u.VMOVSD(pair, lanes[2*block])
			u.VMOVHPD(pair, lanes[2*block+1])
		}
	}
}

// nextStrip returns a place for prefetchNextStrip, given where the lanes in hand start.
func (u unit) nextStrip(first reg.Register) operand.Mem {
	place := u.GP64()
	u.IMUL3Q(operand.I8(1-u.width()), first, place)
	for range u.width() / 4 {
		u.LEAQ(operand.Mem{Base: place, Index: u.gathering.one, Scale: 4}, place)
	}
	return u.local(place)
}

// prefetchNextStrip asks for as much of the lanes after those in hand as two steps take of these.
func (u unit) prefetchNextStrip(pointer reg.Register, place operand.Mem) {
	if u.gathering.turn != firstOfTwo {
		return
	}
	address := operand.Mem{Base: u.copyOf(place), Index: pointer, Scale: uint8(u.width())}
	for i := range u.width() / 4 {
		u.PREFETCHT1(address.Offset(64 * i))
	}
}
