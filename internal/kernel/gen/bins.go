package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func binKernels(f *file) {
	for _, k := range []*kind{f64, i64} {
		for _, l := range f.levels {
			f.install(table{"vectorAddRows" + k.name, "[isa.Levels]rowAdder"}, addRows(f, l, k), l.key())
		}
		if f.isNEON() {
			continue
		}
		signature := fmt.Sprintf("(table []%[1]s, slots []int64, elements []%[1]s) int", strings.ToLower(k.name))
		name := f.function("scatterAdd"+k.name, avx2, signature)
		for _, l := range f.levels {
			f.install(table{"vectorScatterAdd" + k.name, "[isa.Levels]func" + signature}, name, l.key())
		}
		f.scalar().scatterAdd(k)
		f.leave()
	}
}

// addRows is a bins.rowAdder.
func addRows(f *file, l level, k *kind) string {
	const sliceBytes, ahead = 24, 384
	var rows [8]reg.GPVirtual
	name := f.function("addRows"+k.name, l, fmt.Sprintf("(sum []byte, rows *[%d][]byte, count int)", len(rows)))
	list := f.integer("rows")
	for j := range rows {
		rows[j] = f.copyOf(at(list, j*sliceBytes))
	}
	sum, n, i := f.pointer("sum"), f.Load(f.Param("sum").Len(), f.GP64()), f.copyOf(operand.U32(0))
	f.SHRQ(operand.U8(3), n)
	count := f.integer("count")
	for _, u := range []unit{f.unitFor(l, k, 64/l.bytes), f.scalar()} {
		u.loop(i, n, u.width(), func() {
			total, done := u.variable(u.load(k, element(sum, i, k))), f.label("added")
			for j, row := range rows {
				f.CMPQ(count, operand.U8(j))
				f.JEQ(done)
				if u.width() > 1 {
					f.PREFETCHT0(element(row, i, k).Offset(ahead))
				}
				u.assign(total, u.add(total, u.load(k, element(row, i, k))))
			}
			f.place(done)
			u.store(total, element(sum, i, k))
		})
	}
	f.leave()
	return name
}

// scatterAdd is scalar. What it has over plain Go is that it asks ahead for both inputs and, in a table
// that is too large for the second cache, for the slots.
func (u unit) scatterAdd(k *kind) {
	const line, together, ahead, cachedSlots, slotsAhead = 8, 4, 3072, 1 << 17, 48
	sums, slots, elements, i := u.pointer("table"), u.pointer("slots"), u.pointer("elements"), u.copyOf(operand.U32(0))
	size, n, stray := u.Load(u.Param("table").Len(), u.GP64()), u.Load(u.Param("elements").Len(), u.GP64()), u.label("stray")
	slotOf := func(j int) reg.GPVirtual { return u.copyOf(element(slots, i, i64).Offset(j * i64.size)) }
	addLine := func() {
		u.PREFETCHT1(element(slots, i, i64).Offset(ahead))
		u.PREFETCHT1(element(elements, i, k).Offset(ahead))
		for first := 0; first < line; first += together {
			var own [together]reg.GPVirtual
			for j := range own {
				own[j] = slotOf(first + j)
				u.CMPQ(own[j], size)
				u.emit("JCC", stray)
			}
			for j, slot := range own {
				u.addTo(k, element(sums, slot, k), element(elements, i, k).Offset((first+j)*k.size))
			}
		}
	}
	u.CMPQ(size, operand.U32(cachedSlots))
	u.unless("JLE", func() {
		end := u.copyOf(n)
		u.SUBQ(operand.U8(slotsAhead), end)
		u.loop(i, end, line, func() {
			for j := range line {
				u.PREFETCHT0(element(sums, slotOf(slotsAhead+j), k))
			}
			addLine()
		})
	})
	u.loop(i, n, line, addLine)
	u.place(stray)
	u.Store(i, u.ReturnIndex(0))
}

func (u unit) addTo(k *kind, sum, term operand.Mem) {
	if !k.float {
		u.ADDQ(u.copyOf(term), sum)
		return
	}
	x := u.load(k, term)
	u.emit("VADDSD", sum, x.part(0), x.part(0))
	u.store(x, sum)
}
