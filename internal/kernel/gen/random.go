package main

import "github.com/mmcloughlin/avo/operand"

func randomKernels(f *file) {
	for _, l := range f.levels {
		philoxKernel(f, l)
	}
}

// philoxKernel gives each counter a 64-bit lane. A word lives in the low half
// of one, and the multiplication ignores what is above it.
func philoxKernel(f *file, l level) {
	f.install(table{"vectorAbove", "[isa.Levels]aboveKernel"}, f.function("above", l, "(marks []uint64, keys *[10][2]uint32, counter, limit uint64)"), l.key())
	u := f.unitFor(l, i64, 2)
	one, words := u.single(), f.unitFor(l, i32, 2*u.copies)
	marks, keys, remaining := f.pointer("marks"), f.integer("keys"), f.Load(f.Param("marks").Len(), f.GP64())
	// The limit has 32 bits, but go vet takes the D of VPBROADCASTD for 8 bytes.
	limit := words.single().xor(words.single().broadcast(i32, f.argument("limit")), words.bits(i32, i32.signBit()))
	start := one.variable(one.splat(f.integer("counter")))
	// Unpacking takes the even lanes first, so they get the first counters.
	offsets := u.pattern(i64, func(i int) uint64 { return uint64(i/u.lanes*u.lanes + i%2*u.lanes/2 + i%u.lanes/2) })
	f.SHLQ(operand.U8(6), remaining)
	f.repeat(remaining, words.width(), func() {
		a := u.add(start, offsets)
		b, c, d := u.shiftRight(a, 32), u.bits(i64, 0), u.bits(i64, 0)
		for round := range 10 {
			mix := func(product, other value, key int) value {
				return u.xor(u.shiftRight(product, 32), u.xor(other, words.single().broadcast(i32, at(keys, 8*round+4*key))))
			}
			byA, byC := u.binary("VPMULUDQ", a, u.bits(i64, 0xD2511F53)), u.binary("VPMULUDQ", c, u.bits(i64, 0xCD9E8D57))
			a, b, c, d = mix(byC, b, 0), byC, mix(byA, d, 1), byA
		}
		pair := func(low, high value) value { return u.or(u.and(low, u.bits(i64, 1<<32-1)), u.shiftLeft(high, 32)) }
		halves := u.transpose128([]value{pair(a, b), pair(c, d)})
		inOrder := join(halves[0].copy(0), halves[1].copy(0), halves[0].copy(1), halves[1].copy(1)).as(i32)
		words.storeBits(words.compare(words.xor(inOrder, words.bits(i32, i32.signBit())), greater, limit), at(marks, 0))
		one.assign(start, one.add(start, one.bits(i64, uint64(u.width()))))
		f.ADDQ(operand.U8(words.width()/8), marks)
	})
	f.leave()
}
