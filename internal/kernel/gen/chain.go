package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An interpreter emits the kernel of package chain.
type interpreter struct {
	unit
	*kind
	accumulator    value
	instruction, i reg.Register
}

const instructionBytes = 32

func chainKernels(f *file) {
	for _, k := range floats {
		for _, l := range f.levels {
			name := f.function("chain"+k.name, l, "(first *instruction, lo, hi int) int")
			f.install(table{"vectorChain", "[elem.Kinds][isa.Levels]kernelFunc"}, name, k.key(), l.key())
			u := f.unitFor(l, k, 1)
			u.copies = min((l.registers+2)/2&^3, 64/u.lanes) // half of the registers, and at most a word of a mask
			in := interpreter{u, k, u.variable(u.number(k, 0)), f.GP64(), f.integer("lo")}
			f.loop(in.i, f.integer("hi"), u.width(), in.program)
			f.Store(in.i, f.ReturnIndex(0))
			f.leave()
		}
	}
}

// links returns the code for each kernel.Link after NoLink.
func (in interpreter) links() []func() {
	swapped := func(op func(unit, value, value) value) func(unit, value, value) value {
		return func(u unit, a, b value) value { return op(u, b, a) }
	}
	extreme := func(o order) func() { return in.binary(func(u unit, a, b value) value { return u.extreme(o, a, b) }) }
	return []func(){
		in.binary(func(_ unit, _, b value) value { return b }),
		func() { in.storeOutput(in.field("nonTemporal"), in.accumulator, in.operand()) },
		in.binary(unit.add), in.binary(unit.mul), in.binary(unit.sub), in.binary(swapped(unit.sub)), in.binary(unit.div), in.binary(swapped(unit.div)),
		in.where(false), in.where(true),
		in.comparison(less), in.comparison(lessEqual), in.comparison(greater), in.comparison(greaterEqual), in.comparison(equal), in.comparison(notEqual),
		extreme(largest), extreme(smallest), in.binary(unit.fillNaN),
		in.unary(unit.neg), in.unary(unit.abs), in.unary(unit.sqrt),
	}
}

// program takes the unit's elements through all the instructions. It finds each one's code by bisection.
func (in interpreter) program() {
	next, done, links := in.label("next"), in.label("done"), in.links()
	in.Load(in.Param("first"), in.instruction)
	in.SUBQ(operand.U8(instructionBytes), in.instruction)
	in.place(next)
	in.ADDQ(operand.U8(instructionBytes), in.instruction)
	link := in.copyOf(in.field("link"))
	var bisect func(lo, hi int)
	bisect = func(lo, hi int) {
		switch {
		case hi == 1:
			in.JMP(done)
		case hi-lo == 1:
			links[lo-1]()
			in.JMP(next)
		default:
			middle := lo + (hi-lo+1)/3 // the common ones come first
			in.CMPQ(link, operand.U8(middle))
			in.unless("JGE", func() { bisect(lo, middle) })
			bisect(middle, hi)
		}
	}
	bisect(0, 1+len(links))
	in.place(done)
}

func (in interpreter) field(name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: "instruction_" + name}, Base: in.instruction}
}

// locate returns the data of one of the instruction's places, and the number of the first element there.
func (in interpreter) locate(field string) (data, number reg.Register) {
	place := in.copyOf(in.field(field))
	number = in.copyOf(operand.Mem{Symbol: operand.Symbol{Name: "Place_Wrap"}, Base: place})
	in.ANDQ(in.i, number)
	return in.copyOf(at(place, 0)), number
}

func (in interpreter) operand() operand.Mem {
	data, number := in.locate("operand")
	in.LEAQ(element(data, number, in.kind), data)
	return at(data, 0)
}

func (in interpreter) marks() operand.Mem {
	data, number := in.locate("marks")
	in.SHRQ(operand.U8(3), number)
	in.ADDQ(number, data)
	return at(data, 0)
}

// inParts calls body for each part of the accumulator of so many elements, since few other registers are left.
func (in interpreter) inParts(elements int, body func(u unit, part value, first int)) {
	u := in.unit
	u.copies = elements / u.lanes
	for i := 0; i < in.copies; i += u.copies {
		body(u, value{in.kind, in.accumulator.parts[i:][:u.copies]}, i*u.lanes)
	}
}

func (in interpreter) unary(op func(u unit, a value) value) func() {
	return func() { in.inParts(in.lanes, func(u unit, part value, _ int) { u.assign(part, op(u, part)) }) }
}

func (in interpreter) binary(op func(u unit, a, b value) value) func() {
	return func() {
		from := in.operand()
		in.inParts(in.lanes, func(u unit, part value, first int) {
			u.assign(part, op(u, part, u.source(in.kind, from.Offset(first*in.size))))
		})
	}
}

// markedPart is two bytes of a mask.
const markedPart = 16

func (in interpreter) comparison(r relation) func() {
	return func() {
		from, to := in.operand(), in.marks()
		in.inParts(markedPart, func(u unit, part value, first int) {
			u.storeBits(u.compare(part, r, u.source(in.kind, from.Offset(first*in.size))), to.Offset(first/8))
		})
	}
}

func (in interpreter) where(isNegated bool) func() {
	return func() {
		from, marks := in.operand(), in.marks()
		in.inParts(markedPart, func(u unit, part value, first int) {
			keeps := u.loadBits(in.kind, marks.Offset(first/8))
			keeps.negated = keeps.negated != isNegated
			for i := range u.copies {
				one := u.single()
				other := one.source(in.kind, from.Offset((first+i*u.lanes)*in.size))
				one.assign(part.copy(i), one.choose(condition{keeps.copy(i), keeps.negated}, part.copy(i), other))
			}
		})
	}
}
