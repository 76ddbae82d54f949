package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/reg"
)

// compile is avo's pass.Compile with allocate as its register allocator, and a
// check that fn uses nothing that a processor at level l may lack.
func (f *file) compile(fn *ir.Function, l level) error {
	err := pass.Concat(
		pass.Verify,
		pass.FunctionPass(pass.PruneDanglingLabels),
		pass.InstructionPass(pass.ZeroExtend32BitOutputs),
		pass.InstructionPass(blendsOnlyWrite),
		pass.InstructionPass(insertsKeepTheLowHalf),
		pass.FunctionPass(analyse),
		pass.FunctionPass(func(fn *ir.Function) error {
			if !f.spill(fn, l) {
				f.hoistConstants(fn, l)
			}
			return analyse(fn)
		}),
		pass.FunctionPass(func(fn *ir.Function) error { return allocate(fn, l) }),
		pass.FunctionPass(pass.BindRegisters),
		pass.FunctionPass(pass.VerifyAllocation),
		pass.FunctionPass(pass.EnsureBasePointerCalleeSaved),
		pass.FunctionPass(pass.RequiredISAExtensions),
	).Execute(&ir.File{Sections: []ir.Section{fn}})
	if err != nil {
		return err
	}
	fn.Nodes = slices.DeleteFunc(fn.Nodes, func(n ir.Node) bool {
		i, ok := n.(*ir.Instruction)
		return ok && isCopy(i) && i.Operands[0] == i.Operands[1]
	})
	if l == neon {
		return lowerToARM64(fn)
	}
	f.broadcastConstants(fn)
	alignLoops(fn)
	for _, extension := range fn.ISA {
		if !slices.Contains(strings.Fields(l.extensions), extension) {
			return fmt.Errorf("needs %s", extension)
		}
	}
	return nil
}

// analyse finds which registers are live where.
func analyse(fn *ir.Function) error {
	for _, i := range fn.Instructions() {
		i.Pred, i.Succ = nil, nil
	}
	return errors.Join(pass.LabelTarget(fn), pass.CFG(fn), pass.Liveness(fn))
}

// liveVectors returns the vector registers that are live after i, in order.
func liveVectors(i *ir.Instruction) []reg.ID {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(i.LiveOut)), func(id reg.ID) bool { return id.Kind() != reg.KindVector })
}

// transfer returns an instruction that writes its second operand from its first, for a pass to insert.
func transfer(opcode string, from, to operand.Op) ir.Node {
	return &ir.Instruction{Opcode: opcode, Operands: []operand.Op{from, to}, Inputs: []operand.Op{from}, Outputs: []operand.Op{to}}
}

// blendsOnlyWrite corrects avo, which takes every masked instruction to read its result's register.
func blendsOnlyWrite(i *ir.Instruction) error {
	if strings.HasPrefix(i.Opcode, "VPBLENDM") {
		i.Inputs = i.Operands[:len(i.Operands)-1]
	}
	return nil
}

// insertsKeepTheLowHalf tells avo that the half which an insertion replaces is not read.
func insertsKeepTheLowHalf(i *ir.Instruction) error {
	if (i.Opcode == "VINSERTF128" || i.Opcode == "VINSERTF32X8") && i.Operands[0] == operand.U8(1) {
		kept := i.Operands[2].(reg.Register)
		i.Inputs = []operand.Op{i.Operands[1], resized(kept, int(kept.Size())/2)}
	}
	return nil
}

func isCopy(i *ir.Instruction) bool {
	return i.Opcode == "VMOVUPS" && operand.IsRegister(i.Operands[0]) && operand.IsRegister(i.Operands[1])
}

// allocate assigns registers in the order of their first writes, and gives a
// copy its original's register where it can. On straight code that needs no
// more than are live at once. Avo's own allocator needs more, and does not
// know that AVX2 has only 16.
func allocate(fn *ir.Function, l level) error {
	for id := range fn.Instructions()[0].LiveIn {
		if id.IsVirtual() {
			return errors.New("reads a register before writing it")
		}
	}
	var order []reg.Register
	conflicts, twins := map[reg.ID][]reg.ID{}, map[reg.ID][]reg.ID{}
	for _, i := range fn.Instructions() {
		for _, r := range i.OutputRegisters() {
			order = append(order, r)
			for other := range i.LiveOut {
				conflicts[r.ID()], conflicts[other] = append(conflicts[r.ID()], other), append(conflicts[other], r.ID())
			}
		}
		if isCopy(i) {
			from, to := i.Operands[0].(reg.Register).ID(), i.Operands[1].(reg.Register).ID()
			twins[from], twins[to] = append(twins[from], to), append(twins[to], from)
		}
	}
	fn.Allocation = reg.NewEmptyAllocation()
	for _, r := range order {
		if _, done := fn.Allocation[r.ID()]; done {
			continue
		}
		var choices []reg.ID
		for _, twin := range twins[r.ID()] {
			if physical, ok := fn.Allocation[twin]; ok {
				choices = append(choices, physical)
			}
		}
		choices = append(choices, usable(r.Kind(), l)...)
		for _, other := range conflicts[r.ID()] {
			choices = slices.DeleteFunc(choices, func(id reg.ID) bool { return id == fn.Allocation.LookupDefault(other) })
		}
		if len(choices) == 0 {
			return errors.New("out of registers")
		}
		fn.Allocation[r.ID()] = choices[0]
	}
	return nil
}

// usable leaves out the frame pointer, and R15, which dynamic linking takes.
func usable(k reg.Kind, l level) []reg.ID {
	var ids []reg.ID
	for _, r := range reg.FamilyOfKind(k).Registers() {
		reserved := r.Info()&(reg.Restricted|reg.BasePointer) != 0 || r.ID() == reg.R15.ID()
		if !reserved && int(r.PhysicalIndex()) < l.registers && !slices.Contains(ids, r.ID()) {
			ids = append(ids, r.ID())
		}
	}
	return ids
}
