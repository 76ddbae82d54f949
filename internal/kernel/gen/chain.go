package main

import (
	"fmt"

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

// The size of an instruction, and where a cursor has its wrap.
const instructionBytes, cursorWrap = 88, 8

func chainKernels(f *file) {
	for i, l := range links {
		f.install(table{"codes", "[kernel.Links]uint8"}, fmt.Sprint(1+i), "kernel."+l.name)
	}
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

// A link is the code for a kernel.Link.
type link struct {
	name string
	emit func(in interpreter)
}

// links are in the order of their codes, from 1 on. The first are found soonest.
var links = []link{
	{"Load", binaryLink(second)},
	{"Store", func(in interpreter) { in.storeOutput(in.field("nonTemporal"), in.accumulator, in.operand("operand")) }},
	{"Mul", binaryLink(unit.mul)}, {"Add", binaryLink(unit.add)}, {"Scale", scalarLink(unit.mul)}, {"AddScalar", scalarLink(unit.add)},
	{"Sub", binaryLink(unit.sub)}, {"SubFrom", binaryLink(swapped(unit.sub))},
	{"LoadScaled", productLink(second, interpreter.scalar)}, {"LoadProduct", productLink(second, interpreter.array)},
	{"AddScaled", productLink(unit.add, interpreter.scalar)}, {"AddProduct", productLink(unit.add, interpreter.array)}, {"SubProduct", productLink(unit.sub, interpreter.array)},
	{"LoadAhead", interpreter.loadAhead},
	{"Div", binaryLink(unit.div)}, {"DivInto", binaryLink(swapped(unit.div))},
	{"Where", whereLink(false)}, {"WhereNot", whereLink(true)},
	{"WhereLess", choiceLink(less, false)}, {"WhereLessEqual", choiceLink(lessEqual, false)}, {"WhereEqual", choiceLink(equal, false)},
	{"WhereNotLess", choiceLink(less, true)}, {"WhereNotLessEqual", choiceLink(lessEqual, true)}, {"WhereNotEqual", choiceLink(equal, true)},
	{"Less", comparisonLink(less)}, {"LessEqual", comparisonLink(lessEqual)}, {"Equal", comparisonLink(equal)},
	{"Greater", comparisonLink(greater)}, {"GreaterEqual", comparisonLink(greaterEqual)}, {"NotEqual", comparisonLink(notEqual)},
	{"Maximum", extremeLink(unit.extreme, largest)}, {"Minimum", extremeLink(unit.extreme, smallest)},
	{"NaNMaximum", extremeLink(unit.extremeNumber, largest)}, {"NaNMinimum", extremeLink(unit.extremeNumber, smallest)}, {"FillNaN", binaryLink(unit.fillNaN)},
	{"Neg", unaryLink(unit.neg)}, {"Abs", unaryLink(unit.abs)}, {"Sqrt", unaryLink(unit.sqrt)},
}

func second(_ unit, _, b value) value { return b }

func swapped(op func(unit, value, value) value) func(unit, value, value) value {
	return func(u unit, a, b value) value { return op(u, b, a) }
}

// program takes the unit's elements through all the instructions. It finds each one's code by bisection.
func (in interpreter) program() {
	next, done := in.label("next"), in.label("done")
	in.Load(in.Param("first"), in.instruction)
	code := in.copyOf(in.field("code"))
	in.place(next)
	var bisect func(lo, hi int)
	bisect = func(lo, hi int) {
		if hi-lo > 1 {
			middle := lo + (hi-lo+1)/3
			in.CMPQ(code, operand.U8(middle))
			in.unless("JGE", func() { bisect(lo, middle) })
			bisect(middle, hi)
			return
		}
		links[lo-1].emit(in)
		in.ADDQ(operand.U8(instructionBytes), in.instruction)
		in.MOVQ(in.field("code"), code)
		in.CMPQ(code, operand.U8(0))
		in.JNE(next)
		in.JMP(done)
	}
	bisect(1, 1+len(links))
	in.place(done)
}

func (in interpreter) field(name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: "instruction_" + name}, Base: in.instruction}
}

// locate returns the data of one of the instruction's places, and the number of the first element there.
func (in interpreter) locate(field string) (data, number reg.Register) {
	cursor := in.field(field)
	number = in.copyOf(cursor.Offset(cursorWrap))
	in.ANDQ(in.i, number)
	return in.copyOf(cursor), number
}

func (in interpreter) operand(field string) operand.Mem {
	data, number := in.locate(field)
	in.LEAQ(element(data, number, in.kind), data)
	return at(data, 0)
}

func (in interpreter) marks() operand.Mem {
	data, number := in.locate("first")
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

func (in interpreter) loadAhead() {
	const distance = 1024
	from := in.operand("operand")
	for offset := 0; offset < in.width()*in.size; offset += 64 {
		in.PREFETCHT0(from.Offset(distance + offset))
	}
	in.assign(in.accumulator, in.load(in.kind, from))
}

// A reader returns a unit's elements of an operand, from one on.
type reader func(u unit, first int) value

func (in interpreter) array(field string) reader {
	from := in.operand(field)
	return func(u unit, first int) value { return u.source(in.kind, from.Offset(first*in.size)) }
}

func (in interpreter) scalar(field string) reader {
	s := in.single().broadcast(in.kind, at(in.copyOf(in.field(field)), 0))
	return func(unit, int) value { return s }
}

func unaryLink(op func(u unit, a value) value) func(interpreter) {
	return func(in interpreter) {
		in.inParts(in.lanes, func(u unit, part value, _ int) { u.assign(part, op(u, part)) })
	}
}

func binaryLink(op func(u unit, a, b value) value) func(interpreter) {
	return linkOf(op, interpreter.array)
}
func scalarLink(op func(u unit, a, b value) value) func(interpreter) {
	return linkOf(op, interpreter.scalar)
}

func linkOf(op func(u unit, a, b value) value, read func(interpreter, string) reader) func(interpreter) {
	return func(in interpreter) {
		b := read(in, "operand")
		in.inParts(in.lanes, func(u unit, part value, first int) { u.assign(part, op(u, part, b(u, first))) })
	}
}

func extremeLink(op func(u unit, o order, a, b value) value, o order) func(interpreter) {
	return binaryLink(func(u unit, a, b value) value { return op(u, o, a, b) })
}

func productLink(op func(u unit, a, b value) value, read func(interpreter, string) reader) func(interpreter) {
	return func(in interpreter) {
		x, y := in.array("first"), read(in, "second")
		in.inParts(in.lanes, func(u unit, part value, first int) {
			u.assign(part, op(u, part, u.mul(y(u, first), x(u, first))))
		})
	}
}

func choiceLink(r relation, isNegated bool) func(interpreter) {
	return func(in interpreter) {
		from, x, y := in.array("operand"), in.array("first"), in.array("second")
		in.inParts(in.lanes, func(u unit, part value, first int) {
			keeps := u.compare(x(u, first), r, y(u, first))
			keeps.negated = keeps.negated != isNegated
			u.assign(part, u.choose(keeps, part, from(u, first)))
		})
	}
}

// markedPart is two bytes of a mask.
const markedPart = 16

func comparisonLink(r relation) func(interpreter) {
	return func(in interpreter) {
		from, to := in.array("operand"), in.marks()
		in.inParts(markedPart, func(u unit, part value, first int) {
			u.storeBits(u.compare(part, r, from(u, first)), to.Offset(first/8))
		})
	}
}

func whereLink(isNegated bool) func(interpreter) {
	return func(in interpreter) {
		from, marks := in.array("operand"), in.marks()
		in.inParts(markedPart, func(u unit, part value, first int) {
			keeps := u.loadBits(in.kind, marks.Offset(first/8))
			keeps.negated = keeps.negated != isNegated
			for i := range u.copies {
				one := u.single()
				other := from(one, first+i*u.lanes)
				one.assign(part.copy(i), one.choose(condition{keeps.copy(i), keeps.negated}, part.copy(i), other))
			}
		})
	}
}
