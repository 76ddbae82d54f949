package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
)

// countKernel looks up the population of each half byte.
func countKernel(f *file, l level) {
	f.install(table{"vectorCount", "[isa.Levels]countKernel"}, f.function("count", l, "(words []uint64) (ones, done int)"), l.key())
	words, end, i := f.pointer("words"), f.Load(f.Param("words").Len(), f.GP64()), f.copyOf(operand.U32(0))
	one, octet := f.unitFor(l, i64, 1), &kind{size: 1}
	table := one.inRegister(f.unitFor(l, octet, 1).pattern(octet, func(i int) uint64 {
		return uint64(bits.OnesCount(uint(i % 16)))
	}).as(i64))
	nibbles := one.inRegister(one.bits(i64, 0x0f0f0f0f0f0f0f0f))
	total := one.variable(one.bits(i64, 0))
	for _, u := range []unit{f.unitFor(l, i64, 4), one} {
		f.loop(i, end, u.width(), func() {
			x := u.load(i64, element(words, i, i64))
			addBytes := func(u unit, a, b value) value { return u.binary("VPADDB", a, b) }
			lookUp := func(x value) value { return u.binary("VPSHUFB", table, u.and(x, nibbles)) }
			counts := addBytes(u, lookUp(x), lookUp(u.shiftRight(x, 4)))
			sum := counts.copy(0)
			for c := 1; c < u.copies; c++ {
				sum = addBytes(one, sum, counts.copy(c))
			}
			one.assign(total, one.add(total, one.binary("VPSADBW", sum, one.bits(i64, 0))))
		})
	}
	f.Store(one.first(one.across(total, one.add)), f.Return("ones"))
	f.Store(i, f.Return("done"))
	f.leave()
}

// runningCountKernel turns each byte of marks into eight counts by a table.
func runningCountKernel(f *file, l level) {
	f.install(table{"vectorRunningCount", "[isa.Levels]runningCountKernel"},
		f.function("runningCount", l, "(dst []int64, marks []byte, steps *[256][16]int8, start int64, nonTemporal bool) int64"), l.key())
	u := f.unitFor(l, i64, 64/l.bytes)
	u.fetchesOutputs = true
	one := u.single()
	dst, marks, steps := f.pointer("dst"), f.pointer("marks"), f.integer("steps")
	count, nonTemporal := one.variable(one.splat(f.integer("start"))), f.heldFlag(f.argument("nonTemporal"))
	left, octet := f.Load(f.Param("dst").Len(), f.GP64()), &kind{size: 1}
	for _, bytes := range []int{4, 1} {
		f.repeat(left, 8*bytes, func() {
			for i := range bytes {
				twice := f.GP64()
				f.MOVBQZX(at(marks, i), twice)
				f.ADDQ(twice, twice)
				entry := element(steps, twice, i64)
				u.storeOutput(nonTemporal, u.add(count, u.each("VPMOVSXBQ", i64, u.memory(octet, entry))), at(dst, 64*i))
				one.assign(count, one.add(count, one.broadcast(i64, entry.Offset(8))))
			}
			f.ADDQ(operand.U8(bytes), marks)
			f.ADDQ(operand.U32(64*bytes), dst)
		})
	}
	f.Store(one.first(count), f.ReturnIndex(0))
	f.leave()
}
