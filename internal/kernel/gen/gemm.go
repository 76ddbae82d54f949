package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func gemmKernels(f *file) {
	for _, k := range natives {
		for _, l := range f.levelsOf("Product" + k.name) {
			rows, width, copies := 6*l.registers/16, 2, 8
			switch {
			case k == i64 && l == avx2:
				rows, copies = 4, 2 // leaves registers for a multiplication in parts
			case l == neon:
				rows, width = 6, 4 // a broadcast takes two instructions
			}
			productKernel(f, "ManyRows", f.unitFor(l, k, width), k, rows)
			productKernel(f, "OneRow", f.unitFor(l, k, copies), k, 1)
			dotKernel(f, l, k)
		}
	}
}

// productKernel goes down each panel of the product, as wide as u, in blocks that stay in registers.
func productKernel(f *file, form string, u unit, k *kind, tallest int) {
	const unrolled = 4
	name := f.function(form+k.name, u.level, "(c, a, b []byte, rows, cols, depth, cRow, aRow, bRow, bCol int, adds bool)")
	f.install(table{"vector" + form, "[elem.Kinds][isa.Levels]Kernel"}, fmt.Sprintf("{%d, %d, %s}", tallest, u.width(), name), k.key(), u.key())
	times := func(param string, factor int) reg.Register {
		r := f.integer(param)
		f.IMUL3Q(operand.U32(factor), r, r)
		return r
	}
	top, bNext, left := f.local(f.pointer("c")), f.local(times("bCol", u.width()*k.size)), f.local(f.integer("cols"))
	p := panel{unit: u, kind: k, tallest: tallest, b: f.local(f.pointer("b")), cRow: f.local(times("cRow", k.size)), aRow: times("aRow", k.size), bRow: times("bRow", k.size)}
	f.repeat(left, u.width(), func() {
		p.c, p.a = f.copyOf(top), f.pointer("a")
		rows := f.integer("rows")
		if tallest > 1 {
			// A lone panel spends too little time on each row of a to hide the wait for it.
			f.CMPQ(f.argument("cols"), operand.U8(u.width()))
			f.unless("JNE", func() { f.repeat(rows, tallest, func() { p.block(tallest, unrolled, true) }) })
		}
		f.repeat(rows, tallest, func() { p.block(tallest, unrolled, false) })
		for height := tallest - 1; height > 0; height-- {
			f.repeat(rows, height, func() { p.block(height, 1, false) })
		}
		f.ADDQ(operand.I32(u.width()*k.size), top)
		f.ADDQ(f.copyOf(bNext), p.b)
	})
	f.leave()
}

// A panel has the top of b, the next rows of c and a, and the bytes between rows.
type panel struct {
	unit
	kind             *kind
	tallest          int
	c, a, aRow, bRow reg.Register
	b, cRow          operand.Mem
}

// reach is how many rows of a one pointer addresses.
const reach = 3

// block computes some rows and moves past them. If it looks ahead, it
// prefetches as many bytes of a as it reads, from the next row on.
func (p panel) block(height, unrolled int, looksAhead bool) {
	var starts []reg.Register
	sums, out := make([]value, height), p.copyOf(p.c)
	for i := range sums {
		sums[i] = p.variable(p.number(p.kind, 0))
		if i%reach == 0 {
			starts = append(starts, p.copyOf(p.a))
		}
		p.ADDQ(p.aRow, p.a)
		if p.tallest > 1 {
			p.PREFETCHT0(at(out, 0))
			p.PREFETCHT0(at(out, p.width()*p.kind.size-1))
			p.ADDQ(p.cRow, out)
		}
	}
	b, depth, ahead := p.copyOf(p.b), p.integer("depth"), p.copyOf(p.a)
	p.repeat(depth, unrolled, func() {
		p.accumulate(sums, starts, b, unrolled)
		if looksAhead {
			read := unit{file: p.file, lanes: unrolled, copies: height}
			read.prefetch(p.kind, at(ahead, 0))
			p.ADDQ(operand.I32(read.width()*p.kind.size), ahead)
		}
	})
	if unrolled > 1 {
		p.repeat(depth, 1, func() { p.accumulate(sums, starts, b, 1) })
	}
	p.write(sums)
}

// accumulate adds some steps of the product to sums, and moves the pointers past them.
func (p panel) accumulate(sums []value, starts []reg.Register, b reg.Register, steps int) {
	for step := range steps {
		row := p.memory(p.kind, at(b, 0))
		if len(sums) > 1 {
			row = p.inRegister(row)
		}
		if p.tallest > 1 && p.level == avx512 {
			// Its panel alone fills the first-level cache, so a's rows push some of it out.
			for c := range p.copies {
				p.PREFETCHT0(at(b, c*p.bytes).Idx(p.bRow, 8))
			}
		}
		for i, sum := range sums {
			factor := at(starts[i/reach], step*p.kind.size)
			if i%reach > 0 {
				factor = factor.Idx(p.aRow, uint8(i%reach))
			}
			p.addProduct(sum, p.broadcast(p.kind, factor), row)
		}
		p.ADDQ(p.bRow, b)
	}
	for _, start := range starts {
		p.ADDQ(operand.U8(steps*p.kind.size), start)
	}
}

func (p panel) write(sums []value) {
	p.CMPB(p.argument("adds"), operand.U8(0))
	p.unless("JEQ", func() {
		before := p.copyOf(p.c)
		for _, sum := range sums {
			p.assign(sum, p.add(sum, p.memory(p.kind, at(before, 0))))
			p.ADDQ(p.cRow, before)
		}
	})
	for _, sum := range sums {
		p.store(sum, at(p.c, 0))
		p.ADDQ(p.cRow, p.c)
	}
}

// dotKernel takes whole vectors, and returns how many elements that was.
func dotKernel(f *file, l level, k *kind) {
	f.install(table{"vectorDot", "[elem.Kinds][isa.Levels]dotKernel"}, f.function("dot"+k.name, l, "(sum, a, b []byte, n int) int"), k.key(), l.key())
	u, a, b, n, i := f.unitFor(l, k, 4), f.pointer("a"), f.pointer("b"), f.integer("n"), f.copyOf(operand.U32(0))
	one, sums := u.single(), u.variable(u.number(k, 0))
	take := func(u unit) {
		f.loop(i, n, u.width(), func() {
			for c := range u.copies {
				offset := c * u.lanes * k.size
				one.addProduct(sums.copy(c), one.load(k, element(a, i, k).Offset(offset)), one.load(k, element(b, i, k).Offset(offset)))
			}
		})
	}
	take(u)
	take(one)
	total := one.add(one.add(sums.copy(0), sums.copy(1)), one.add(sums.copy(2), sums.copy(3)))
	one.storeFirst(one.across(total, one.add), at(f.pointer("sum"), 0))
	f.Store(i, f.ReturnIndex(0))
	f.leave()
}
