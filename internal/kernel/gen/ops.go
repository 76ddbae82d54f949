package main

import (
	"math"
	"strings"
)

// named returns the mnemonic of an operation that floats and integers share.
func named(operation string, k *kind) string {
	if k.float {
		return "V" + operation + k.suffix
	}
	return "VP" + operation + k.suffix
}

// arithmetic emits an operation that every instruction set has under one name.
func (u unit) arithmetic(operation string, a, b value) value {
	if u.isNEON() {
		return u.neon(strings.ToLower(operation), a, b)
	}
	return u.binary(named(operation, a.kind), a, b)
}

func (u unit) add(a, b value) value { return u.arithmetic("ADD", a, b) }
func (u unit) sub(a, b value) value { return u.arithmetic("SUB", a, b) }
func (u unit) div(a, b value) value { return u.arithmetic("DIV", a, b) }

func (u unit) sqrt(a value) value {
	if u.isNEON() {
		return u.neon("sqrt", a)
	}
	return u.each(named("SQRT", a.kind), a.kind, a)
}

func (u unit) mul(a, b value) value {
	switch {
	case a.float || u.isNEON():
		return u.arithmetic("MUL", a, b)
	case a.kind == i32 || u.hasMasks():
		return u.binary(named("MULL", a.kind), a, b)
	}
	low := func(a, b value) value { return u.binary("VPMULUDQ", a, b) }
	cross := u.add(low(u.shiftRight(a, 32), b), low(u.shiftRight(b, 32), a))
	return u.add(u.shiftLeft(cross, 32), low(a, b))
}

// fma returns a*b + c, rounded once.
func (u unit) fma(a, b, c value) value {
	if u.isNEON() {
		return u.plusProduct(c, a, b)
	}
	b = u.inRegister(b)
	sum := u.variable(a)
	for i, r := range sum.parts {
		u.emit(named("FMADD213", a.kind), c.part(i), b.part(i), r)
	}
	return sum
}

// plusProduct is fma where the result can take the register of c, and not that of a.
func (u unit) plusProduct(c, a, b value) value {
	sum := u.variable(c)
	u.addProduct(sum, a, b)
	return sum
}

// addProduct adds a*b to the variable sum.
func (u unit) addProduct(sum, a, b value) {
	if u.isNEON() {
		u.neonInto(sum, "mla", a, b)
		return
	}
	for i, r := range sum.parts {
		if one := u.single(); sum.float {
			u.emit(named("FMADD231", a.kind), b.part(i), a.part(i), r)
		} else {
			u.emit(named("ADD", a.kind), one.mul(a.copy(i), b.copy(i)).part(0), r, r)
		}
	}
}

// polynomial evaluates at x, with the highest power's coefficient first.
func (u unit) polynomial(x value, coefficients ...float64) value {
	coefficient := func(c float64) value {
		if u.copies > 2 { // a load for each would set the pace
			return u.inRegister(u.number(x.kind, c))
		}
		return u.number(x.kind, c)
	}
	p := coefficient(coefficients[0])
	for _, c := range coefficients[1:] {
		p = u.fma(p, x, coefficient(c))
	}
	return p
}

func (u unit) bitwise(operation string, a, b value) value {
	switch {
	case u.isNEON() && operation == "ANDN":
		return u.neon("bic", b, a).as(a.kind)
	case u.isNEON():
		return u.neon(map[string]string{"AND": "and", "OR": "orr", "XOR": "eor"}[operation], a, b)
	case a.float || u.hasMasks():
		return u.binary("V"+operation+"PS", a, b)
	}
	return u.binary("VP"+operation, a, b)
}

func (u unit) and(a, b value) value    { return u.bitwise("AND", a, b) }
func (u unit) or(a, b value) value     { return u.bitwise("OR", a, b) }
func (u unit) xor(a, b value) value    { return u.bitwise("XOR", a, b) }
func (u unit) andNot(a, b value) value { return u.bitwise("ANDN", b, a).as(a.kind) }

func (u unit) not(a value) value {
	if u.isNEON() {
		return u.neon("mvn", a)
	}
	return u.xor(a, u.bits(a.kind, math.MaxUint64))
}

func (u unit) shiftLeft(a value, n int) value {
	if u.isNEON() {
		return u.neon("shl", a, immediate(n))
	}
	return u.binary(named("SLL", a.raw()), a, immediate(n))
}

// shiftRight shifts zeros in.
func (u unit) shiftRight(a value, n int) value {
	if u.isNEON() {
		return u.neon("ushr", a, immediate(n))
	}
	return u.binary(named("SRL", a.raw()), a, immediate(n))
}

func (u unit) neg(a value) value {
	switch {
	case u.isNEON():
		return u.neon("neg", a)
	case a.float:
		return u.xor(a, u.bits(a.kind, a.signBit()))
	}
	return u.sub(u.number(a.kind, 0), a)
}

func (u unit) abs(a value) value {
	switch {
	case u.isNEON():
		return u.neon("abs", a)
	case a.float:
		return u.and(a, u.bits(a.kind, a.signBit()-1))
	case a.kind == i32 || u.hasMasks():
		return u.each(named("ABS", a.kind), a.kind, a)
	}
	return u.choose(u.isNegative(a), u.neg(a), a)
}

// The directions of round.
const (
	toEven = iota
	down
	up
	toZero
)

func (u unit) round(a value, direction int) value {
	if u.isNEON() {
		return u.neon([]string{toEven: "frintn", down: "frintm", up: "frintp", toZero: "frintz"}[direction], a)
	}
	const noInexact = 8
	operation := "ROUND"
	if u.hasMasks() {
		operation = "RNDSCALE"
	}
	return u.binary(named(operation, a.kind), a, immediate(direction|noInexact))
}

// An order tells a maximum from a minimum.
type order struct {
	name, mnemonic string
	isMax          bool
}

var (
	largest  = order{"Max", "MAX", true}
	smallest = order{"Min", "MIN", false}
	orders   = []order{largest, smallest}
)

// weakest returns the bits of the element that every other is further than.
func (o order) weakest(k *kind) uint64 {
	switch {
	case k.float && o.isMax:
		return k.encode(math.Inf(-1))
	case k.float:
		return k.encode(math.Inf(1))
	case o.isMax:
		return k.signBit()
	}
	return k.signBit() - 1
}

// strongest returns the bits of the element that is further than every other.
func (o order) strongest(k *kind) uint64 { return order{isMax: !o.isMax}.weakest(k) }

// compare tests whether a stands to b as r says, reading "greater" as
// "further in this order".
func (o order) compare(u unit, a value, r relation, b value) condition {
	if !o.isMax {
		a, b = b, a
	}
	return u.compare(a, r, b)
}

// pick returns a if it is further in the order than b, and b for a tie or a NaN.
func (u unit) pick(o order, a, b value) value {
	switch {
	case u.isNEON() && a.kind == i32:
		return u.neon("s"+strings.ToLower(o.mnemonic), a, b)
	case a.float && !u.isNEON():
		return u.binary(named(o.mnemonic, a.kind), a, b)
	case a.kind == i32 || u.hasMasks():
		return u.binary(named(o.mnemonic+"S", a.kind), a, b)
	}
	return u.choose(o.compare(u, a, greater, b), a, b)
}

// bound is pick for a limit that is neither zero nor NaN, where it is also extreme.
func (u unit) bound(o order, limit float64, x value) value {
	if u.isNEON() {
		return u.extreme(o, u.number(x.kind, limit), x)
	}
	return u.pick(o, u.number(x.kind, limit), x)
}

// extreme is Go's max or min: it keeps NaN and puts -0 below +0.
func (u unit) extreme(o order, a, b value) value {
	if u.isNEON() && a.float {
		return u.arithmetic(o.mnemonic, a, b)
	}
	one := u.pick(o, a, b)
	if !a.float {
		return one
	}
	// The two orders of operands differ only for zeros and NaN. Or keeps both
	// a NaN and -0; for a maximum, -0 is then cleared if the signs differed.
	other := u.pick(o, b, a)
	if !o.isMax {
		return u.or(one, other)
	}
	return u.andNot(u.or(one, other), u.and(u.xor(one, other), u.bits(a.kind, a.signBit())))
}

// extremeNumber is extreme, but gives NaN only of two.
func (u unit) extremeNumber(o order, a, b value) value {
	b = u.choose(u.isNaN(b), a, b)
	if u.isNEON() {
		return u.extreme(o, u.choose(u.isNaN(a), b, a), b)
	}
	// A tie gives b, whose bits differ from a's only if they are the two zeros.
	picked, isTie := u.pick(o, a, b), u.compare(a, equal, b)
	if o.isMax {
		return u.andNot(picked, u.keep(isTie, u.xor(a, b)))
	}
	return u.or(picked, u.keep(isTie, a))
}
