package main

import (
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// alignLoops starts each short innermost loop at a cache line. One that straddles
// two takes up to a fifth longer, which would depend on where the linker put it.
func alignLoops(fn *ir.Function) {
	const cacheLine, longest = 64, 24
	var nodes []ir.Node
	top, since := ir.Label(""), 0 // the latest loop, and where it is in nodes
	for _, node := range fn.Nodes {
		switch n := node.(type) {
		case ir.Label:
			if strings.HasPrefix(string(n), "loop") {
				top, since = n, len(nodes)
			}
		case *ir.Instruction:
			if target := n.TargetLabel(); target != nil && *target == top && countInstructions(nodes[since:]) <= longest {
				nodes = slices.Insert(nodes, since, ir.Node(&ir.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(cacheLine)}}))
				top = ""
			}
		}
		nodes = append(nodes, node)
	}
	fn.Nodes = nodes
}

func countInstructions(nodes []ir.Node) int { return len((&ir.Function{Nodes: nodes}).Instructions()) }
