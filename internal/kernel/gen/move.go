package main

import (
	"fmt"
	"iter"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Moving data is bound by the caches, so AVX-512 shares these AVX2 kernels.
func moveKernels(f *file) {
	for _, k := range bySize {
		transposeKernel(f, k)
		bandKernel(f, k)
		spacedKernel(f, k)
		reverseKernel(f, k)
	}

	shortRowsKernel(f)

	f.install(table{"vectorNonTemporal", "func(dst, src []byte, ahead int)"}, f.function("nonTemporal", avx2, "(dst, src []byte, ahead int)"))
	u := f.unitFor(avx2, i64, 2)
	dst, src, i := f.pointer("dst"), f.pointer("src"), f.copyOf(operand.U32(0))
	octet, wanted := &kind{size: 1}, f.integer("ahead")
	f.ADDQ(dst, wanted)
	u.loopStoringLate(i, f.Load(f.Param("src").Len(), f.GP64()), 64, func() value {
		u.prefetch(i64, element(wanted, i, octet))
		return u.load(i64, element(src, i, octet))
	}, func(line value) {
		for c, to := range u.memory(i64, element(dst, i, octet).Offset(-64)).parts {
			f.VMOVNTDQ(line.part(c), to)
		}
	})
	f.leave()

	f.install(table{"vectorFence", "func()"}, f.function("fence", avx2, "()"))
	f.SFENCE()
	f.RET()
}

type rowAddresses = func(first reg.Register, n int) iter.Seq2[int, operand.Mem]

// transposedBlock returns the 16 bytes' worth of columns of 32 bytes' worth of rows. The two
// halves of each register come from different rows, so no shuffle has to cross them.
func (u unit) transposedBlock(k *kind, src reg.Register, srcRows rowAddresses) []value {
	side := 16 / k.size
	rows := make([]value, side)
	for i, from := range srcRows(src, 2*side) {
		if row := u.memory(k, from); i < side {
			rows[i] = u.each("VBROADCASTI128", k, row)
		} else {
			rows[i-side] = u.each("VINSERTI128", k, immediate(1), row, rows[i-side])
		}
	}
	return u.transpose128(rows)
}

func transposeKernel(f *file, k *kind) {
	name := f.function("transpose"+k.name, avx2, "(dst, src []byte, dstRow, srcRow, dstNext, srcNext, blocks, dstPass, srcPass, passes int)")
	f.install(table{"vectorTranspose", "[9]transposeKernel"}, name, fmt.Sprint(k.size))
	u := f.unitFor(avx2, k, 1)
	dstStart, srcStart, dstRows, srcRows := f.pointer("dst"), f.pointer("src"), f.rowsApart("dstRow"), f.rowsApart("srcRow")
	f.repeat(f.local(f.integer("passes")), 1, func() {
		dst, src := f.copyOf(dstStart), f.copyOf(srcStart)
		f.repeat(f.integer("blocks"), 1, func() {
			columns := u.transposedBlock(k, src, srcRows)
			for i, to := range dstRows(dst, len(columns)) {
				u.store(columns[i], to)
			}
			f.ADDQ(f.argument("srcNext"), src)
			f.ADDQ(f.argument("dstNext"), dst)
		})
		f.ADDQ(f.argument("srcPass"), srcStart)
		f.ADDQ(f.argument("dstPass"), dstStart)
	})
	f.leave()
}

func bandKernel(f *file, k *kind) {
	f.install(table{"vectorBand", "[9]bandKernel"}, f.function("band"+k.name, avx2, "(dst, src []byte, dstRow, srcRow, rows, blocks int)"), fmt.Sprint(k.size))
	u, dst, src, dstRows, srcRows := f.unitFor(avx2, k, 1), f.pointer("dst"), f.pointer("src"), f.rowsApart("dstRow"), f.rowsApart("srcRow")
	rows, blocks, halfBlock, ahead := f.integer("rows"), f.integer("blocks"), f.integer("srcRow"), f.GP64()
	f.IMUL3Q(operand.U8(16/k.size), halfBlock, halfBlock)
	f.LEAQ(operand.Mem{Base: blocks, Index: blocks, Scale: 1}, ahead)
	f.IMULQ(halfBlock, ahead)
	f.repeat(blocks, 1, func() {
		columns, stored := u.transposedBlock(k, src, srcRows), f.label("stored")
		for i, to := range dstRows(dst, len(columns)) {
			if i >= 2 {
				f.CMPQ(rows, operand.U8(i))
				f.JEQ(stored)
			}
			u.store(columns[i], to)
		}
		f.place(stored)
		f.ADDQ(operand.U8(avx2.bytes), dst)
		for range 2 {
			f.PREFETCHT1(operand.Mem{Base: src, Index: ahead, Scale: 1})
			f.ADDQ(halfBlock, src)
		}
	})
	f.leave()
}

// rowsApart returns a function that yields the addresses of n rows, which are an argument's bytes apart.
func (f *file) rowsApart(param string) rowAddresses {
	one, three := f.integer(param), f.GP64()
	f.LEAQ(operand.Mem{Base: one, Index: one, Scale: 2}, three)
	return func(first reg.Register, n int) iter.Seq2[int, operand.Mem] {
		return func(yield func(int, operand.Mem) bool) {
			for i := range n {
				if i > 0 && i%4 == 0 {
					next := f.GP64()
					f.LEAQ(operand.Mem{Base: first, Index: one, Scale: 4}, next)
					first = next
				}
				yield(i, operand.Mem{Base: first, Index: []reg.Register{nil, one, one, three}[i%4], Scale: []uint8{0, 1, 2, 1}[i%4]})
			}
		}
	}
}

// shortRowsKernel copies each row in moves of one size, the last of which overlaps the one before.
// The first size that fits uses the rows up.
func shortRowsKernel(f *file) {
	f.install(table{"vectorShortRows", "shortRowsKernel"}, f.function("shortRows", avx2, "(dst, src []byte, dstRow, srcRow, rows, bytes int)"))
	dst, src, dstRow, srcRow := f.pointer("dst"), f.pointer("src"), f.integer("dstRow"), f.integer("srcRow")
	rows, bytes, octet := f.integer("rows"), f.integer("bytes"), &kind{size: 1}
	for _, size := range []int{32, 16, 8} {
		u := unit{file: f, level: avx2, lanes: size / 8, copies: 1}
		move := func(offset reg.Register) {
			u.store(u.load(i64, element(src, offset, octet)), element(dst, offset, octet))
		}
		f.CMPQ(bytes, operand.U8(size))
		f.unless("JLT", func() {
			last := f.GP64()
			f.LEAQ(at(bytes, -size), last)
			f.repeat(rows, 1, func() {
				offset, top := f.copyOf(operand.U32(0)), f.label("move")
				f.place(top)
				move(offset)
				f.ADDQ(operand.U8(size), offset)
				f.CMPQ(offset, last)
				f.JLT(top)
				move(last)
				f.ADDQ(dstRow, dst)
				f.ADDQ(srcRow, src)
			})
		})
	}
	f.leave()
}

// spacedKernel is the plain strided loop, without its bounds checks.
func spacedKernel(f *file, k *kind) {
	f.install(table{"vectorSpaced", "[9]spacedKernel"}, f.function("spaced"+k.name, avx2, "(dst, src []byte, dstStep, srcStep, n int)"), fmt.Sprint(k.size))
	dst, src, dstStep, srcStep, n := f.pointer("dst"), f.pointer("src"), f.integer("dstStep"), f.integer("srcStep"), f.integer("n")
	for _, unrolled := range []int{4, 1} {
		f.repeat(n, unrolled, func() {
			for range unrolled {
				from, to, r := at(src, 0), at(dst, 0), f.GP64()
				switch k.size {
				case 8:
					f.MOVQ(from, r)
					f.MOVQ(r, to)
				case 4:
					f.MOVL(from, r.As32())
					f.MOVL(r.As32(), to)
				default:
					f.MOVWLZX(from, r.As32())
					f.MOVW(r.As16(), to)
				}
				f.LEAQ(element(src, srcStep, k), src)
				f.LEAQ(element(dst, dstStep, k), dst)
			}
		})
	}
	f.RET()
}

// reverseKernel reverses halves as pairs, and then swaps the two of each pair.
func reverseKernel(f *file, k *kind) {
	f.install(table{"vectorReverse", "[9]reverseKernel"}, f.function("reverse"+k.name, avx2, "(dst, src []byte)"), fmt.Sprint(k.size))
	whole := map[bool]*kind{false: k, true: i32}[k == f16]
	u, dst, src := f.unitFor(avx2, whole, 1), f.pointer("dst"), f.pointer("src")
	f.ADDQ(f.Load(f.Param("src").Len(), f.GP64()), src)
	f.repeat(f.Load(f.Param("dst").Len(), f.GP64()), avx2.bytes, func() {
		f.SUBQ(operand.U8(avx2.bytes), src)
		v := u.permute(u.load(whole, at(src, 0)), func(lane int) int { return u.lanes - 1 - lane })
		if k == f16 {
			v = u.or(u.shiftLeft(v, 16), u.shiftRight(v, 16))
		}
		u.store(v, at(dst, 0))
		f.ADDQ(operand.U8(avx2.bytes), dst)
	})
	f.leave()
}
