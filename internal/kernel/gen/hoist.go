package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// hoistConstants loads the most used constants of fn once, into the registers
// that it leaves free. Bodies can then name constants without counting
// registers. It needs fn's liveness, and makes it stale.
func (f *file) hoistConstants(fn *ir.Function, l level) {
	uses, peak := map[operand.Mem]int{}, 0
	var constants []operand.Mem
	for _, i := range fn.Instructions() {
		peak = max(peak, len(liveVectors(i)))
		for _, op := range i.Operands {
			if m, ok := op.(operand.Mem); ok && f.vectors[m] != nil && gainsFromRegister(i, l) {
				uses[m]++
				if uses[m] == 1 {
					constants = append(constants, m)
				}
			}
		}
	}
	slices.SortStableFunc(constants, func(a, b operand.Mem) int { return cmp.Compare(uses[b], uses[a]) })
	const slack = 1 // the allocator is not perfect around loops
	for _, m := range constants[:min(len(constants), max(0, l.registers-peak-slack))] {
		r := f.vector(len(f.vectors[m]))
		for _, i := range fn.Instructions() {
			for _, operands := range [][]operand.Op{i.Operands, i.Inputs} {
				if at := slices.Index(operands, operand.Op(m)); at >= 0 && gainsFromRegister(i, l) {
					operands[at] = r
				}
			}
		}
		fn.Nodes = slices.Insert(fn.Nodes, 0, transfer("VMOVUPS", m, r))
	}
}

// gainsFromRegister reports whether i is better off with a constant in a register.
// NEON copies one from there on a unit that arithmetic needs, and loads it on another.
func gainsFromRegister(i *ir.Instruction, l level) bool {
	if l == neon {
		return strings.Contains(i.Opcode, ".")
	}
	return strings.HasPrefix(i.Opcode, "V")
}
