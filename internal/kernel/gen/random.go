package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// drawRun is a whole number of turns of the loops that make and use draws.
const drawRun = 96

func randomKernels(f *file) {
	f.install(table{"vectorRun", "int"}, fmt.Sprint(drawRun))
	for _, l := range f.levels {
		aboveKernel(f, l)
		drawKernel(f, l)
		samplerKernel(f, l, "Uniform", f64, 4, unit.fraction)
		samplerKernel(f, l, "Uniform", f32, 4, topBitsOver(24))
		samplerKernel(f, l, "Uniform", f16, 4, topBitsOver(11))
		samplerKernel(f, l, "Uniform", bf16, 4, topBitsOver(8))
		samplerKernel(f, l, "Normal", f64, 6, boxMuller(f64))
		samplerKernel(f, l, "Normal", f32, 6, boxMuller(f32))
	}
}

// eachBlock runs body on the blocks from the argument counter on, for as long as they fill the slice out.
// An element of that takes so many bits of a block. What one number of copies leaves goes to the next.
func (f *file) eachBlock(l level, copies []int, out string, bitsEach int, stream uint64, body func(u unit, blocks value)) {
	one := f.unitFor(l, i64, 1)
	keys, remaining := f.integer("keys"), f.Load(f.Param(out).Len(), f.GP64())
	start := one.variable(one.splat(f.integer("counter")))
	f.IMUL3Q(operand.U32(bitsEach), remaining, remaining)
	for _, n := range copies {
		u := f.unitFor(l, i64, n)
		f.repeat(remaining, 128*u.width(), func() {
			body(u, u.philox(keys, start, stream))
			one.assign(start, one.add(start, one.bits(i64, uint64(u.width()))))
		})
	}
	f.leave()
}

func aboveKernel(f *file, l level) {
	f.install(table{"vectorAbove", "[isa.Levels]aboveKernel"}, f.function("above", l, "(marks []uint64, keys *[5][2]uint64, counter, limit uint64)"), l.key())
	copies := []int{4}
	if l == avx512 {
		copies = []int{8, 2} // a word of marks has 16 blocks, which are too few to hide a round's latency
	}
	words, marks := f.unitFor(l, i32, 4), f.pointer("marks")
	signed := func(v value) value { return words.xor(v.as(i32), words.bits(i32, i32.signBit())) }
	// The limit has 32 bits, but go vet takes the D of VPBROADCASTD for 8 bytes.
	limit := signed(words.single().broadcast(i32, f.argument("limit")))
	f.eachBlock(l, copies, "marks", 64*32, 0, func(_ unit, blocks value) {
		for i := 0; i < len(blocks.parts); i += words.copies {
			some := value{i32, blocks.parts[i : i+words.copies]}
			words.storeBits(words.compare(signed(some), greater, limit), at(marks, 0))
			f.ADDQ(operand.U8(words.width()/8), marks)
		}
	})
}

func drawKernel(f *file, l level) {
	f.install(table{"vectorDraw", "[isa.Levels]drawKernel"}, f.function("draw", l, "(draws []uint64, keys *[5][2]uint64, counter uint64, next []byte)"), l.key())
	draws, next := f.pointer("draws"), f.pointer("next")
	f.eachBlock(l, []int{6}, "draws", 64, 1, func(u unit, blocks value) {
		pairs := f.unitFor(l, i64, 2*u.copies)
		pairs.store(blocks, at(draws, 0))
		pairs.prefetchBy("PREFETCHT0", i64, at(next, 0))
		f.ADDQ(operand.U32(16*u.width()), next)
		f.ADDQ(operand.U32(16*u.width()), draws)
	})
}

// samplerKernel writes the kernel that makes numbers of kind k from draws.
func samplerKernel(f *file, l level, name string, k *kind, copies int, body func(u unit, draws value) value) {
	f.install(table{"vector" + name, "vectorSamplers"}, f.function(name+k.name, l, "(dst []byte, draws []uint64)"), k.key(), l.key())
	u := f.unitFor(l, i64, copies)
	dst, draws, i := f.pointer("dst"), f.pointer("draws"), f.copyOf(operand.U32(0))
	f.loop(i, f.Load(f.Param("draws").Len(), f.GP64()), u.width(), func() {
		v := body(u, u.load(i64, element(draws, i, i64)))
		u.store(v, element(dst, i, v.kind))
	})
	f.leave()
}

// fraction returns the top 53 bits of each draw, over 2^53.
func (u unit) fraction(draws value) value {
	if u.level != avx2 {
		return u.mul(u.convert(u.shiftRight(draws, 11), f64), u.number(f64, 0x1p-53))
	}
	// The first 52 bits follow a 1, and the last makes what is taken away the float below 1.
	one := u.number(f64, 1).as(i64)
	last := u.and(u.shiftRight(draws, 11), u.bits(i64, 1))
	return u.sub(u.or(u.shiftRight(draws, 12), one).as(f64), u.sub(one, last))
}

// topBitsOver returns fraction for the top n bits, which a float32 holds.
func topBitsOver(n int) func(u unit, draws value) value {
	return func(u unit, draws value) value {
		return u.mul(u.convert(u.lowHalves(u.shiftRight(draws, 64-n), i32), f32), u.number(f32, math.Ldexp(1, -n)))
	}
}

// boxMuller returns the body for normal numbers of kind k. It computes in float64,
// where a fraction near 1 keeps its digits, but with polynomials just good enough for k.
func boxMuller(k *kind) func(u unit, draws value) value {
	return func(u unit, draws value) value {
		u.copies /= 2
		r := u.in(f64)
		r.atanh, r.sin, r.cos = precisions[k].atanh, precisions[k].sin, precisions[k].cos
		first, second := u.interleave(dealt(draws))
		radius := u.sqrt(u.mul(r.logOf(r.split(u.sub(r.constant(1), u.fraction(first)))), r.constant(-2)))

		// The top two bits count quarter turns, and the next 51 are the rest of one.
		turn := u.add(second, u.bits(i64, 1<<61))
		rest := u.or(u.and(u.shiftRight(turn, 10), u.bits(i64, 1<<52-2)), r.constant(1)).as(f64)
		sin, cos := r.sinAndCosOfReduced(u.mul(u.sub(rest, r.constant(1.5)), r.constant(math.Pi/2)))
		count := u.shiftRight(turn, 62)
		odd := r.isOdd(count)
		radius = u.xor(radius, r.bitAsSign(count, 1))
		x, y := u.mul(u.choose(odd, u.neg(sin), cos), radius), u.mul(u.choose(odd, cos, sin), radius)
		return u.convert(alternating(u.interleave(x, y)), k)
	}
}
