// Package chain runs several element-wise operations on floats while the elements stay in
// registers. It is an interpreter with one accumulator, which is many vectors wide. So memory is
// read, a division is under way and additions are done all at once, where kernels would take turns.
//
// It has no plain form: the operations' own kernels are the definition, and have the same bits.
package chain

import (
	"slices"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/isa"
	"github.com/cumulus/cumulus/internal/kernel"
)

// A Place is where an operand lies. It may be moved between two runs.
type Place struct {
	Data []byte
	// Wrap is and-ed with the number of an element: -1 for an array, one less than the
	// length of a tile that is used over and over, and 0 for kernel.ScalarRun equal elements.
	Wrap int
	// Value tells which places have the same elements. It is negative if no other does.
	Value int
}

// An instruction is four words, which the assembly reads.
type instruction struct {
	link           uint64 // a kernel.Link
	operand, marks *Place
	nonTemporal    bool
	isSpare        bool // a Store that nothing has needed so far
}

// A kernelFunc goes from lo toward hi, and returns where it stopped. NoLink ends the instructions.
type kernelFunc func(first *instruction, lo, hi int) int

// A Program is a chain of operations on one kind of float. The zero Program has none.
type Program struct {
	run          kernelFunc
	instructions []instruction
	held         int // the Value in the accumulator
}

// KindOf returns the kind of m's floats, and whether m can be part of a Program.
func KindOf(m *kernel.Map) (k elem.Kind, isLink bool) {
	k = m.Out
	if k == elem.Bit {
		k = m.In(0)
	}
	return k, m.Link != kernel.NoLink && vectorChain[k][isa.Active] != nil
}

// Begin empties p, for floats of kind k.
func (p *Program) Begin(k elem.Kind) {
	clear(p.instructions)
	p.run, p.instructions, p.held = vectorChain[k][isa.Active], p.instructions[:0], -1
}

// An Output is the result of an operation.
type Output struct {
	*Place
	IsWanted    bool // after the Program
	NonTemporal bool
}

// Append adds m, which has the inputs that are not nil.
func (p *Program) Append(m *kernel.Map, out Output, a, b, c *Place) {
	next := instruction{link: uint64(m.Link)}
	if m.Link == kernel.Where {
		next.marks, a, b = a, b, c
	} else if m.Out == elem.Bit {
		next.marks = out.Place
	}
	switch mirrored := m.Link.Mirrored(); {
	case p.holds(a):
		next.operand = b
	case mirrored != kernel.NoLink && p.holds(b):
		next.link, next.operand = uint64(mirrored), a
	default:
		p.emit(instruction{link: uint64(kernel.Load), operand: a})
		p.held, next.operand = a.Value, b
	}
	p.emit(next)
	if m.Out != elem.Bit {
		p.instructions = append(p.instructions, instruction{link: uint64(kernel.Store), operand: out.Place, nonTemporal: out.NonTemporal, isSpare: !out.IsWanted})
		p.held = out.Value
	}
}

func (p *Program) holds(x *Place) bool { return x.Value >= 0 && x.Value == p.held }

// emit adds an instruction that reads its operand from memory.
func (p *Program) emit(next instruction) {
	for i := range p.instructions {
		if earlier := &p.instructions[i]; earlier.isSpare && next.operand != nil && earlier.operand.Value == next.operand.Value {
			earlier.isSpare = false
		}
	}
	p.instructions = append(p.instructions, next)
}

// End comes after the last Append.
func (p *Program) End() {
	p.instructions = append(slices.DeleteFunc(p.instructions, func(i instruction) bool { return i.isSpare }), instruction{})
}

// Run computes the elements from lo, a multiple of 64, toward hi. It returns where it stopped,
// a multiple of 32 that is less than 64 from hi. The places must have room, since nothing is checked.
func (p *Program) Run(lo, hi int) int { return p.run(&p.instructions[0], lo, hi) }
