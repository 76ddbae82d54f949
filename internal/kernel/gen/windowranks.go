package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rankCentre is window.centre.
const rankCentre = 32

// followKernel is window.follow. It is scalar, and is there since Go does not presume the bit instructions that come with AVX2.
func followKernel(f *file) {
	if f.isNEON() {
		return
	}
	name := f.function("follow", avx2, "(words []uint64, found [][2]int, wanted []int, entering, leaving []int64, cursor, passed int, findsAbove bool) int")
	for _, l := range f.levels {
		f.install(table{"vectorFollow", "[isa.Levels]followKernel"}, name, l.key())
	}
	w := rankWalk{file: f, words: f.pointer("words"), cursor: f.integer("cursor"), passed: f.integer("passed")}
	found, wanted, entering, leaving := f.pointer("found"), f.pointer("wanted"), f.pointer("entering"), f.pointer("leaving")
	i, end := f.copyOf(operand.I32(0)), f.local(f.Load(f.Param("found").Len(), f.GP64()))
	in, out, undo, done := element(entering, i, i64), element(leaving, i, i64), f.label("undo"), f.label("done")
	steps := func(findsAbove bool) {
		f.loop(i, end, 1, func() {
			distance := w.distanceTo(element(wanted, i, i64), in, out)
			before, _ := w.toggle(in)
			_, after := w.toggle(out)
			for _, word := range []reg.Register{before, after} {
				f.TESTQ(word, word)
				f.JEQ(undo)
			}
			word := w.around()
			place := w.step(word, distance, undo)
			f.MOVQ(w.cursor, at(found, 0))
			if findsAbove {
				f.MOVQ(w.above(word, place, undo), at(found, i64.size))
			}
			f.ADDQ(operand.U8(2*i64.size), found)
		})
	}
	f.testFlag(f.argument("findsAbove"))
	f.branch("JNE", func() { steps(true) }, func() { steps(false) })
	f.JMP(done)
	f.place(undo)
	w.toggle(in)
	w.toggle(out)
	f.place(done)
	f.Store(i, f.ReturnIndex(0))
	f.leave()
}

// A rankWalk is a window.rankSet's lowest level, with a cursor and the number of members below that.
type rankWalk struct {
	*file
	words, cursor, passed reg.Register
}

// distanceTo returns how many members the wanted one is from the cursor, once a rank has entered and another has left.
func (w rankWalk) distanceTo(wanted, in, out operand.Op) reg.Register {
	distance := w.copyOf(wanted)
	w.SUBQ(w.passed, distance)
	w.MOVQ(wanted, w.passed)
	w.CMPQ(in, w.cursor)
	w.emit("SBBQ", operand.U8(0), distance)
	w.CMPQ(out, w.cursor)
	w.emit("ADCQ", operand.U8(0), distance)
	return distance
}

func (w rankWalk) wordOf(rank reg.Register) operand.Mem {
	i := w.copyOf(rank)
	w.SHRQ(operand.U8(6), i)
	return element(w.words, i, i64)
}

// toggle returns the rank's word as it was and as it is.
func (w rankWalk) toggle(rank operand.Op) (before, after reg.Register) {
	bit := w.copyOf(rank)
	word := w.wordOf(bit)
	before = w.copyOf(word)
	after = w.copyOf(before)
	w.emit("BTCQ", bit, after)
	w.MOVQ(after, word)
	return before, after
}

func (w rankWalk) around() reg.Register {
	first, low := w.GP64(), w.GP64()
	w.LEAQ(at(w.cursor, -rankCentre), first)
	word := w.wordOf(first)
	w.emit("SHRXQ", first, word, low)
	high := w.copyOf(word.Offset(i64.size))
	w.ADDQ(high, high)
	w.NOTQ(first)
	w.emit("SHLXQ", first, high, high)
	w.ORQ(high, low)
	return low
}

// step is window.stepWithin, and moves the cursor. It jumps if the member is not in the word.
func (w rankWalk) step(word, distance reg.Register, far operand.LabelRef) (place reg.Register) {
	upper, later, down := w.copyOf(word), w.GP64(), w.GP64()
	w.SHRQ(operand.U8(rankCentre), upper)
	w.emit("BLSRQ", upper, later)
	w.emit("LZCNTL", word.(reg.GP).As32(), down.As32())
	w.NOTQ(down)
	w.TESTQ(distance, distance)
	w.CMOVQGT(later, upper)
	w.emit("TZCNTQ", upper, upper)
	w.TESTQ(distance, distance)
	w.emit("CMOVQLT", down, upper)
	w.ADDQ(upper, w.cursor)
	w.ADDQ(operand.U8(rankCentre), upper)
	w.CMPQ(upper, operand.U8(64))
	w.emit("JCC", far)
	return upper
}

// above returns the member after the cursor, which has a place in the word. It jumps if that has no more.
func (w rankWalk) above(word, place reg.Register, far operand.LabelRef) reg.Register {
	rest := w.GP64()
	w.emit("SHRXQ", place, word, rest)
	w.ANDQ(operand.I8(-2), rest)
	w.JEQ(far)
	w.emit("TZCNTQ", rest, rest)
	w.ADDQ(w.cursor, rest)
	return rest
}
