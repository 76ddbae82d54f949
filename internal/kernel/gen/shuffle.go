package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// permute returns v with lane from(i) of each copy in its lane i. It prefers
// shuffles within and of 16-byte blocks, which are quick on every processor.
func (u unit) permute(v value, from func(lane int) int) value {
	words := v.size / 4
	source := func(word int) int { return from(word/words)*words + word%words }
	within, blocks, regular, stays := 0, 0, true, true
	for word := range u.lanes * words {
		regular = regular && source(word) == source(word&^3)&^3+source(word%4)%4
		stays = stays && source(word)/4 == word/4
		within |= source(word%4) % 4 << (2 * (word % 4))
		blocks |= source(word) / 4 << (word &^ 3)
	}
	if !regular || !stays && u.bytesOf(v.kind) > 32 {
		sources := u.unitFor(u.level, i32, 1).pattern(i32, func(word int) uint64 { return uint64(source(word)) }).as(v.kind)
		return u.binary(map[bool]string{false: "VPERMD", true: "VPERMPS"}[v.float], sources, v).as(v.kind)
	}
	const unchanged = 0b11_10_01_00
	if within != unchanged {
		v = u.binary(map[bool]string{false: "VPSHUFD", true: "VPERMILPS"}[v.float], v, immediate(within))
	}
	if !stays {
		v = u.each("VPERM2F128", v.kind, immediate(blocks), v, v)
	}
	return v
}

// across returns, in every lane, all the lanes of v combined.
func (u unit) across(v value, combine func(a, b value) value) value {
	return u.acrossState(state{v}, func(s, t state) state { return state{combine(s[0], t[0])} })[0]
}

func (u unit) acrossState(s state, merge func(s, t state) state) state {
	for span := u.lanes / 2; span > 0; span /= 2 {
		s = merge(s, s.each(func(_ int, v value) value { return u.exchange(v, span) }))
	}
	return s
}

// exchange swaps the lanes of v that are span apart, a power of two.
func (u unit) exchange(v value, span int) value {
	if u.isNEON() {
		return u.neonExchange(v, span)
	}
	return u.permute(v, func(lane int) int { return lane ^ span })
}

// blend returns yes in the lanes of each copy that are wanted, and no in the others.
func (u unit) blend(wanted func(lane int) bool, yes, no value) value {
	if u.hasMasks() {
		return u.choose(condition{value: value{yes.kind, []operand.Op{u.maskOf(wanted)}}}, yes, no)
	}
	return u.each("VBLENDPS", yes.kind, immediate(u.laneBits(wanted, yes.size/4)), yes, u.inRegister(no))
}

// laneBits returns span bits for each lane, which are set if it is wanted.
func (u unit) laneBits(wanted func(lane int) bool, span int) (bits int) {
	for i := range u.lanes * span {
		if wanted(i / span) {
			bits |= 1 << i
		}
	}
	return bits
}

func (u unit) maskOf(wanted func(lane int) bool) reg.Register {
	k, bits := u.K(), u.laneBits(wanted, 1)
	u.KMOVW(u.readOnly([]byte{byte(bits), byte(bits >> 8), 7: 0}), k)
	return k
}

// resized names the same register with another number of bytes.
func resized(r operand.Op, bytes int) reg.Register {
	v := r.(reg.Vec)
	return map[int]func() reg.Register{16: v.AsX, 32: v.AsY, 64: v.AsZ}[bytes]()
}

func low128(r operand.Op) reg.Register { return resized(r, 16) }

// transpose128 transposes the square in each 16 bytes of rows, by perfect shuffles.
func (u unit) transpose128(rows []value) []value {
	suffix := map[int]string{2: "WD", 4: "DQ", 8: "QDQ"}[rows[0].size]
	half := len(rows) / 2
	for done := 1; done < len(rows); done *= 2 {
		before := slices.Clone(rows)
		rows = nil
		for i := range half {
			rows = append(rows, u.binary("VPUNPCKL"+suffix, before[i], before[i+half]), u.binary("VPUNPCKH"+suffix, before[i], before[i+half]))
		}
	}
	return rows
}

// join128 returns the first 16 bytes of low and of high, as 64-bit elements.
func (u unit) join128(low, high value) value {
	return u.each("VINSERTF128", f64, immediate(1),
		value{parts: []operand.Op{low128(high.part(0))}}, value{parts: []operand.Op{resized(low.part(0), 32)}})
}

// transpose4 transposes four rows of four 64-bit elements.
func (u unit) transpose4(rows []value) []value {
	top, bottom := u.transpose128(rows[:2]), u.transpose128(rows[2:])
	columns := make([]value, 4)
	for i := range 2 {
		columns[i] = u.join128(top[i], bottom[i])
		columns[i+2] = u.each("VPERM2F128", top[i].kind, immediate(0x31), bottom[i], top[i])
	}
	return columns
}
