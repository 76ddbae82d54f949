package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A run is the place of an element-wise kernel in its operands.
type run struct {
	unit
	dst         reg.Register
	inputs      []reg.Register
	i           reg.Register
	exit        operand.LabelRef
	packs       bool
	scalar      value
	nonTemporal operand.Op
}

// A mapping describes an element-wise kernel; see kernel.Map.
type mapping struct {
	name      string
	table     table
	keys      []string // its place in the table, but for the instruction set
	widest    *kind    // sets the number of lanes
	inputs    int
	copies    int  // in the main loop, if not 4
	packs     bool // has an operand of bits, so that each pass must cover whole bytes
	hasScalar bool // its second input is one element, which the body finds in run.scalar
	body      func(r run)

	// lagged, if the second input is often a few elements behind the first, returns what body outputs.
	lagged func(r run) value
}

// row returns the mapping for one kind's entry in an operation's kernel.Vectors.
func row(op string, k *kind, inputs int, body func(run)) mapping {
	return mapping{name: op + k.name, table: table{"vector" + op, "kernel.Vectors"}, keys: []string{k.key()}, widest: k, inputs: inputs, body: body}
}

func (f *file) mapKernel(m mapping) {
	for _, l := range f.levelsOf(m.name) {
		name := f.function(m.name, l, "(dst, a, b, c []byte, lo, hi int, nonTemporal bool) int")
		f.install(m.table, name, append(m.keys, l.key())...)
		r := run{dst: f.pointer("dst"), i: f.integer("lo"), exit: f.label("exit"), packs: m.packs}
		for _, param := range []string{"a", "b", "c"}[:m.inputs] {
			r.inputs = append(r.inputs, f.pointer(param))
		}
		if m.hasScalar {
			r.scalar = f.unitFor(l, m.widest, 1).broadcast(m.widest, at(r.inputs[1], 0))
		}
		r.nonTemporal = f.heldFlag(f.argument("nonTemporal"))
		end := f.integer("hi")
		for _, r.unit = range m.units(f, l) {
			if m.lagged != nil && r.copies > 1 && l != neon {
				r.loopStoringLate(r.i, end, r.width(), func() value { return m.lagged(r) }, r.outputLate)
				continue
			}
			step := r.width()
			if m.widest == bit {
				step *= 64
			}
			f.loop(r.i, end, step, func() { m.body(r) })
		}
		f.place(r.exit)
		f.Store(r.i, f.ReturnIndex(0))
		f.leave()
	}
}

// units returns the unit of the main loop, then that of the loop after it.
func (m mapping) units(f *file, l level) []unit {
	k := m.widest
	if k == bit {
		k = i64
	}
	most, fewest := f.unitFor(l, k, 4), f.unitFor(l, k, 1)
	if m.copies != 0 {
		most.copies = m.copies
	}
	if m.hasScalar && l == avx2 && k.size == 8 {
		most.copies = 8 // see packedToBytes
	}
	if l == neon && (most.copies == 2 || m.packs && k.size == 8) {
		most.copies *= 2 // its vectors are short, and it has registers to spare
	}
	if m.packs {
		fewest.copies = max(1, 8/fewest.lanes)
	}
	if most.copies <= fewest.copies {
		return []unit{fewest}
	}
	return []unit{most, fewest}
}

func (r run) input(n int, k *kind) value {
	// Kernels that only read do better with the processor's own prefetching.
	for offset := 0; !r.packs && offset+32 <= r.width()*k.size; offset += 64 {
		r.PREFETCHT0(element(r.inputs[n], r.i, k).Offset(offset + 1536))
	}
	return r.load(k, element(r.inputs[n], r.i, k))
}

func (r run) output(v value) {
	r.storeOutput(r.nonTemporal, v, element(r.dst, r.i, v.kind))
}

func (r run) outputLate(v value) {
	r.storeOutput(r.nonTemporal, v, element(r.dst, r.i, v.kind).Offset(-r.width()*v.size))
}

// bitAddress returns the byte that holds the current element of a mask.
func (r run) bitAddress(base reg.Register) operand.Mem {
	offset := r.copyOf(r.i)
	r.SHRQ(operand.U8(3), offset)
	return operand.Mem{Base: base, Index: offset, Scale: 1}
}

func (r run) inputBits(n int, k *kind) condition { return r.loadBits(k, r.bitAddress(r.inputs[n])) }
func (r run) outputBits(c condition)             { r.storeBits(c, r.bitAddress(r.dst)) }

// giveUp leaves the current elements to the plain kernel if c holds for any.
func (r run) giveUp(c condition) {
	r.testAny(c)
	r.JNE(r.exit)
}
