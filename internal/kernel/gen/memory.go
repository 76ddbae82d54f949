package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// memory names the unit's elements from address on, without loading them.
func (u unit) memory(k *kind, address operand.Mem) value {
	v := value{kind: k}
	for i := range u.copies {
		v.parts = append(v.parts, address.Offset(i*u.lanes*k.size))
	}
	return v
}

// mover returns the move that touches exactly the lanes of kind k.
func (u unit) mover(k *kind) string {
	switch u.lanes * k.size {
	case 4:
		return "VMOVSS"
	case 8:
		return "VMOVSD"
	}
	return "VMOVUPS"
}

// maskedMover returns the move whose mask has a bit for each element of kind k.
func maskedMover(k *kind) string { return map[int]string{4: "VMOVUPS", 8: "VMOVUPD"}[k.size] }

func (u unit) load(k *kind, address operand.Mem) value {
	if u.inMemory != nil {
		return u.each(maskedMover(k)+"_Z", k, u.memory(k, address), value{parts: []operand.Op{u.inMemory}})
	}
	if u.spare > 0 {
		present := u.pattern(k, func(lane int) uint64 { return -uint64(min(1, u.width()-lane)) })
		return u.each("VMASKMOVPS", k, u.memory(k, address), u.inRegister(present))
	}
	return u.each(u.mover(k), k, u.memory(k, address))
}

// source is memory, for an instruction that reads just those elements, where there is one.
func (u unit) source(k *kind, address operand.Mem) value {
	if u.lanes == 1 || u.isPartial() || u.isNEON() {
		return u.load(k, address)
	}
	return u.memory(k, address)
}

// loadAs loads elements of kind k and widens them to kind to.
func (u unit) loadAs(k, to *kind, address operand.Mem) value {
	if k == to {
		return u.load(k, address)
	}
	return u.convert(u.source(k, address), to)
}

func (u unit) store(v value, address operand.Mem) {
	v = u.inRegister(v)
	if u.inMemory != nil {
		u.emit(maskedMover(v.kind), v.part(0), u.inMemory, address)
		return
	}
	if u.spare > 0 {
		// AVX2's masked store is slow on some processors.
		pair := unit{file: u.file, level: u.level, lanes: 2, copies: 1}
		pair.store(value{v.kind, []operand.Op{low128(v.part(0))}}, address)
		u.storeFirst(u.exchange(v, 2), address.Offset(2*v.size))
		return
	}
	for i, to := range u.memory(v.kind, address).parts {
		u.emit(u.mover(v.kind), v.part(i), to)
	}
}

// These stand for a flag whose value is known.
var never, always operand.Op = operand.U8(0), operand.U8(1)

// storeOutput is store, but past the cache if the flag wanted is set and
// the address is aligned, as that needs.
func (u unit) storeOutput(wanted operand.Op, v value, address operand.Mem) {
	if wanted == never || u.lanes*v.size < 16 || u.isPartial() || u.isNEON() {
		u.store(v, address)
		return
	}
	aroundCache := func() {
		for i, to := range u.memory(v.kind, address).parts {
			u.VMOVNTPS(v.part(i), to)
		}
	}
	if wanted == always {
		u.testAlignment(v.kind, address)
		u.usually(aroundCache, "JNE", func() { u.store(v, address) })
		return
	}
	cached := u.label("cached")
	u.testFlag(wanted)
	u.usually(func() {
		u.place(cached)
		u.store(v, address)
		if u.fetchesOutputs && u.level == avx512 && u.lanes*v.size == u.bytes {
			const ahead = 512 // bytes; a store waits for its line far longer than a load does
			u.prefetchBy("PREFETCHT0", v.kind, address.Offset(ahead))
		}
	}, "JNE", func() {
		u.testAlignment(v.kind, address)
		u.JNE(cached)
		aroundCache()
	})
}

// testAlignment sets the flags so that JNE jumps if a vector at address is misaligned.
func (u unit) testAlignment(k *kind, address operand.Mem) {
	start := u.GP64()
	u.LEAQ(address, start)
	u.TESTQ(operand.U32(u.lanes*k.size-1), start)
}

// prefetch asks for the cache lines of the unit's elements at address.
func (u unit) prefetch(k *kind, address operand.Mem) { u.prefetchBy("PREFETCHT1", k, address) }

func (u unit) prefetchBy(mnemonic string, k *kind, address operand.Mem) {
	for offset := 0; offset < u.width()*k.size; offset += 64 {
		u.emit(mnemonic, address.Offset(offset))
	}
}

// storeFirst stores the first element of v.
func (u unit) storeFirst(v value, address operand.Mem) {
	u.scalar().store(value{v.kind, []operand.Op{low128(v.part(0))}}, address)
}

// broadcast loads one element into every lane.
func (u unit) broadcast(k *kind, address operand.Mem) value {
	return u.each("VPBROADCAST"+k.raw().suffix, k, value{k, []operand.Op{address}})
}

// splat puts a 64-bit integer into every lane.
func (u unit) splat(r reg.Register) value {
	x := u.XMM()
	u.VMOVQ(r, x)
	return u.each("VPBROADCASTQ", i64, value{i64, []operand.Op{x}})
}

// first returns the 64-bit integer in the first lane of v.
func (u unit) first(v value) reg.GPVirtual {
	r := u.GP64()
	u.VMOVQ(low128(v.part(0)), r)
	return r
}
