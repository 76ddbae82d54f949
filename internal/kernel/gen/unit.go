package main

import (
	"encoding/binary"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A unit emits vector operations on lanes×copies consecutive elements. The
// copies are separate registers whose instructions alternate, which hides
// the latency of a long body.
type unit struct {
	*file
	level
	lanes, copies  int
	spare          int          // 1 if the last of four lanes is not in memory
	inMemory       reg.Register // if not nil, a mask of the only lanes that are
	upperHalf      reg.Register // if not nil, two or three lanes fill a vector of four, whose upper half is so many bytes on
	gathering      *gathering   // nil if the lanes are neighbours
	fetchesOutputs bool         // ahead of its stores, which go up memory without gaps
}

// A value is a vector for each copy, in a register or in memory.
type value struct {
	*kind
	parts []operand.Op
}

// unitFor returns the unit that fills a register with elements of kind k.
func (f *file) unitFor(l level, k *kind, copies int) unit {
	return unit{file: f, level: l, lanes: l.bytes / k.size, copies: copies}
}

func (u unit) width() int { return u.lanes*u.copies - u.spare }

func (u unit) isPartial() bool { return u.spare > 0 || u.inMemory != nil }

func (u unit) hasMasks() bool { return u.level == avx512 }

// scalar returns the unit of one element.
func (f *file) scalar() unit { return unit{file: f, level: f.levels[0], lanes: 1, copies: 1} }

// single returns u with one copy.
func (u unit) single() unit {
	u.copies = 1
	return u
}

// bytesOf returns the size of the register that holds the lanes of kind k.
func (u unit) bytesOf(k *kind) int { return max(16, u.lanes*k.size) }

func (u unit) register(k *kind) reg.VecVirtual {
	return u.vector(u.bytesOf(k))
}

// as reinterprets the bits of v.
func (v value) as(k *kind) value { return value{k, v.parts} }

// part returns one copy of v. A value with a single part serves every copy.
func (v value) part(i int) operand.Op { return v.parts[i%len(v.parts)] }

func (v value) copy(i int) value { return value{v.kind, []operand.Op{v.part(i)}} }

func join(copies ...value) value {
	v := value{kind: copies[0].kind}
	for _, c := range copies {
		v.parts = append(v.parts, c.parts...)
	}
	return v
}

func immediate(n int) value { return value{parts: []operand.Op{operand.U8(n)}} }

// each emits mnemonic for each copy, with the sources in Go's order and a new
// register last.
func (u unit) each(mnemonic string, result *kind, sources ...value) value {
	return u.eachInto(func() operand.Op { return u.register(result) }, mnemonic, result, sources...)
}

func (u unit) eachInto(fresh func() operand.Op, mnemonic string, result *kind, sources ...value) value {
	v, copies := value{kind: result}, 1
	for _, s := range sources {
		copies = max(copies, len(s.parts))
	}
	for i := range copies {
		var operands []operand.Op
		for _, s := range sources {
			operands = append(operands, s.part(i))
		}
		v.parts = append(v.parts, fresh())
		u.emit(mnemonic, append(operands, v.parts[i])...)
	}
	return v
}

// binary emits "a mnemonic b".
func (u unit) binary(mnemonic string, a, b value) value {
	return u.each(mnemonic, a.kind, b, u.inRegister(a))
}

// inRegister loads v if it is in memory. Any operand of NEON's may be a constant.
func (u unit) inRegister(v value) value {
	if slices.ContainsFunc(v.parts, operand.IsMem) && (!u.isNEON() || !isConstant(v.parts[0])) {
		return u.each("VMOVUPS", v.kind, v)
	}
	return v
}

// variable returns a copy of v in registers of its own, for assign to change.
func (u unit) variable(v value) value {
	own := value{kind: v.kind}
	for range u.copies {
		own.parts = append(own.parts, u.register(v.kind))
	}
	u.assign(own, v)
	return own
}

func (u unit) assign(variable, v value) {
	for i, r := range variable.parts {
		if r != v.part(i) {
			u.VMOVUPS(v.part(i), r)
		}
	}
}

// pattern returns a constant, given the bits of each of the unit's elements.
func (u unit) pattern(k *kind, bits func(element int) uint64) value {
	v := value{kind: k}
	for i := range u.copies {
		var data []byte
		for lane := range u.bytesOf(k) / k.size {
			data = append(data, binary.LittleEndian.AppendUint64(nil, bits(i*u.lanes+lane%u.lanes))[:k.size]...)
		}
		v.parts = append(v.parts, u.readOnly(data))
		u.vectors[u.readOnly(data)] = data
	}
	return v
}

func (u unit) bits(k *kind, bits uint64) value {
	return u.single().pattern(k, func(int) uint64 { return bits })
}

func (u unit) number(k *kind, v float64) value { return u.bits(k, k.encode(v)) }
