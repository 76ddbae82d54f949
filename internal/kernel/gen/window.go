package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// A windowOp is a statistic of package window, whose plain forms give the formulas.
type windowOp struct {
	name   string
	kind   *kind
	inputs int
	empty  []uint64 // the bits of each part of a summary of nothing
	// with adds an element, after the others or before.
	with func(w windowUnit, s state, x []value, before bool) state
	// join gives the statistic of two summaries, or what the first of the stages takes.
	join   func(w windowUnit, s, later state) state
	stages []stage
	// isDense says that one NaN spoils a window, so that nothing need be counted.
	isDense bool
	origins []int // the parts that are then an element of each input; see windowanchor.go
	// mendsEquals says that join may be wrong for equal elements; see windowmean.go. It then has no stages.
	mendsEquals bool
}

// statistic is join and then every stage.
func (op windowOp) statistic(w windowUnit, s, later state) value {
	result := op.join(w, s, later)
	for _, next := range op.stages {
		result = next.apply(w, result)
	}
	return result[0]
}

// A stage is a quotient or a root, on the way to a statistic. It comes a step later than the one
// before, since the processor cannot look far enough ahead to overlap such long chains.
type stage struct {
	parts         int // that it takes
	apply         func(w windowUnit, s state) state
	isAfterBlanks bool // and so needs no count
}

// A windowUnit is a unit with a way to its window.Tile.
type windowUnit struct {
	unit
	settings
	tile    tile
	isDense bool
	count   value // of a window's present elements
}

// The fields of a window.Params.
const (
	windowMinCount = iota
	windowLost
	windowScale
	_
	windowNothing
	windowLength
	windowPerDegree
	_
	windowPerCount
	_
	windowPerScale
)

func (w windowUnit) param(i int) value {
	return w.single().broadcast(f64, w.tile.field("Params").Offset(8*i))
}

// settings are what the steps need of a window.Params. What is unused takes no register.
type settings struct{ minCount, scale value }

func (w windowUnit) loadSettings() settings {
	return settings{w.param(windowMinCount), w.param(windowScale)}
}

// times multiplies x by the window.reciprocal that starts at a field.
func (w windowUnit) times(x value, high int) value {
	return w.plusProduct(w.mul(x, w.param(high+1)), x, w.param(high))
}

func windowKernels(f *file) {
	replaceKernel(f)
	spansKernel(f)
	followKernel(f)
	for _, op := range windowOps() {
		op.kernels(f, op.strip, true)
	}
	for _, op := range spanOps() {
		op.kernels(f, op.slide, false)
	}
	for _, op := range rowOps() {
		for _, l := range f.levels {
			op.kernel(f, l)
		}
	}
}

// kernels writes, for each level, the function that gives a tile's lanes to strip.
func (op windowOp) kernels(f *file, strip func(windowUnit), gathers bool) {
	for _, l := range f.levelsOf("Window" + op.name) {
		name := f.function("Window"+op.name, l, "(t *Tile, from, to, lane, end int)")
		f.install(table{"vector" + op.name, "vectors"}, name, l.key())
		t := tile{file: f, base: f.integer("t"), lane: f.integer("lane")}
		take := func(u unit) { strip(windowUnit{unit: u, tile: t, isDense: op.isDense}) }
		strips := func(u unit) { f.loop(t.lane, f.argument("end"), u.width(), func() { take(u) }) }
		isLight := len(op.empty) <= 2
		if gathers && l != neon {
			f.CMPB(t.field("IsApart"), operand.U8(0))
			f.unless("JEQ", func() { strips(f.unitFor(l, op.kind, 1).apart(t.field("Src"))) })
		}
		if isLight || len(op.empty) <= l.registers/8 {
			strips(f.unitFor(l, op.kind, 2))
		}
		strips(f.unitFor(l, op.kind, 1))
		if l == avx2 && (!gathers || isLight) { // for the others, chunks of so few lanes are quicker
			t.lastTwoOrThree(f.unitFor(l, op.kind, 1), take)
		}
		if l != avx512 { // which leaves the last lanes to AVX2
			strips(f.scalar())
		}
		f.leave()
	}
}

// lastTwoOrThree gives take the lanes that are left, if they are that many and neighbours, in the halves of one of u's vectors.
func (t tile) lastTwoOrThree(u unit, take func(unit)) {
	u.upperHalf = t.integer("end")
	t.SUBQ(t.lane, u.upperHalf)
	t.SUBQ(operand.U8(2), u.upperHalf)
	t.unless("JLT", func() {
		t.CMPB(t.field("IsApart"), operand.U8(0))
		t.unless("JNE", func() {
			t.SHLQ(operand.U8(3), u.upperHalf)
			take(u)
			t.Load(t.Param("end"), t.lane)
		})
	})
}

// replaceKernel is window.replace.
func replaceKernel(f *file) {
	const groupLanes = 8
	for _, l := range f.levels {
		f.install(table{"vectorReplace", "[isa.Levels]replaceKernel"}, f.function("replace", l, "(sorted, history, entering []float64, numbers []int64, length int) int"), l.key())
		u := f.unitFor(l, f64, groupLanes*f64.size/l.bytes)
		row, lane, rowBytes := f.pointer("sorted"), f.copyOf(operand.U32(0)), groupLanes*f64.size
		changes := f.copyOf(operand.U32(0))
		f.loop(lane, f.Load(f.Param("entering").Len(), f.GP64()), groupLanes, func() {
			held, given := element(f.pointer("history"), lane, f64), element(f.pointer("entering"), lane, f64)
			leaving, entering := u.variable(u.load(f64, held)), u.add(u.load(f64, given), u.number(f64, 0))
			u.store(entering, held)
			counted := func(x value) value { return u.keep(u.isNumber(x), u.number(i64, 1)) }
			gain, numbers := u.sub(counted(entering), counted(leaving)), element(f.pointer("numbers"), lane, i64)
			u.store(u.add(gain, u.load(i64, numbers)), numbers)
			u.testAny(u.isSet(gain))
			f.unless("JEQ", func() { f.ADDQ(operand.I32(1), changes) })
			// For a NaN, pick gives its second operand.
			leaving, entering = u.pick(smallest, leaving, u.number(f64, math.Inf(1))), u.pick(smallest, entering, u.number(f64, math.Inf(1)))
			floor := u.variable(entering)
			f.repeat(f.integer("length"), 1, func() {
				own := u.load(f64, at(row, 0))
				kept := u.choose(u.compare(own, less, leaving), own, u.load(f64, at(row, rowBytes)))
				u.store(u.pick(smallest, floor, kept), at(row, 0))
				u.assign(floor, u.pick(largest, kept, entering))
				f.ADDQ(operand.I32(rowBytes), row)
			})
			f.ADDQ(operand.I32(2*rowBytes), row) // past those of +Inf and of zeros
		})
		f.Store(changes, f.ReturnIndex(0))
		f.leave()
	}
}
