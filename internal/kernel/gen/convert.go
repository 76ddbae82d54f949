package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// convert is convert.Cast. Its route between two kinds rounds only once.
func (u unit) convert(v value, to *kind) value {
	if u.isNEON() && v.kind != to {
		if nearer, ok := u.neonConvert(v, to); ok {
			return u.convert(nearer, to)
		}
	}
	switch from := v.kind; {
	case from == to:
		return v
	case from == f16:
		return u.convert(u.each("VCVTPH2PS", f32, v), to)
	case from == bf16:
		return u.convert(u.shiftLeft(u.each("VPMOVZXWD", f32, v), 16), to)
	case from == i32 && to == i64:
		return u.each("VPMOVSXDQ", i64, v)
	case from == i32 && to == f32:
		return u.each("VCVTDQ2PS", f32, v)
	case from == i32:
		return u.convert(u.each("VCVTDQ2PD", f64, v), to)
	case from == i64 && to == i32:
		return u.lowHalves(v, i32)
	case from == i64 && to == f64:
		return u.longToFloat(v)
	case from == i64:
		needsOdd := u.isSet(u.shiftRight(u.add(v, u.bits(i64, 1<<53)), 54))
		return u.convert(u.convert(u.choose(needsOdd, u.roundToOdd(v, 11), v), f64), to)
	case from == f32 && to.size == 8:
		return u.convert(u.each("VCVTPS2PD", f64, v), to)
	case to.isInt():
		return u.saturate(v, to)
	case from == f64 && to == f32:
		return u.each("VCVTPD2PS"+u.sourceSuffix(), f32, v)
	case from == f64:
		return u.convert(u.convert(u.roundToOdd(v, 40), f32), to)
	case to == f16:
		return u.each("VCVTPS2PH", f16, immediate(toEven), v)
	}
	return u.toBFloat(v)
}

// sourceSuffix tells the assembler the size of a narrowing conversion's source.
func (u unit) sourceSuffix() string { return map[int]string{16: "X", 32: "Y"}[u.bytesOf(f64)] }

// roundToOdd is the function of that name in package elem, which also
// explains the two numbers of bits that convert passes.
func (u unit) roundToOdd(v value, n int) value {
	x, low := v.as(i64), u.bits(i64, 1<<n-1)
	return u.and(u.or(x, u.add(u.and(x, low), low)), u.bits(i64, ^uint64(1<<n-1))).as(v.kind)
}

func (u unit) toBFloat(v value) value {
	if u.hasMasks() && u.copies == 2 && u.bytesOf(v.kind) == avx2.bytes { // the two copies share a vector
		whole := u.unitFor(avx512, f32, 1)
		both := whole.toBFloat(whole.each("VINSERTF32X8", f32, immediate(1), v.copy(1), value{f32, []operand.Op{resized(v.part(0).(reg.Register), avx512.bytes)}}))
		return join(value{bf16, []operand.Op{low128(both.part(0))}}, u.single().each("VEXTRACTI32X4", bf16, immediate(1), both))
	}
	x := v.as(i32)
	odd := u.and(u.shiftRight(x, 16), u.bits(i32, 1))
	rounded := u.add(u.add(x, u.bits(i32, 0x7fff)), odd)
	quiet := u.or(x, u.bits(i32, 1<<22))
	return u.highHalves(u.choose(u.isNaN(v), quiet, rounded), bf16)
}

// highHalves keeps the high half of each 32-bit element.
func (u unit) highHalves(v value, to *kind) value {
	if u.bytesOf(v.kind) < avx512.bytes {
		return u.lowHalves(u.shiftRight(v, 16), to)
	}
	odd := u.single().pattern(i32, func(pair int) uint64 { return uint64(4*pair+3)<<16 | uint64(4*pair+1) })
	halves := value{kind: to}
	for _, part := range u.binary("VPERMW", odd, v).parts {
		halves.parts = append(halves.parts, resized(part.(reg.Register), u.bytesOf(to)))
	}
	return halves
}

// lowHalves keeps the low half of each element. 32-bit ones must fit in theirs.
func (u unit) lowHalves(v value, to *kind) value {
	if u.isNEON() {
		return u.neonResize("xtn", to, v)
	}
	if u.hasMasks() {
		return u.each("VPMOV"+v.raw().suffix+to.suffix, to, v)
	}
	low := value{kind: to}
	for _, part := range v.parts {
		low.parts = append(low.parts, low128(part))
	}
	high := low
	if u.bytesOf(v.kind) > 16 {
		high = u.each("VEXTRACTI128", to, immediate(1), v)
	}
	if to == i32 {
		return u.each("VSHUFPS", to, immediate(0b10_00_10_00), high, low)
	}
	return u.each("VPACKUSDW", to, high, low)
}

// smallToFloat and smallToInt convert whole numbers below 2^51.
func (u unit) smallToFloat(v value) value {
	shift := u.number(f64, u.in(f64).shift())
	return u.sub(u.add(v, shift).as(f64), shift)
}

func (u unit) smallToInt(v value) value {
	shift := u.number(f64, u.in(f64).shift())
	return u.sub(u.add(v, shift).as(i64), shift)
}

func (u unit) longToFloat(v value) value {
	if u.hasMasks() {
		return u.each("VCVTQQ2PD", f64, v)
	}
	// Each half becomes a float exactly, so only their sum rounds.
	low := u.each("VPBLENDD", f64, immediate(0b10101010), u.number(f64, 0x1p52), u.inRegister(v))
	high := u.xor(u.shiftRight(v, 32), u.number(f64, 0x1p84+0x1p63)).as(f64)
	return u.add(u.sub(high, u.number(f64, 0x1p84+0x1p63+0x1p52)), low)
}

// truncate converts toward zero, and gives junk out of range, but MinInt32 for 2^31.
func (u unit) truncate(v value, to *kind) value {
	switch {
	case u.isNEON():
		return u.convert(u.convert(v, v.raw()), to)
	case v.kind == f32:
		return u.each("VCVTTPS2DQ", i32, v)
	case to == i32:
		return u.each("VCVTTPD2DQ"+u.sourceSuffix(), i32, v)
	case u.hasMasks():
		return u.each("VCVTTPD2QQ", i64, v)
	}
	// One of the two shifts has a negative count, and so gives zero.
	const fraction, unitExponent = 1<<52 - 1, 1023 + 52
	x := v.as(i64)
	left := u.sub(u.shiftRight(u.abs(v), 52).as(i64), u.bits(i64, unitExponent))
	digits := u.or(u.and(x, u.bits(i64, fraction)), u.bits(i64, fraction+1))
	size := u.or(u.binary("VPSLLVQ", digits, left), u.binary("VPSRLVQ", digits, u.neg(left)))
	return u.choose(condition{value: x}, u.neg(size), size)
}

// saturate converts a float toward zero, to the nearest integer in range, and NaN to 0.
func (u unit) saturate(v value, to *kind) value {
	v = u.keep(u.isNumber(v), v)
	if v.size > to.size {
		return u.truncate(u.pick(smallest, v, u.number(f64, math.MaxInt32)), to)
	}
	limit := float64(to.signBit())
	whole := u.truncate(u.pick(largest, v, u.number(v.kind, -limit)), to)
	return u.choose(u.compare(v, greaterEqual, u.number(v.kind, limit)), u.bits(to, to.signBit()-1), whole)
}

// widened returns whole vectors of floats as float64, and the unit that holds them.
func (u unit) widened(v value) (unit, value) {
	if v.kind == f64 {
		return u, v
	}
	wide, halves := u.unitFor(u.level, f64, 2*u.copies), value{kind: v.kind}
	if u.isNEON() {
		var all []value
		for i := range v.parts {
			all = append(all, u.neonResize("fcvtl", f64, v.copy(i)), u.neonResize("fcvtl2", f64, v.copy(i)))
		}
		return wide, join(all...)
	}
	for i, part := range v.parts {
		high := wide.each("VEXTRACTF"+u.halfSuffix(), v.kind, immediate(1), v.copy(i))
		halves.parts = append(halves.parts, resized(part, u.bytes/2), high.part(0))
	}
	return wide, wide.convert(halves, f64)
}

// loadNarrowed loads float64 elements into whole vectors of the float kind k.
func (u unit) loadNarrowed(k *kind, address operand.Mem) value {
	if k == f64 {
		return u.memory(k, address)
	}
	return u.narrowed(u.unitFor(u.level, f64, 2*u.copies).memory(f64, address), k)
}

// narrowed undoes widened.
func (u unit) narrowed(v value, k *kind) value {
	halves := u.unitFor(u.level, f64, 2*u.copies).convert(v, k)
	low, high := value{kind: k}, value{kind: k}
	for i := range u.copies {
		low.parts, high.parts = append(low.parts, resized(halves.part(2*i), u.bytes)), append(high.parts, halves.part(2*i+1))
	}
	if u.isNEON() {
		return u.neon("zip1", low.as(i64), high).as(k)
	}
	return u.each("VINSERTF"+u.halfSuffix(), k, immediate(1), high, low)
}

func (u unit) halfSuffix() string { return map[level]string{avx2: "128", avx512: "32X8"}[u.level] }
