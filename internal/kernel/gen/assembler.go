package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An assembler is what the generator uses of avo's build.Context. That has a method for every
// instruction, and the compiler would wrap each of them for each type that embeds a file.
type assembler interface {
	ConstraintExpr(expr string)
	Function(name string)
	Attributes(a attr.Attribute)
	SignatureExpr(expr string)
	Param(name string) gotypes.Component
	Return(name string) gotypes.Component
	ReturnIndex(i int) gotypes.Component
	Load(src gotypes.Component, dst reg.Register) reg.Register
	Store(src reg.Register, dst gotypes.Component)
	AllocLocal(size int) operand.Mem
	Instruction(i *ir.Instruction)
	Label(name string)
	StaticGlobal(name string) operand.Mem
	DataAttributes(a attr.Attribute)
	AppendDatum(v operand.Constant)

	GP32() reg.GPVirtual
	GP64() reg.GPVirtual
	K() reg.OpmaskVirtual
	XMM() reg.VecVirtual
	YMM() reg.VecVirtual
	ZMM() reg.VecVirtual

	instructions
}

// instructions are those that the generator calls directly. Any other can go through emit.
type instructions interface {
	ADDQ(from, to operand.Op)
	ANDL(from, to operand.Op)
	ANDQ(from, to operand.Op)
	BSFQ(from, to operand.Op)
	BZHIQ(a, b, to operand.Op)
	CMOVQGT(from, to operand.Op)
	CMPB(a, b operand.Op)
	CMPL(a, b operand.Op)
	CMPQ(a, b operand.Op)
	DECQ(operand.Op)
	IMUL3Q(a, b, to operand.Op)
	IMULQ(...operand.Op)
	INCQ(operand.Op)
	JEQ(operand.Op)
	JGE(operand.Op)
	JGT(operand.Op)
	JLE(operand.Op)
	JLT(operand.Op)
	JMP(operand.Op)
	JNE(operand.Op)
	KMOVB(from, to operand.Op)
	KMOVW(from, to operand.Op)
	LEAQ(from, to operand.Op)
	MOVB(from, to operand.Op)
	MOVBQZX(from, to operand.Op)
	MOVL(from, to operand.Op)
	MOVQ(from, to operand.Op)
	MOVW(from, to operand.Op)
	MOVWLZX(from, to operand.Op)
	NEGQ(operand.Op)
	NOTL(operand.Op)
	NOTQ(operand.Op)
	ORQ(from, to operand.Op)
	POPCNTL(from, to operand.Op)
	POPCNTQ(from, to operand.Op)
	PREFETCHT0(operand.Op)
	PREFETCHT1(operand.Op)
	RET()
	SFENCE()
	SHLL(...operand.Op)
	SHLQ(...operand.Op)
	SHLXL(a, b, to operand.Op)
	SHRQ(...operand.Op)
	SUBQ(from, to operand.Op)
	TESTL(a, b operand.Op)
	TESTQ(a, b operand.Op)
	VEXTRACTF128(a, b, to operand.Op)
	VMOVHPD(...operand.Op)
	VMOVMSKPD(from, to operand.Op)
	VMOVMSKPS(from, to operand.Op)
	VMOVNTDQ(from, to operand.Op)
	VMOVNTPS(from, to operand.Op)
	VMOVQ(from, to operand.Op)
	VMOVSD(...operand.Op)
	VMOVUPS(...operand.Op)
	VPMOVMSKB(from, to operand.Op)
	VZEROUPPER()
	XORQ(from, to operand.Op)
}
