package main

import (
	"maps"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A lifetime is where a vector register is read or written, as indices of instructions.
type lifetime struct {
	touches []int
	// parkedBefore has the touches that find the value on the stack.
	parkedBefore map[int]bool
}

// spill parks vectors on the stack wherever more are live than l has registers.
// A long chain of dependent instructions keeps the ports busy only beside
// several copies of itself, and those gain more than the moves cost. It needs
// fn's liveness, and makes it stale.
func (f *file) spill(fn *ir.Function, l level) (spilled bool) {
	code := fn.Instructions()
	lifetimes := chooseParked(code, l.registers)
	if len(lifetimes) == 0 {
		return false
	}
	// The stack is aligned to 8 bytes, and a vector across two cache lines is slow.
	base, frame := f.GP64(), fn.AllocLocal(l.bytes*(len(lifetimes)+1))
	p := parking{
		file: f, code: code, blocks: basicBlocks(fn),
		before: map[*ir.Instruction][]ir.Node{}, after: map[*ir.Instruction][]ir.Node{},
	}
	for slot, id := range slices.Sorted(maps.Keys(lifetimes)) {
		p.park(id, lifetimes[id], at(base, slot*l.bytes))
	}
	align := []operand.Op{operand.I8(-l.bytes), base}
	nodes := []ir.Node{transfer("LEAQ", frame.Offset(l.bytes), base), &ir.Instruction{Opcode: "ANDQ", Operands: align, Inputs: align, Outputs: align[1:]}}
	for _, n := range fn.Nodes {
		i, _ := n.(*ir.Instruction)
		nodes = append(append(append(nodes, p.before[i]...), n), p.after[i]...)
	}
	fn.Nodes, fn.Attributes = nodes, fn.Attributes&^attr.NOSPLIT
	return true
}

// chooseParked returns the registers that have to leave somewhere. At each
// crowded instruction, those go that are needed last.
func chooseParked(code []*ir.Instruction, registers int) map[reg.ID]*lifetime {
	all, parked := map[reg.ID]*lifetime{}, map[reg.ID]*lifetime{}
	for n, i := range code {
		for _, r := range slices.Concat(i.InputRegisters(), i.OutputRegisters()) {
			if all[r.ID()] == nil {
				all[r.ID()] = &lifetime{parkedBefore: map[int]bool{}}
			}
			all[r.ID()].touches = slices.Compact(append(all[r.ID()].touches, n))
		}
	}
	for n, i := range code {
		// A value that a loop carries is next needed at its top, which is farther than anything.
		next := func(id reg.ID) int {
			touches := all[id].touches
			if t, _ := slices.BinarySearch(touches, n); t < len(touches) {
				return touches[t]
			}
			return len(code)
		}
		held := slices.DeleteFunc(liveVectors(i), func(id reg.ID) bool { return all[id].parkedBefore[next(id)] && next(id) > n+1 })
		slices.SortStableFunc(held, func(a, b reg.ID) int { return next(a) - next(b) })
		for _, id := range held[min(len(held), registers):] {
			parked[id], all[id].parkedBefore[next(id)] = all[id], true
		}
	}
	return parked
}

// basicBlocks numbers the instructions so that those share a number which no label or jump divides.
func basicBlocks(fn *ir.Function) []int {
	var numbers []int
	block := 0
	for _, n := range fn.Nodes {
		i, isInstruction := n.(*ir.Instruction)
		if isInstruction {
			numbers = append(numbers, block)
		}
		if !isInstruction || i.IsBranch {
			block++
		}
	}
	return numbers
}

// A parking collects the moves that go around the instructions of a function.
type parking struct {
	*file
	code          []*ir.Instruction
	blocks        []int
	before, after map[*ir.Instruction][]ir.Node
}

// park makes slot the home of a value, which visits a new register for each run of touches.
func (p parking) park(id reg.ID, life *lifetime, slot operand.Mem) {
	for touches := life.touches; len(touches) > 0; {
		n := 1
		for n < len(touches) && !life.parkedBefore[touches[n]] && p.blocks[touches[n]] == p.blocks[touches[0]] {
			n++
		}
		p.visit(id, touches[:n], slot)
		touches = touches[n:]
	}
}

func (p parking) visit(id reg.ID, touches []int, slot operand.Mem) {
	first, last := p.code[touches[0]], p.code[touches[len(touches)-1]]
	visitor, written := p.ZMM(), false
	for _, n := range touches {
		i := p.code[n]
		written = written || slices.ContainsFunc(i.OutputRegisters(), func(r reg.Register) bool { return r.ID() == id })
		for _, operands := range [][]operand.Op{i.Operands, i.Inputs, i.Outputs} {
			for at, op := range operands {
				if r, ok := op.(reg.Register); ok && r.ID() == id {
					operands[at] = resized(visitor, int(r.Size()))
				}
			}
		}
	}
	if size := liveBytes(first.LiveIn[id]); size > 0 {
		p.before[first] = append(p.before[first], transfer("VMOVUPS", slot, resized(visitor, size)))
	}
	if size := liveBytes(last.LiveOut[id]); size > 0 && written {
		p.after[last] = append(p.after[last], transfer("VMOVUPS", resized(visitor, size), slot))
	}
}

// liveBytes returns the size of the register that holds the live parts in mask.
func liveBytes(mask uint16) int {
	for _, spec := range []reg.Spec{reg.S0, reg.S128, reg.S256} {
		if mask&^spec.Mask() == 0 {
			return int(spec.Size())
		}
	}
	return int(reg.S512.Size())
}
