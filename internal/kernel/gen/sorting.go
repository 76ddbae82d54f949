package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The sizes of the sorting networks: rows of a vector each, and elements in all.
const fewestRows, mostRows, largestNetwork = 4, 32, 256

// leaderVectors mirrors the constant of package sorting.
const leaderVectors = 8

func sortingKernels(f *file) {
	for _, k := range natives {
		goType := strings.ToLower(k.name)
		var networks []string // by the logarithm of the most elements that they are to take
		for _, l := range f.levels {
			u, t := f.unitFor(l, k, 1), table{"vector" + k.name, "[isa.Levels]kernels[" + goType + "]"}
			f.install(t, fmt.Sprint(u.lanes), l.key(), "vectorLen")
			f.install(t, u.distribute(k), l.key(), "distribute")
			leaders := f.unitFor(l, k, leaderVectors)
			f.install(t, fmt.Sprintf("[2]leaders[%s]{%s, %s}", goType, leaders.leaders(k, smallest), leaders.leaders(k, largest)), l.key(), "leaders")
			f.install(t, f.unitFor(l, i64, 2).lookUp(k), l.key(), "lookUp")
			f.install(t, fmt.Sprintf("[2]tally[%s]{%s, %s}", goType, u.tally(k), f.unitFor(l, k, 2).tally(k)), l.key(), "tallies")
			if k.float {
				f.install(t, f.unitFor(l, i64, 2).pack(k), l.key(), "pack")
			}
			if k == f64 {
				f.install(t, f.unitFor(l, i64, 2).unpack(), l.key(), "unpack")
			}
			for rows := max(fewestRows, u.lanes); rows <= mostRows && rows*u.lanes <= largestNetwork; rows *= 2 {
				name, log := u.network(k, rows, networks == nil), bits.Len(uint(rows*u.lanes))-1
				for len(networks) <= log {
					networks = append(networks, name)
				}
				networks[log] = name
			}
			f.install(t, fmt.Sprintf("[]network[%s]{%s}", goType, strings.Join(networks, ", ")), l.key(), "networks")
		}
	}
}

// leaders relies on pick, which gives its second operand for a NaN.
func (u unit) leaders(k *kind, o order) string {
	name := u.function("leaders"+o.name+k.name, u.level, fmt.Sprintf("(dst, src []%s, stride, ahead int, resumes bool)", strings.ToLower(k.name)))
	dst, src, stride, column := u.pointer("dst"), u.pointer("src"), u.integer("stride"), u.copyOf(operand.U32(0))
	ahead, starts := u.integer("ahead"), u.Load(u.Param("src").Len(), u.GP64())
	u.LEAQ(element(src, ahead, k), ahead)
	u.SUBQ(operand.I32(u.width()), starts)
	u.loop(column, u.Load(u.Param("dst").Len(), u.GP64()), u.width(), func() {
		best, i, row := u.variable(u.single().bits(k, o.weakest(k))), u.copyOf(column), u.label("row")
		u.testFlag(u.argument("resumes"))
		u.unless("JEQ", func() { u.assign(best, u.memory(k, element(dst, column, k))) })
		u.place(row)
		u.prefetch(k, element(ahead, i, k))
		u.assign(best, u.pick(o, u.load(k, element(src, i, k)), best))
		u.ADDQ(stride, i)
		u.CMPQ(i, starts)
		u.JLE(row)
		u.store(best, element(dst, column, k))
	})
	u.leave()
	return name
}

// pack follows sorting.keyOf.
func (u unit) pack(k *kind) string {
	name := u.function("pack"+k.name, u.level, fmt.Sprintf("(words []int64, src []%s, first, mask, flip int64) int", strings.ToLower(k.name)))
	words, src, i := u.pointer("words"), u.pointer("src"), u.copyOf(operand.U32(0))
	mask, flip := u.single().splat(u.integer("mask")), u.single().splat(u.integer("flip"))
	positions := u.add(u.pattern(i64, func(lane int) uint64 { return uint64(lane) }), u.single().splat(u.integer("first")))
	u.loop(i, u.Load(u.Param("src").Len(), u.GP64()), u.width(), func() {
		x := u.loadAs(k, f64, element(src, i, k))
		negates := u.xor(u.keep(u.isNegative(x.as(i64)), u.bits(i64, math.MaxUint64)), flip)
		key := u.choose(u.isNaN(x), u.bits(i64, math.MaxInt64), u.sub(u.xor(u.abs(x).as(i64), negates), negates))
		u.store(u.or(u.andNot(u.shiftRight(u.xor(key, u.bits(i64, 1<<63)), 2), mask), positions), element(words, i, i64))
		u.assign(positions, u.add(positions, u.bits(i64, uint64(u.width()))))
	})
	u.Store(i, u.ReturnIndex(0))
	u.leave()
	return name
}

// unpack stops before the vectors that have a word that ties with the next.
func (u unit) unpack() string {
	name := u.function("unpack", u.level, "(words []int64, mask int64) int")
	words, followed, i := u.pointer("words"), u.Load(u.Param("words").Len(), u.GP64()), u.copyOf(operand.U32(0))
	mask, tied := u.single().splat(u.integer("mask")), u.label("tied")
	u.DECQ(followed)
	u.loop(i, followed, u.width(), func() {
		word := u.load(i64, element(words, i, i64))
		u.testAny(u.compare(u.xor(word, u.source(i64, element(words, i, i64).Offset(i64.size))), lessEqual, mask))
		u.JNE(tied)
		u.store(u.and(word, mask), element(words, i, i64))
	})
	u.place(tied)
	u.Store(i, u.ReturnIndex(0))
	u.leave()
	return name
}

// distribute stores each vector twice, at both ends of the gap, with its lesser lanes first.
func (u unit) distribute(k *kind) string {
	name := u.function("distribute"+k.name, u.level, fmt.Sprintf("(dst, src []%s, left, right, ahead int, pivot %[1]s) int", strings.ToLower(k.name)))
	dst, src, left, address := u.pointer("dst"), u.pointer("src"), u.integer("left"), u.GP64()
	u.LEAQ(u.argument("pivot"), address)
	pivot := u.broadcast(k, at(address, 0))
	// The gap shrinks by a vector at each step, so its top is a known distance from left.
	top, count := u.integer("right"), u.Load(u.Param("src").Len(), u.GP64())
	u.SUBQ(left, top)
	u.LEAQ(element(dst, top, k), top)
	lesserFirst, ahead := u.partitioner(k), u.integer("ahead")
	for _, vectors := range []int{4, 1} {
		u.repeat(count, vectors*u.lanes, func() {
			var parted []value
			var lesser []reg.GPVirtual
			for line := range vectors * u.bytes / 64 {
				u.PREFETCHT0(element(src, ahead, k).Offset(64 * line))
			}
			for i := range vectors {
				v := u.load(k, at(src, i*u.bytes))
				marks := u.packed(u.compare(v, less, pivot), 0)
				lesser = append(lesser, u.GP32())
				u.POPCNTL(marks, lesser[i])
				parted = append(parted, lesserFirst(v, marks, lesser[i]))
			}
			for i, v := range parted {
				u.store(v, element(dst, left, k))
				u.store(v, element(top, left, k).Offset(-(i+1)*u.bytes))
				u.ADDQ(lesser[i].As64(), left)
			}
			u.ADDQ(operand.I32(vectors*u.bytes), src)
			u.SUBQ(operand.I32(vectors*u.bytes), top)
		})
	}
	u.Store(left, u.ReturnIndex(0))
	u.leave()
	return name
}

// partitioner returns a way to put the count marked lanes of a vector before the others.
func (u unit) partitioner(k *kind) func(v value, marks, count reg.GPVirtual) value {
	if u.hasMasks() {
		return func(v value, marks, count reg.GPVirtual) value {
			front, upper, isUpper := u.toFront(u.variable(v), marks), u.copyOf(operand.I32(-1)), u.K()
			u.NOTL(marks)
			u.SHLXL(count, upper.As32(), upper.As32())
			u.KMOVW(upper.As32(), isUpper)
			u.emit(named("EXPAND", k), u.toFront(v, marks).part(0), isUpper, front.part(0))
			return front
		}
	}
	var sources []byte
	for marks := range 1 << u.lanes {
		for _, wanted := range []int{1, 0} {
			for word := range 8 {
				if marks>>(word*4/k.size)&1 == wanted {
					sources = binary.LittleEndian.AppendUint32(sources, uint32(word))
				}
			}
		}
	}
	table := u.GP64()
	u.LEAQ(u.readOnly(sources), table)
	return func(v value, marks, _ reg.GPVirtual) value {
		u.SHLL(operand.U8(5), marks)
		return u.binary("VPERMD", u.load(k, operand.Mem{Base: table, Index: marks.As64(), Scale: 1}), v)
	}
}

// network sorts the columns of some rows, merges neighbouring columns as in
// Batcher's bitonic sort, and transposes. So most steps need no shuffle. Unless
// it is the smallest, it is given more elements than half of its rows hold.
func (u unit) network(k *kind, count int, isSmallest bool) string {
	name := u.function(fmt.Sprint("network", count*u.lanes, k.name), u.level, fmt.Sprintf("(dst, src []%s, n int)", strings.ToLower(k.name)))
	src, floors := u.pointer("src"), u.floors(k)
	rows := make([]value, count)
	u.sortColumns(rows, 0, func(i int) value {
		row := u.load(k, at(src, i*u.bytes))
		if isSmallest || i >= count/2 {
			return u.pick(largest, row, u.source(k, at(floors, i*u.bytes)))
		}
		return row
	})
	for columns := 2; columns <= u.lanes; columns *= 2 {
		for i := range count / 2 {
			a, b := u.mirror(rows[i], rows[count-1-i], columns)
			rows[i], rows[count-1-i] = u.cleanLanes(a, columns/4), u.cleanLanes(b, columns/4)
		}
		u.cleanRows(rows)
	}
	dst := u.pointer("dst")
	for first := 0; first < count; first += u.lanes {
		for column, v := range u.transposeSquare(rows[first : first+u.lanes]) {
			u.store(v, at(dst, (column*count+first)*k.size))
		}
	}
	u.leave()
	return name
}

// floors returns the address of n lowest values, which highest ones follow.
func (u unit) floors(k *kind) reg.Register {
	var data []byte
	for _, o := range orders {
		for range largestNetwork {
			data = append(data, binary.LittleEndian.AppendUint64(nil, o.weakest(k))[:k.size]...)
		}
	}
	address, n := u.GP64(), u.integer("n")
	u.LEAQ(u.readOnly(data).Offset(largestNetwork*k.size), address)
	u.NEGQ(n)
	u.LEAQ(element(address, n, k), address)
	return address
}

// inOrder keeps both of a tie, which -0 and +0 are.
func (u unit) inOrder(a, b value) (low, high value) {
	if a.kind == i64 && !u.hasMasks() {
		swapped := u.keep(u.compare(a, greater, b), u.xor(a, b))
		return u.xor(a, swapped), u.xor(b, swapped)
	}
	return u.pick(smallest, a, b), u.pick(largest, b, a)
}

// sortColumns is Batcher's odd-even merge sort. It loads each row as late as it can.
func (u unit) sortColumns(rows []value, first int, load func(row int) value) {
	if len(rows) == 1 {
		rows[0] = load(first)
		return
	}
	half := len(rows) / 2
	u.sortColumns(rows[:half], first, load)
	u.sortColumns(rows[half:], first+half, load)
	u.mergeColumns(rows, 0, 1)
}

// mergeColumns merges the sorted halves of the rows that are stride apart.
func (u unit) mergeColumns(rows []value, first, stride int) {
	if 2*stride < len(rows) {
		u.mergeColumns(rows, first, 2*stride)
		u.mergeColumns(rows, first+stride, 2*stride)
		first += stride
	}
	for i := first; i+stride < len(rows); i += 2 * stride {
		rows[i], rows[i+stride] = u.inOrder(rows[i], rows[i+stride])
	}
}

// mirror orders each lane of a with the opposite one of b, in groups of so many columns.
func (u unit) mirror(a, b value, columns int) (value, value) {
	opposite := func(lane int) int { return lane ^ (columns - 1) }
	isUpper := func(lane int) bool { return lane&(columns/2) != 0 }
	low, high := u.inOrder(a, u.permute(b, opposite))
	return u.blend(isUpper, high, low), u.permute(u.blend(isUpper, low, high), opposite)
}

// cleanLanes orders the lanes that are span apart, and then those half as far, and so on.
func (u unit) cleanLanes(v value, span int) value {
	for ; span > 0; span /= 2 {
		other := u.exchange(v, span)
		v = u.blend(func(lane int) bool { return lane&span != 0 }, u.pick(largest, v, other), u.pick(smallest, v, other))
	}
	return v
}

// cleanRows sorts columns that are bitonic.
func (u unit) cleanRows(rows []value) {
	half := len(rows) / 2
	for i := range half {
		rows[i], rows[i+half] = u.inOrder(rows[i], rows[i+half])
	}
	if half > 1 {
		u.cleanRows(rows[:half])
		u.cleanRows(rows[half:])
	}
}

func (u unit) transposeSquare(rows []value) []value {
	if u.lanes == 4 {
		return u.transpose4(rows)
	}
	for span := 1; span < u.lanes; span *= 2 {
		isUpper := func(lane int) bool { return lane&span != 0 }
		for i := range rows {
			if !isUpper(i) {
				a, b := rows[i], rows[i+span]
				rows[i], rows[i+span] = u.blend(isUpper, u.exchange(b, span), a), u.blend(isUpper, b, u.exchange(a, span))
			}
		}
	}
	return rows
}
