package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// This file has NEON's forms of the operations of unit that take more than one
// line. An instruction is named by its mnemonic and the arrangements of its
// result and, if that differs, its source: "fadd.2d", "fcvtl.2d.2s".

// withoutNEON has the kernels that arm64 leaves to plain Go.
var withoutNEON = []string{
	// NEON does not multiply 64-bit integers.
	"MulInt64", "RemainderInt64", "CumProdInt64", "IntProdInt64", "ProductInt64",
	// Its care to round once is estimated to lose on a Neoverse N1.
	"Int64ToFloat32",
}

// levelsOf returns the instruction sets that f has a kernel for.
func (f *file) levelsOf(kernel string) []level {
	if f.isNEON() && slices.Contains(withoutNEON, kernel) {
		return nil
	}
	return f.levels
}

func (f *file) isNEON() bool { return f.levels[0] == neon }

// arrangement names so many bytes of elements of the given size.
func arrangement(bytes, size int) string {
	return fmt.Sprint(bytes/size, map[int]string{1: "b", 2: "h", 4: "s", 8: "d"}[size])
}

// emitNEON adds an instruction whose last operand is its result.
func (f *file) emitNEON(name string, operands []operand.Op) {
	last := len(operands) - 1
	i := &ir.Instruction{Opcode: name, Operands: operands, Inputs: slices.Clone(operands[:last]), Outputs: []operand.Op{operands[last]}}
	if mnemonic, _, _ := strings.Cut(name, "."); encodings[mnemonic].readsResult {
		i.Inputs = append(i.Inputs, operands[last])
	}
	f.Instruction(i)
}

// neonName returns the instruction for whole vectors of kind k. Floats have their own mnemonics.
func neonName(mnemonic string, k *kind) string {
	if _, ok := encodings["f"+mnemonic]; ok && k.float {
		mnemonic = "f" + mnemonic
	}
	if encodings[mnemonic].size == noSize {
		return mnemonic + ".16b"
	}
	return mnemonic + "." + arrangement(16, k.size)
}

// neon emits an instruction on sources of one size, given in Arm's order.
func (u unit) neon(mnemonic string, sources ...value) value {
	k := sources[0].kind
	slices.Reverse(sources)
	return u.each(neonName(mnemonic, k), k, sources...)
}

// neonInto is neon for an instruction that also reads its result, a variable.
func (u unit) neonInto(variable value, mnemonic string, a, b value) value {
	for i, r := range variable.parts {
		u.emit(neonName(mnemonic, variable.kind), b.part(i), a.part(i), r)
	}
	return variable
}

// neonResize emits an instruction between elements and those of twice their
// size, of which the former fill half a vector.
func (u unit) neonResize(mnemonic string, to *kind, v value) value {
	resultBytes, sourceBytes := 16, 8
	if to.size < v.size {
		resultBytes, sourceBytes = 8, 16
	}
	if strings.HasSuffix(mnemonic, "2") { // reads the upper half
		sourceBytes = 16
	}
	return u.each(fmt.Sprint(mnemonic, ".", arrangement(resultBytes, to.size), ".", arrangement(sourceBytes, v.size)), to, v)
}

// neonConvert takes v one instruction's way toward kind to, if that way is NEON's own.
func (u unit) neonConvert(v value, to *kind) (nearer value, ok bool) {
	switch from := v.kind; {
	case from == f16:
		return u.neonResize("fcvtl", f32, v), true
	case from == bf16:
		return u.shiftLeft(u.neonResize("uxtl", f32, v), 16), true
	case from == i32 && to == f32, from == i64 && to == f64:
		return u.neon("scvtf", v).as(to), true
	case from == i32 && to == i64:
		return u.neonResize("sxtl", i64, v), true
	case from == i32:
		return u.convert(u.convert(v, i64), f64), true
	case from == f32 && to.size == 8:
		return u.neonResize("fcvtl", f64, v), true
	case from == f64 && to == i32:
		return u.neonResize("sqxtn", i32, u.convert(v, i64)), true
	case from.float && to.isInt():
		return u.neon("fcvtzs", v).as(to), true // saturates, and makes 0 of NaN
	case from == f64 && to == f32, from == f32 && to == f16:
		return u.neonResize("fcvtn", to, v), true
	}
	return v, false
}

// neonCompare is compare for floats, and for the relations that integers have an instruction for.
func (u unit) neonCompare(a value, r relation, b value) condition {
	switch r {
	case equal:
		return condition{value: u.neon("cmeq", a, b)}
	case greater:
		return condition{value: u.neon("cmgt", a, b)}
	case greaterEqual:
		return condition{value: u.neon("cmge", a, b)}
	case less:
		return u.neonCompare(b, greater, a)
	case lessEqual:
		return u.neonCompare(b, greaterEqual, a)
	}
	opposites := map[relation]relation{notEqual: equal, notLess: less, notLessEqual: lessEqual}
	return u.neonCompare(a, opposites[r], b).not()
}

// neonShift shifts by each lane's count, to the left if sign is 1 and to the right
// if it is -1. The instruction reads only a count's low byte, so that is limited first.
func (u unit) neonShift(mnemonic string, a, count value, sign int) value {
	width := u.number(a.kind, float64(8*a.size))
	count = u.choose(condition{value: u.neon("cmhi", count, width)}, width, count)
	if sign < 0 {
		count = u.neg(count)
	}
	return u.neon(mnemonic, a, count)
}

// neonPacked narrows the copies of a condition to a byte for each lane, keeps
// one bit of each byte, and adds those up in eights.
func (u unit) neonPacked(v value) value {
	one := u.single()
	for size := v.size / 2; size > 0; size /= 2 {
		var halved []value
		for i := 0; i < len(v.parts); i += 2 {
			halved = append(halved, one.neon("uzp1", v.copy(i).as(&kind{size: size}), v.copy(i+1)))
		}
		v = join(halved...)
	}
	v = one.and(v, u.unitFor(neon, v.kind, 1).pattern(v.kind, func(lane int) uint64 { return 1 << (lane % 8) }))
	for range 3 {
		v = one.neon("addp", v, v)
	}
	return v
}

// neonExchange swaps the lanes of v that are span apart.
func (u unit) neonExchange(v value, span int) value {
	if span*v.size == 8 {
		return u.neon("ext", v, v, immediate(8))
	}
	return u.neon("rev64", v)
}
