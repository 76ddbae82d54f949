package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A condition is a truth for each lane: a mask register with AVX-512, else a
// vector of all-ones and zeros. Negation is put off, as most uses get it free.
type condition struct {
	value
	negated bool
}

func (c condition) not() condition { return condition{c.value, !c.negated} }

// A relation is a predicate of VCMPPD. Those named "not" hold for NaN.
type relation int

const (
	equal        relation = 0x00
	unordered    relation = 0x03
	notEqual     relation = 0x04
	ordered      relation = 0x07
	less         relation = 0x11
	lessEqual    relation = 0x12
	notLess      relation = 0x15
	notLessEqual relation = 0x16
	greaterEqual relation = 0x1d
	greater      relation = 0x1e
)

func (u unit) test(mnemonic string, k *kind, sources ...value) condition {
	if u.hasMasks() {
		return condition{value: u.eachInto(func() operand.Op { return u.K() }, mnemonic, k, sources...)}
	}
	return condition{value: u.each(mnemonic, k, sources...)}
}

func (u unit) compare(a value, r relation, b value) condition {
	switch {
	case u.isNEON() && (a.float || r == equal || r == greater):
		return u.neonCompare(a, r, b)
	case a.float:
		return u.test(named("CMP", a.kind), a.kind, immediate(int(r)), b, u.inRegister(a))
	}
	switch r {
	case equal:
		return u.test(named("CMPEQ", a.kind), a.kind, b, u.inRegister(a))
	case notEqual:
		return u.compare(a, equal, b).not()
	case notLessEqual:
		return u.compare(a, greater, b)
	case greater:
		return u.test(named("CMPGT", a.kind), a.kind, b, u.inRegister(a))
	case less:
		return u.compare(b, greater, a)
	case lessEqual:
		return u.compare(a, greater, b).not()
	case greaterEqual, notLess:
		return u.compare(b, greater, a).not()
	}
	panic("integers are never NaN")
}

func (u unit) isNaN(a value) condition {
	if u.isNEON() {
		return u.isNumber(a).not()
	}
	return u.compare(a, unordered, a)
}

func (u unit) eitherIsNaN(a, b value) condition {
	if u.isNEON() {
		return u.either(u.isNaN(a), u.isNaN(b))
	}
	return u.compare(a, unordered, b)
}

func (u unit) isNumber(a value) condition {
	if u.isNEON() {
		return u.compare(a, equal, a)
	}
	return u.compare(a, ordered, a)
}

func (u unit) isNegative(a value) condition { return u.compare(a, less, u.number(a.kind, 0)) }
func (u unit) isSet(a value) condition      { return u.compare(a.as(a.raw()), notEqual, u.bits(a.raw(), 0)) }

func (u unit) logical(operation string, a, b value) condition {
	if u.hasMasks() {
		return u.test("K"+operation+"W", a.kind, b, a)
	}
	return condition{value: u.bitwise(operation, a, b)}
}

func (u unit) both(a, b condition) condition {
	switch {
	case a.negated && b.negated:
		return u.logical("OR", a.value, b.value).not()
	case a.negated:
		return u.logical("ANDN", a.value, b.value)
	case b.negated:
		return u.both(b, a)
	}
	return u.logical("AND", a.value, b.value)
}

func (u unit) either(a, b condition) condition { return u.both(a.not(), b.not()).not() }

// include makes variable hold where c does too. Neither is negated.
func (u unit) include(variable, c condition) {
	u.emit(map[bool]string{false: "VORPS", true: "KORW"}[u.hasMasks()], c.part(0), variable.part(0), variable.part(0))
}

// choose returns yes where c holds and no elsewhere.
func (u unit) choose(c condition, yes, no value) value {
	k := yes.kind
	if c.negated {
		yes, no = no, yes
	}
	if u.isNEON() {
		return u.neonInto(u.variable(c.value), "bsl", yes, no).as(k)
	}
	no = u.inRegister(no)
	if u.hasMasks() {
		return u.each(named("BLENDM", k.raw()), k, yes, no, c.value)
	}
	return u.each(map[int]string{2: "VPBLENDVB", 4: "VBLENDVPS", 8: "VBLENDVPD"}[k.size], k, c.value, yes, no)
}

// keep returns v where c holds and zero bits elsewhere.
func (u unit) keep(c condition, v value) value {
	switch {
	case u.hasMasks():
		return u.choose(c, v, u.bits(v.kind, 0))
	case c.negated:
		return u.andNot(v, c.value)
	}
	return u.and(c.as(v.kind), v)
}

// countIf returns the integer count, and one more where c holds, which is not negated.
func (u unit) countIf(count value, c condition) value {
	if u.hasMasks() {
		return u.updatedIf(c, count, named("ADD", count.kind), u.number(count.kind, 1), count)
	}
	return u.sub(count, c.as(count.kind))
}

// updatedIf returns v, into which an instruction of AVX-512 has written where c holds, which is not negated.
func (u unit) updatedIf(c condition, v value, mnemonic string, a, b value) value {
	v, b = u.variable(v), u.inRegister(b)
	for i, r := range v.parts {
		u.emit(mnemonic, a.part(i), b.part(i), c.part(i), r)
	}
	return v
}

// packed returns the lanes of one copy of c as bits, its negation not applied.
func (u unit) packed(c condition, i int) reg.GPVirtual {
	r := u.GP32()
	switch {
	case u.hasMasks() && u.lanes == 8:
		u.KMOVB(c.part(i), r)
	case u.hasMasks():
		u.KMOVW(c.part(i), r)
	case c.size == 8:
		u.VMOVMSKPD(c.part(i), r)
	default:
		u.VMOVMSKPS(c.part(i), r)
	}
	return r
}

// testAny sets the flags so that JNE jumps if c holds in any lane.
func (u unit) testAny(c condition) {
	one := u.single()
	merged := condition{c.copy(0), c.negated}
	for i := 1; i < len(c.parts); i++ {
		merged = one.either(merged, condition{c.copy(i), c.negated})
	}
	if u.isNEON() {
		v := merged.as(i32)
		if merged.negated {
			v = one.not(v)
		}
		u.CMPQ(one.first(one.neon("umaxp", v, v)), operand.U8(0))
		return
	}
	none := 0
	if merged.negated {
		none = 1<<u.lanes - 1
	}
	u.CMPL(u.packed(merged, 0), operand.U32(none))
}

// allPacked is packed for all the copies.
func (u unit) allPacked(c condition) reg.GPVirtual {
	if u.isNEON() {
		return u.first(u.neonPacked(c.value))
	}
	if !u.hasMasks() && c.size == 8 && u.copies == 8 {
		return u.packedToBytes(c)
	}
	all := u.packed(c, 0)
	for i := 1; i < u.copies; i++ {
		next := u.packed(c, i)
		u.SHLQ(operand.U8(i*u.lanes), next.As64())
		u.ORQ(next.As64(), all.As64())
	}
	return all
}

// packedToBytes narrows eight vectors of 64-bit lanes to one of bytes, so that
// a single instruction takes their bits out. Packing leaves the first two
// lanes of every copy in the low block, and the shuffles deal them back.
func (u unit) packedToBytes(c condition) reg.GPVirtual {
	one, v := u.single(), c.value
	for _, pack := range []string{"VPACKSSDW", "VPACKSSDW", "VPACKSSWB"} {
		var halved []value
		for i := 0; i < len(v.parts); i += 2 {
			halved = append(halved, one.binary(pack, v.copy(i), v.copy(i+1)))
		}
		v = join(halved...)
	}
	octet := &kind{size: 1}
	order := u.unitFor(u.level, octet, 1).pattern(octet, func(i int) uint64 { return uint64(i%16/4*2 + i%4/2*8 + i%2) })
	all := u.GP32()
	u.VPMOVMSKB(one.binary("VPSHUFB", one.binary("VPERMQ", v, immediate(0b11_01_10_00)), order).part(0), all)
	return all
}

// storeBits stores c one bit a lane. The unit's width is whole bytes.
func (u unit) storeBits(c condition, address operand.Mem) {
	all := u.allPacked(c)
	if c.negated {
		u.NOTQ(all.As64())
	}
	switch u.width() {
	case 8:
		u.MOVB(all.As8(), address)
	case 16:
		u.MOVW(all.As16(), address)
	case 32:
		u.MOVL(all.As32(), address)
	default:
		u.MOVQ(all.As64(), address)
	}
}

// loadBits reads one bit a lane, as a condition on lanes of kind k.
func (u unit) loadBits(k *kind, address operand.Mem) condition {
	k = k.raw()
	if u.hasMasks() {
		from := value{kind: k}
		for i := range u.copies {
			from.parts = append(from.parts, address.Offset(i*u.lanes/8))
		}
		return u.test(map[int]string{8: "KMOVB", 16: "KMOVW", 32: "KMOVD"}[u.lanes], k, from)
	}
	// Every lane gets as many of the bits as it can hold, and tests its own.
	span := min(u.width(), 8*k.size, 32)
	from := value{kind: k}
	for i := range max(1, u.width()/span) {
		from.parts = append(from.parts, address.Offset(i*span/8))
	}
	spread := u.each(map[int]string{8: "VPBROADCASTB", 16: "VPBROADCASTW", 32: "VPBROADCASTD"}[span], k, from)
	own := u.pattern(k, func(element int) uint64 { return 1 << (element % span) })
	if u.isNEON() {
		var each []value
		for i := range u.copies {
			each = append(each, spread.copy(i*u.lanes/span))
		}
		return condition{value: u.neon("cmtst", join(each...), own)}
	}
	return u.compare(u.and(spread, own), equal, own)
}
