package main

import (
	"math"
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func logicKernels(f *file) {
	predicate := func(table string, kinds []*kind, inputs int, body func(r run, k *kind) condition) {
		for _, k := range kinds {
			m := row(table, k, inputs, func(r run) { r.outputBits(body(r, k)) })
			if m.packs = true; table == "Outside" {
				m.copies = 2 // two conditions each, in seven mask registers
			}
			f.mapKernel(m)
		}
	}
	comparison := func(table string, rel relation) {
		predicate(table, natives, 2, func(r run, k *kind) condition {
			return r.compare(r.input(0, k), rel, r.input(1, k))
		})
	}
	comparison("Equal", equal)
	comparison("NotEqual", notEqual)
	comparison("Less", less)
	comparison("LessEqual", lessEqual)
	// The scalar comes first, so that the elements can come from memory.
	for i, mirrored := range []relation{equal, notEqual, greater, greaterEqual, less, lessEqual} {
		name := []string{"Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual"}[i]
		for _, k := range natives {
			m := row("AgainstScalar[elem."+name+"]", k, 2, func(r run) {
				r.outputBits(r.compare(r.scalar, mirrored, r.memory(k, element(r.inputs[0], r.i, k))))
			})
			m.name, m.packs, m.hasScalar = name+"Scalar"+k.name, true, true
			f.mapKernel(m)
		}
	}
	predicate("IsNaN", floats, 1, func(r run, k *kind) condition { return r.isNaN(r.input(0, k)) })
	sizeIs := func(rel relation) func(run, *kind) condition {
		return func(r run, k *kind) condition { return r.compare(r.abs(r.input(0, k)), rel, r.number(k, math.Inf(1))) }
	}
	predicate("IsInf", floats, 1, sizeIs(equal))
	predicate("IsFinite", floats, 1, sizeIs(less))
	predicate("Outside", ints, 2, func(r run, k *kind) condition {
		i := r.input(0, k)
		return r.either(r.isNegative(i), r.compare(i, greater, r.input(1, k)))
	})

	wordwise := func(name string, inputs int, body func(u unit, a, b value) value) {
		f.mapKernel(mapping{name: name, entry: name, widest: bit, inputs: inputs, body: func(r run) {
			a, b := r.load(i64, r.bitAddress(r.inputs[0])), r.memory(i64, r.bitAddress(r.inputs[inputs-1]))
			r.store(body(r.unit, a, b), r.bitAddress(r.dst))
		}})
	}
	wordwise("And", 2, unit.and)
	wordwise("Or", 2, unit.or)
	wordwise("Xor", 2, unit.xor)
	wordwise("AndNot", 2, unit.andNot)
	wordwise("Not", 1, func(u unit, a, _ value) value { return u.not(a) })

	for _, k := range elements {
		where := row("Where", k, 3, func(r run) { r.output(r.choose(r.inputBits(0, k), r.input(1, k), r.input(2, k))) })
		where.packs = true
		f.mapKernel(where)
	}
	for _, l := range levels {
		countKernel(f, l)
		runningCountKernel(f, l)
		for _, k := range bySize {
			compressKernel(f, l, k)
		}
	}
}

// countKernel looks up the population of each half byte.
func countKernel(f *file, l level) {
	f.install("count[isa.%s] = %s", l.name, f.function("count", l, "(words []uint64) (ones, done int)"))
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
	total = one.across(total, one.add)
	ones := f.GP64()
	f.VMOVQ(lowBlock(total.part(0)), ones)
	f.Store(ones, f.Return("ones"))
	f.Store(i, f.Return("done"))
	f.leave()
}

// runningCountKernel turns each byte of marks into eight counts by a table.
func runningCountKernel(f *file, l level) {
	f.install("runningCount[isa.%s] = %s", l.name,
		f.function("runningCount", l, "(dst []int64, marks []byte, steps *[256][16]int8, start int64, stream bool)"))
	u := f.unitFor(l, i64, 64/l.bytes)
	one := u.single()
	dst, marks, steps := f.pointer("dst"), f.pointer("marks"), f.integer("steps")
	count := one.variable(one.splat(f.integer("start")))
	f.repeat(f.Load(f.Param("dst").Len(), f.GP64()), 8, func() {
		entry, octet := f.GP64(), &kind{size: 1}
		f.MOVBQZX(at(marks, 0), entry)
		f.SHLQ(operand.U8(4), entry)
		f.ADDQ(steps, entry)
		u.storeOrStream(f.argument("stream"), placed{u.add(count, u.each("VPMOVSXBQ", i64, u.memory(octet, at(entry, 0)))), at(dst, 0)})
		one.assign(count, one.add(count, one.broadcast(i64, at(entry, 8))))
		f.INCQ(marks)
		f.ADDQ(operand.U8(64), dst)
	})
	f.leave()
}

// compressKernel stores whole vectors, and so stops while dst has room for a word's worth.
func compressKernel(f *file, l level, k *kind) {
	f.install("compress[%d][isa.%s] = %s", k.size, l.name,
		f.function("compress"+k.name, l, "(dst, src []byte, marks []uint64, n int) (read, written int)"))
	held := map[int]*kind{2: i32, 4: i32, 8: i64}[k.size]
	u := f.unitFor(l, held, 1)
	dst, src, marks, n := f.pointer("dst"), f.pointer("src"), f.pointer("marks"), f.integer("n")
	room := f.Load(f.Param("dst").Len(), f.GP64())
	f.SHRQ(operand.U8(bits.Len(uint(k.size))-1), room)
	f.SUBQ(operand.U8(64), room)
	read, written, exit := f.copyOf(operand.U32(0)), f.copyOf(operand.U32(0)), f.label("exit")
	f.loop(read, n, 64, func() {
		f.CMPQ(written, room)
		f.JGT(exit)
		word := f.copyOf(at(marks, 0))
		f.ADDQ(operand.U8(8), marks)
		f.TESTQ(word, word)
		f.unless("JEQ", func() {
			for first := 0; first < 64; first += u.lanes {
				chosen := f.copyOf(word)
				f.ANDL(operand.U32(1<<u.lanes-1), chosen.As32())
				f.SHRQ(operand.U8(u.lanes), word)
				from, to := element(src, read, k).Offset(first*k.size), element(dst, written, k)
				if k == held {
					u.store(u.toFront(u.load(k, from), chosen), to)
				} else {
					u.store(u.lowHalves(u.toFront(u.each("VPMOVZXWD", held, u.memory(k, from)), chosen), k), to)
				}
				f.POPCNTQ(chosen, chosen)
				f.ADDQ(chosen, written)
			}
		})
	})
	f.place(exit)
	f.Store(read, f.Return("read"))
	f.Store(written, f.Return("written"))
	f.leave()
}

// toFront moves the lanes of v that chosen marks to the front.
func (u unit) toFront(v value, chosen reg.GPVirtual) value {
	if u.hasMasks() {
		k := u.K()
		u.KMOVW(chosen.As32(), k)
		u.emit(named("COMPRESS", v.kind), v.part(0), k, v.part(0))
		return v
	}
	words := v.size / 4
	var sources []byte
	for marks := range 1 << u.lanes {
		var entry []byte
		for word := range 8 {
			if marks>>(word/words)&1 != 0 {
				entry = append(entry, byte(word))
			}
		}
		sources = append(sources, append(entry, make([]byte, 8)...)[:8]...)
	}
	table := u.GP64()
	u.LEAQ(u.table(sources), table)
	return u.binary("VPERMD", u.each("VPMOVZXBD", v.kind, u.memory(i64, element(table, chosen, i64))), v)
}
