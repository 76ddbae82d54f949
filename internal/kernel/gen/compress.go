package main

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// compressKernel stores whole vectors, and so stops while dst has room for a word's worth.
func compressKernel(f *file, l level, k *kind) {
	f.install(table{"vectorCompress", "[9][isa.Levels]compressKernel"},
		f.function("compress"+k.name, l, "(dst, src []byte, marks []uint64, n int) (read, written int)"), fmt.Sprint(k.size), l.key())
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
	u.LEAQ(u.readOnly(sources), table)
	return u.binary("VPERMD", u.each("VPMOVZXBD", v.kind, u.memory(i64, element(table, chosen, i64))), v)
}
