package main

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The loops around the bodies count, address, move and jump in avo's amd64
// instructions, so that each is written once. A lowering rewrites those for arm64,
// after the registers are allocated. Amd64's register n becomes Rn or Vn.
type lowering struct {
	nodes []ir.Node
	// indexed has the registers that hold a base plus a scaled index, until either changes.
	indexed map[operand.Mem]string
	// unpaired is the last instruction, if it loads or stores a whole vector.
	unpaired vectorMove
}

// The registers that only the lowering uses. The vectors are those above neon.registers.
const (
	addressScratch = "R15"
	poolBase       = "R25" // the address of the file's constants
)

var (
	valueScratch = [...]string{"R16", "R17"}
	indexScratch = [...]string{"R19", "R20", "R21", "R22", "R23", "R24"}
)

// A text is an operand in arm64's syntax.
type text string

func (t text) Asm() string { return string(t) }

// lowerToARM64 is the last pass over a NEON function.
func lowerToARM64(fn *ir.Function) error {
	l := lowering{indexed: map[operand.Mem]string{}}
	if slices.ContainsFunc(fn.Instructions(), func(i *ir.Instruction) bool { return slices.ContainsFunc(i.Operands, isConstant) }) {
		l.add("MOVD", "$"+poolName+"<>(SB)", poolBase)
	}
	for n, node := range fn.Nodes {
		i, isInstruction := node.(*ir.Instruction)
		if !isInstruction {
			l.nodes, l.unpaired = append(l.nodes, node), vectorMove{}
			clear(l.indexed)
			continue
		}
		next, _ := fn.Nodes[min(n+1, len(fn.Nodes)-1)].(*ir.Instruction)
		if !l.lowerVector(i) && !l.lowerScalar(i, next != nil && next.IsConditional) {
			return fmt.Errorf("%s has no arm64 form", i.Opcode)
		}
		for _, r := range i.OutputRegisters() {
			maps.DeleteFunc(l.indexed, func(m operand.Mem, _ string) bool { return m.Base.ID() == r.ID() || m.Index.ID() == r.ID() })
		}
	}
	fn.Nodes, fn.ISA = l.nodes, nil
	return nil
}

func (l *lowering) add(opcode string, operands ...string) {
	i := &ir.Instruction{Opcode: opcode}
	for _, op := range operands {
		i.Operands = append(i.Operands, text(op))
	}
	l.nodes, l.unpaired = append(l.nodes, i), vectorMove{}
}

func numberOf(r operand.Op) int { return int(r.(reg.Physical).PhysicalIndex()) }

func general(r operand.Op) string { return fmt.Sprint("R", numberOf(r)) }

func isVector(op operand.Op) bool { return operand.IsXMM(op) }

// literal returns the value of an immediate operand.
func literal(op operand.Op) (n int, ok bool) {
	_, err := fmt.Sscanf(op.Asm(), "$%v", &n)
	return n, err == nil
}

// An address is a register and an offset. Symbol, if any, adds to the offset.
type address struct {
	symbol string
	offset int
	base   string
}

func (a address) String() string { return fmt.Sprintf("%s%d(%s)", a.symbol, a.offset, a.base) }

func (l *lowering) address(m operand.Mem) address {
	a := address{offset: m.Disp}
	switch {
	case isConstant(m):
		return address{offset: m.Disp, base: poolBase}
	case m.Base == reg.StackPointer:
		const linkRegister = 8 // is saved below the locals
		return address{offset: m.Disp + linkRegister, base: "RSP"}
	case m.Base == reg.FramePointer:
		a.base = "FP"
	case m.Index == nil:
		a.base = general(m.Base)
	default:
		a.base = l.sumOf(operand.Mem{Base: m.Base, Index: m.Index, Scale: m.Scale})
	}
	if m.Symbol.Name != "" {
		a.symbol = m.Symbol.Name + "+"
	}
	return a
}

func scaledIndex(m operand.Mem) string {
	return fmt.Sprint(general(m.Index), "<<", bits.TrailingZeros8(m.Scale))
}

// sumOf returns a register that holds m's base plus its scaled index.
func (l *lowering) sumOf(m operand.Mem) string {
	if len(l.indexed) == len(indexScratch) && l.indexed[m] == "" {
		clear(l.indexed)
	}
	for _, r := range indexScratch {
		if l.indexed[m] == "" && !slices.Contains(slices.Collect(maps.Values(l.indexed)), r) {
			l.add("ADD", scaledIndex(m), general(m.Base), r)
			l.indexed[m] = r
		}
	}
	return l.indexed[m]
}

// value returns an integer operand as a register or a number. One in memory goes to a scratch register.
func (l *lowering) value(op operand.Op, load string, scratch int) string {
	if n, ok := literal(op); ok {
		return fmt.Sprint("$", n)
	}
	if m, ok := op.(operand.Mem); ok {
		l.add(load, l.address(m).String(), valueScratch[scratch])
		return valueScratch[scratch]
	}
	return general(op)
}

// inRegister is value for an instruction that takes no number.
func (l *lowering) inRegister(op operand.Op, scratch int) string {
	v := l.value(op, "MOVD", scratch)
	if strings.HasPrefix(v, "$") {
		l.add("MOVD", v, valueScratch[scratch])
		return valueScratch[scratch]
	}
	return v
}

// update applies an operation to a register or to memory.
func (l *lowering) update(opcode, by string, target operand.Op) {
	r := l.value(target, "MOVD", 1)
	l.add(opcode, by, r, r)
	if m, ok := target.(operand.Mem); ok {
		l.add("MOVD", r, l.address(m).String())
	}
}

// lowerScalar lowers an instruction on integers, or a jump. It sets the flags if a jump wants them.
func (l *lowering) lowerScalar(i *ir.Instruction, setsFlags bool) (ok bool) {
	ops, flags := i.Operands, map[bool]string{true: "S"}[setsFlags]
	switch i.Opcode {
	case "RET":
		l.add("RET")
	case "JMP":
		l.add("B", ops[0].Asm())
	case "JEQ", "JNE", "JLT", "JLE", "JGT", "JGE":
		l.add("B"+i.Opcode[1:], ops[0].Asm())
	case "MOVQ", "MOVW", "MOVB":
		move := map[string]string{"MOVQ": "MOVD", "MOVW": "MOVH", "MOVB": "MOVB"}[i.Opcode]
		if m, isStore := ops[1].(operand.Mem); isStore {
			l.add(move, l.inRegister(ops[0], 0), l.address(m).String())
		} else if m, isLoad := ops[0].(operand.Mem); isLoad {
			l.add(move, l.address(m).String(), general(ops[1]))
		} else {
			l.add(move, l.value(ops[0], move, 0), general(ops[1]))
		}
	case "LEAQ":
		if m := ops[0].(operand.Mem); m.Index != nil && m.Disp == 0 {
			l.add("ADD", scaledIndex(m), general(m.Base), general(ops[1]))
		} else {
			l.add("MOVD", "$"+l.address(m).String(), general(ops[1]))
		}
	case "ADDQ", "SUBQ", "ANDQ":
		l.update(strings.TrimSuffix(i.Opcode, "Q")+flags, l.value(ops[0], "MOVD", 0), ops[1])
	case "INCQ", "DECQ":
		l.update(map[string]string{"INCQ": "ADD", "DECQ": "SUB"}[i.Opcode]+flags, "$1", ops[0])
	case "XORQ", "SHLQ", "SHRQ":
		l.update(map[string]string{"XORQ": "EOR", "SHLQ": "LSL", "SHRQ": "LSR"}[i.Opcode], l.value(ops[0], "MOVD", 0), ops[1])
	case "NEGQ":
		l.add("NEG", general(ops[0]), general(ops[0]))
	case "NOTQ":
		l.add("MVN", general(ops[0]), general(ops[0]))
	case "IMULQ", "IMUL3Q":
		l.add("MUL", l.inRegister(ops[0], 0), general(ops[1]), general(ops[len(ops)-1]))
	case "CMPQ", "CMPB":
		load := map[string]string{"CMPQ": "MOVD", "CMPB": "MOVBU"}[i.Opcode]
		l.add("CMP", l.value(ops[1], load, 0), l.value(ops[0], load, 1))
	case "CMOVQGT":
		l.add("CSEL", "GT", l.inRegister(ops[0], 0), general(ops[1]), general(ops[1]))
	case "VZEROUPPER", "PREFETCHT0", "PREFETCHT1":
		// Prefetching is left to the processor.
	default:
		return false
	}
	return true
}

// A vectorMove is a load or a store of a vector register, or of its low part.
type vectorMove struct {
	opcode   string
	register int
	address
	isStore bool
}

// pairsWith reports whether one instruction can do m and next.
func (m vectorMove) pairsWith(next vectorMove) bool {
	const reach = 1 << 10
	neighbour := m
	neighbour.offset, neighbour.register = m.offset+16, next.register
	return next == neighbour && m.opcode == "FMOVQ" && m.symbol == "" && m.offset%16 == 0 && -reach <= m.offset && m.offset < reach &&
		m.register != next.register
}

func (l *lowering) move(m vectorMove) {
	first, register, isPair := l.unpaired, fmt.Sprint("F", m.register), l.unpaired.pairsWith(m)
	if isPair {
		l.nodes, register = l.nodes[:len(l.nodes)-1], fmt.Sprintf("(F%d, F%d)", first.register, m.register)
		m.address, m.opcode = first.address, map[bool]string{false: "FLDPQ", true: "FSTPQ"}[m.isStore]
	}
	if m.isStore {
		l.add(m.opcode, register, m.String())
	} else {
		l.add(m.opcode, m.String(), register)
	}
	l.unpaired = m
}

// vector returns the number of a register that holds op, which is a scratch one if op is in memory.
func (l *lowering) vector(op operand.Op, scratch int) int {
	m, inMemory := op.(operand.Mem)
	if !inMemory {
		return numberOf(op)
	}
	l.move(vectorMove{opcode: "FMOVQ", register: neon.registers + scratch, address: l.address(m)})
	return neon.registers + scratch
}

// lowerVector lowers one of NEON's own instructions, or a move of vectors.
func (l *lowering) lowerVector(i *ir.Instruction) (ok bool) {
	moves := map[string]string{"VMOVUPS": "FMOVQ", "VMOVSD": "FMOVD", "VMOVSS": "FMOVS"}
	spreads := map[string]string{"VPBROADCASTB": "B16", "VPBROADCASTW": "H8", "VPBROADCASTD": "S4", "VPBROADCASTQ": "D2", "VBROADCASTSS": "S4"}
	switch ops := i.Operands; {
	case strings.Contains(i.Opcode, "."):
		l.encode(i)
	case moves[i.Opcode] != "" && operand.IsMem(ops[1]):
		l.move(vectorMove{moves[i.Opcode], l.vector(ops[0], 0), l.address(ops[1].(operand.Mem)), true})
	case moves[i.Opcode] != "" && operand.IsMem(ops[0]):
		l.move(vectorMove{moves[i.Opcode], numberOf(ops[1]), l.address(ops[0].(operand.Mem)), false})
	case i.Opcode == "VMOVUPS":
		l.add("VMOV", fmt.Sprintf("V%d.B16", numberOf(ops[0])), fmt.Sprintf("V%d.B16", numberOf(ops[1])))
	case i.Opcode == "VMOVQ" && isVector(ops[0]):
		l.add("FMOVD", fmt.Sprint("F", numberOf(ops[0])), general(ops[1]))
	case i.Opcode == "VMOVQ":
		l.add("FMOVD", general(ops[0]), fmt.Sprint("F", numberOf(ops[1])))
	case spreads[i.Opcode] != "":
		l.spread(ops[0], numberOf(ops[1]), spreads[i.Opcode])
	default:
		return false
	}
	return true
}

// spread puts the first element of from into every lane of a register.
func (l *lowering) spread(from operand.Op, to int, lanes string) {
	result := fmt.Sprintf("V%d.%s", to, lanes)
	if isVector(from) {
		l.add("VDUP", fmt.Sprintf("V%d.%s[0]", numberOf(from), lanes[:1]), result)
		return
	}
	a := l.address(from.(operand.Mem))
	if a != (address{base: a.base}) { // the instruction takes no offset
		l.add("MOVD", "$"+a.String(), addressScratch)
		a.base = addressScratch
	}
	l.add("VLD1R", "("+a.base+")", "["+result+"]")
}

func (l *lowering) encode(i *ir.Instruction) {
	v := vectorInstruction{name: i.Opcode}
	for n, op := range slices.Backward(i.Operands) {
		if number, ok := literal(op); ok {
			v.numbers = append(v.numbers, number)
		} else {
			v.registers = append(v.registers, l.vector(op, n))
		}
	}
	l.add("WORD", fmt.Sprintf("$%#08x // %v", v.word(), v))
}
