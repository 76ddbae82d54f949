package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lookUp follows sorting.cell. It reads the table one element at a time, since a gather is slower on many processors.
func (u unit) lookUp(k *kind) string {
	name := u.function("lookUp"+k.name, u.level, fmt.Sprintf("(dst []int64, values []%s, starts []int32, cut *cut) int", strings.ToLower(k.name)))
	dst, values, starts, cut, i := u.pointer("dst"), u.pointer("values"), u.pointer("starts"), u.integer("cut"), u.copyOf(operand.U32(0))
	field := func(name string) value {
		return u.single().broadcast(f64, operand.Mem{Symbol: operand.Symbol{Name: "cut_" + name}, Base: cut})
	}
	origin, scale, last := field("origin"), field("scale"), field("last")
	u.loop(i, u.Load(u.Param("values").Len(), u.GP64()), u.width(), func() {
		place := u.add(u.mul(u.sub(u.loadAs(k, f64, element(values, i, k)), origin), scale), u.number(f64, 1))
		place = u.pick(largest, u.pick(smallest, place, last), u.number(f64, 0))
		u.store(u.convert(u.truncate(place, i32), i64), element(dst, i, i64))
	})
	j := u.copyOf(operand.U32(0))
	u.loop(j, i, u.lanes, func() {
		var own []reg.GPVirtual
		for lane := range u.lanes {
			own = append(own, u.copyOf(element(dst, j, i64).Offset(lane*i64.size)))
			u.MOVL(element(starts, own[lane], i32), own[lane].As32())
		}
		for lane, start := range own {
			u.MOVQ(start, element(dst, j, i64).Offset(lane*i64.size))
		}
	})
	u.Store(i, u.ReturnIndex(0))
	u.leave()
	return name
}

// tally compares each value with as many neighbours in the list as the unit is wide.
func (u unit) tally(k *kind) string {
	name := u.function(fmt.Sprint("tally", u.width(), k.name), u.level, fmt.Sprintf("(dst []int64, values, list []%s, isRight bool)", strings.ToLower(k.name)))
	dst, values, list, i := u.pointer("dst"), u.pointer("values"), u.pointer("list"), u.copyOf(operand.U32(0))
	n, last := u.Load(u.Param("values").Len(), u.GP64()), u.Load(u.Param("list").Len(), u.GP64())
	u.SUBQ(operand.I32(u.width()), last)
	count := func(beyond relation) func() {
		return func() {
			for _, together := range []int{4, 1} {
				u.loop(i, n, together, func() {
					var own []reg.GPVirtual
					for j := range together {
						own = append(own, u.copyOf(element(dst, i, i64).Offset(j*i64.size)))
						u.CMPQ(own[j], last)
						u.CMOVQGT(last, own[j])
						x := u.single().broadcast(k, element(values, i, k).Offset(j*k.size))
						u.addCount(own[j], u.compare(x, beyond, u.memory(k, element(list, own[j], k))))
					}
					for j, position := range own {
						u.MOVQ(position, element(dst, i, i64).Offset(j*i64.size))
					}
				})
			}
		}
	}
	u.testFlag(u.argument("isRight"))
	u.branch("JNE", count(notLess), count(notLessEqual))
	u.leave()
	return name
}

// addCount adds the number of lanes in which c holds to sum.
func (u unit) addCount(sum reg.GPVirtual, c condition) {
	operation := "ADDQ"
	if c.negated {
		operation = "SUBQ"
		u.ADDQ(operand.I32(u.width()), sum)
	}
	for i := range u.copies {
		marks := u.packed(c, i)
		u.POPCNTL(marks, marks)
		u.emit(operation, marks.As64(), sum)
	}
}
