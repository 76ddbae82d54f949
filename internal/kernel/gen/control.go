package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (f *file) label(purpose string) operand.LabelRef {
	f.labels++
	return operand.LabelRef(fmt.Sprint(purpose, f.labels))
}

func (f *file) place(l operand.LabelRef) { f.Label(string(l)) }

// loop runs body and adds step to i for as long as i+step <= end.
func (f *file) loop(i reg.Register, end operand.Op, step int, body func()) {
	top, done, next := f.label("loop"), f.label("done"), f.GP64()
	test := func() {
		f.LEAQ(at(i, step), next)
		f.CMPQ(next, end)
	}
	test()
	f.JGT(done)
	f.place(top)
	body()
	f.ADDQ(operand.I32(step), i)
	test()
	f.JLE(top)
	f.place(done)
}

// loopStoringLate is loop for a body that computes a value and stores it, which is put off until
// the next has been computed. A load just behind a store's place, in any page, would wait for it.
// So store is called with i a step further on.
func (u unit) loopStoringLate(i reg.Register, end operand.Op, step int, compute func() value, store func(value)) {
	next := u.GP64()
	u.LEAQ(at(i, step), next)
	u.CMPQ(next, end)
	u.unless("JGT", func() {
		pending := u.variable(compute())
		u.MOVQ(next, i)
		u.loop(i, end, step, func() {
			v := compute()
			store(pending)
			u.assign(pending, v)
		})
		store(pending)
	})
}

// repeat runs body for each whole step in count, which it uses up.
func (f *file) repeat(count operand.Op, step int, body func()) {
	top, done := f.label("loop"), f.label("done")
	f.SUBQ(operand.I32(step), count)
	f.JLT(done)
	f.place(top)
	body()
	f.SUBQ(operand.I32(step), count)
	f.JGE(top)
	f.place(done)
	f.ADDQ(operand.I32(step), count)
}

// heldFlag returns a register with the byte at address. In a loop, a load would often wait behind
// a store to the same place in another page, and stores to memory take long to leave.
func (f *file) heldFlag(address operand.Mem) operand.Op {
	if f.isNEON() { // which has no stores around the cache
		return address
	}
	r := f.GP64()
	f.MOVBQZX(address, r)
	return r
}

// testFlag compares a register, or a byte of memory, with 0.
func (f *file) testFlag(flag operand.Op) {
	if operand.IsRegister(flag) {
		f.TESTQ(flag, flag)
	} else {
		f.CMPB(flag, operand.U8(0))
	}
}

// unless runs body unless the conditional jump would be taken.
func (f *file) unless(jump string, body func()) {
	skip := f.label("skip")
	f.emit(jump, skip)
	body()
	f.place(skip)
}

// branch runs taken if the conditional jump would be taken, else otherwise.
func (f *file) branch(jump string, taken, otherwise func()) {
	join := f.label("join")
	f.unless(jump, func() {
		otherwise()
		f.JMP(join)
	})
	taken()
	f.place(join)
}

// rarely runs body if the conditional jump is taken. It is placed out of
// line, so that the usual way takes no jump.
func (f *file) rarely(jump string, body func()) { f.usually(func() {}, jump, body) }

// usually runs usual, but rare if the conditional jump is taken.
func (f *file) usually(usual func(), jump string, rare func()) {
	aside, back := f.label("aside"), f.label("back")
	f.emit(jump, aside)
	usual()
	f.place(back)
	f.asides = append(f.asides, func() {
		f.place(aside)
		rare()
		f.JMP(back)
	})
}

func at(base reg.Register, bytes int) operand.Mem { return operand.Mem{Base: base, Disp: bytes} }

// element returns the address of base[i].
func element(base, i reg.Register, k *kind) operand.Mem {
	return operand.Mem{Base: base, Index: i, Scale: uint8(k.size)}
}
