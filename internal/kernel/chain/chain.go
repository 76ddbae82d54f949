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
	"github.com/cumulus/cumulus/internal/mem"
)

// A Place is where an operand lies. It may be moved between two runs.
type Place struct {
	Data []byte
	// Wrap is and-ed with the number of an element: -1 for an array, one less than the
	// length of a tile that is used over and over, and 0 for kernel.ScalarRun equal elements.
	Wrap int
	// Value tells which places have the same elements. It is negative if no other does.
	Value int
	// Slot tells which have the same memory. It is negative if nothing else is ever written there.
	Slot int
}

// A cursor has a copy of what the assembly needs of a Place, which spares it a load to wait for.
type cursor struct {
	address uintptr
	wrap    int
	*Place  // may be nil
}

func (c *cursor) update() {
	if c.Place != nil {
		c.address, c.wrap = mem.Address(c.Data), c.Wrap
	}
}

// An instruction is read by the assembly.
type instruction struct {
	code        uint64 // of a kernel.Link
	operand     cursor
	first       cursor // a mask, or the first of a pair that is multiplied or compared
	second      cursor
	nonTemporal bool
	isSpare     bool // a Store that nothing has needed so far
}

// A kernelFunc goes from lo toward hi, and returns where it stopped. A zero instruction is the last.
type kernelFunc func(first *instruction, lo, hi int) int

// A Program is a chain of operations on one kind of float. The zero Program has none.
type Program struct {
	run          kernelFunc
	operations   []operation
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
	clear(p.operations)
	clear(p.instructions)
	p.run, p.operations, p.instructions, p.held = vectorChain[k][isa.Active], p.operations[:0], p.instructions[:0], -1
}

// An Output is the result of an operation.
type Output struct {
	*Place
	IsWanted    bool // after the Program
	NonTemporal bool
}

// Append adds an operation, which has the inputs that are not nil.
func (p *Program) Append(link kernel.Link, out Output, inputs [3]*Place) {
	p.operations = append(p.operations, operation{link: link, out: out, inputs: inputs})
}

// End comes after the last Append.
func (p *Program) End() {
	for i := range p.operations {
		if !p.putOff(i) {
			p.translate(&p.operations[i])
		}
	}
	p.instructions = append(slices.DeleteFunc(p.instructions, func(i instruction) bool { return i.isSpare }), instruction{})
}

// Run computes the elements from lo, a multiple of 64, toward hi. It returns where it stopped,
// a multiple of 32 that is less than 64 from hi. The places must have room, since nothing is checked.
func (p *Program) Run(lo, hi int) int {
	for k := range p.instructions {
		i := &p.instructions[k]
		i.operand.update()
		i.first.update()
		i.second.update()
	}
	return p.run(&p.instructions[0], lo, hi)
}
