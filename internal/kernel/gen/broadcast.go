package main

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// broadcastConstants has AVX-512 read only one element of a constant that repeats it. The linker aligns
// data to 32 bytes, so in half of all programs every whole vector would straddle two cache lines.
func (f *file) broadcastConstants(fn *ir.Function) {
	for _, i := range fn.Instructions() {
		for _, op := range i.Operands {
			if m, ok := op.(operand.Mem); ok && len(f.vectors[m]) == avx512.bytes {
				broadcast(i, f.vectors[m])
			}
		}
	}
}

func broadcast(i *ir.Instruction, constant []byte) {
	repeats := func(size int) bool { return bytes.Equal(constant[size:], constant[:len(constant)-size]) }
	isMasked := slices.ContainsFunc(i.Inputs, operand.IsK)
	switch {
	case !repeats(8):
		return
	case i.Opcode == "VMOVUPS" && !isMasked:
		i.Opcode = "VBROADCASTSD"
		return
	case slices.Contains([]string{"VANDPS", "VORPS", "VXORPS"}, i.Opcode) && !isMasked:
		i.Opcode = strings.TrimSuffix(i.Opcode, "PS") + "PD"
	}
	if size := broadcastSizes[i.Opcode]; size > 0 && repeats(size) {
		i.Suffixes = slices.Insert(i.Suffixes, 0, "BCST")
	}
}

// broadcastSizes has the size of the element that each instruction can broadcast from memory.
var broadcastSizes = map[string]int{
	"VADDPD": 8, "VSUBPD": 8, "VMULPD": 8, "VFMADD213PD": 8, "VFMADD231PD": 8, "VCMPPD": 8,
	"VANDPD": 8, "VORPD": 8, "VXORPD": 8, "VPADDQ": 8, "VPSUBQ": 8, "VPCMPEQQ": 8, "VPBLENDMQ": 8,
	"VFMADD213PS": 4, "VCMPPS": 4, "VANDPS": 4, "VORPS": 4, "VXORPS": 4, "VPBLENDMD": 4,
}
