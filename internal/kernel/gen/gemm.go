package main

import "github.com/mmcloughlin/avo/operand"

func gemmKernels(f *file) {
	for _, k := range natives {
		for _, l := range levels {
			productKernel(f, l, k)
			dotKernel(f, l, k)
		}
	}
}

// productKernel keeps a block of the product, two vectors wide, in registers.
func productKernel(f *file, l level, k *kind) {
	u, rows := f.unitFor(l, k, 2), 6*l.registers/16
	if k == i64 && l == avx2 {
		rows = 4 // leaves registers for a multiplication in parts
	}
	name := f.function("product"+k.name, l, "(c, a, b []byte, depth, stride int)")
	f.install("Kernels[elem.%s][isa.%s] = Kernel{%d, %d, %s}", k.name, l.name, rows, u.width(), name)
	a, b := f.pointer("a"), f.pointer("b")
	sums := make([]value, rows)
	for i := range sums {
		sums[i] = u.variable(u.number(k, 0))
	}
	f.repeat(f.integer("depth"), 1, func() {
		row := u.load(k, at(b, 0))
		for i, sum := range sums {
			u.addProduct(sum, u.broadcast(k, at(a, i*k.size)), row)
		}
		f.ADDQ(operand.U32(rows*k.size), a)
		f.ADDQ(operand.U32(u.width()*k.size), b)
	})
	c, stride := f.pointer("c"), f.integer("stride")
	for _, sum := range sums {
		u.store(u.add(sum, u.memory(k, at(c, 0))), at(c, 0))
		f.LEAQ(element(c, stride, k), c)
	}
	f.leave()
}

// dotKernel takes whole vectors, and returns how many elements that was.
func dotKernel(f *file, l level, k *kind) {
	f.install("dots[elem.%s][isa.%s] = %s", k.name, l.name, f.function("dot"+k.name, l, "(sum, a, b []byte, n int) int"))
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
