package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// A state is the running value of each lane, in one or more parts.
type state []value

// A merger joins the states of two runs of steps, the earlier first.
type merger func(u unit, a, b state) state

// A runScan moves carry past the unit's elements. It returns the state
// after each and, on demand, before.
type runScan func(p prefixer, carry state, x, position value) (before func() state, after state)

// A laneOp describes a scan or a reduction; see lanes.Family.
type laneOp struct {
	family     string
	skipsNaN   bool
	stored     *kind
	parts      []*kind // of the state
	indexed    bool    // the second part is a position
	folds      bool    // writes nothing but its state
	subtotals  bool    // adds a few steps up on their own before the first part takes them, which loses fewer digits
	keepsOrder bool    // runs along lanes by interleaving them
	isTree     bool    // is a fixed tree, which takes no marks
	selects    bool    // merges by choosing a side, so that a repeated step makes no difference
	isLong     bool    // its step is a long chain, which wants more copies beside it

	// copies, if not 0, is the number of vectors in a strip of lanes.
	copies int

	isPaired bool // has a second input, which step takes in the place of a position
	// isShared says that the second input is some float64s for each step, which serve every lane.
	// Step takes the first, and shared is where that is.
	isShared bool
	shared   operand.Mem
	gathers  bool // has a form for lanes that are apart
	isBare   bool // takes no option; see lanes.Family.Shortcut

	// idle, if set, is the step of an absent element, and the kernels then read Skip.
	idle func(u unit, s state) state
	// tile is that of the kernel being written, for the parameters.
	tile tile

	// step takes one element in. The default merges lift's result.
	step func(u unit, s state, x, position value) state
	// lift is the state of one element. The default is the element and its position.
	lift  func(u unit, x, position value) state
	merge merger
	// total, if set, moves carry past the elements sooner than prefix does.
	total func(u unit, carry state, x value)
	// emit gives the outputs. The default is the state.
	emit func(u unit, s state) state
	// disturbs, if set, holds where x may change the state's first part.
	disturbs func(u unit, s state, x value) condition
	// threshold, if set, is what disturbs sees in place of that part.
	threshold func(u unit, first value) value
	// prefix scans the unit's elements as consecutive steps of one lane. Settled does
	// where none of them disturbs; without it, the state then stays as it is.
	prefix, settled runScan
	along           alongKernel // may be nil
}

func laneKernels(f *file) {
	var ops []*laneOp
	for _, k := range natives {
		for _, skipsNaN := range []bool{false, true} {
			if skipsNaN && !k.float {
				continue
			}
			for _, op := range slices.Concat(scanOps(k, skipsNaN), foldOps(k, skipsNaN), seriesOps(k, skipsNaN)) {
				op.stored, op.skipsNaN = k, skipsNaN
				ops = append(ops, op.withDefaults())
			}
		}
	}
	for _, op := range ops {
		along, group, skipping := "nil", 0, map[bool]string{false: "keepingNaN", true: "skippingNaN"}[op.skipsNaN]
		for _, l := range f.levelsOf(op.family + op.stored.name) {
			across, marked := acrossKernel(f, l, op, false), "nil"
			if !op.folds && !op.isTree && !op.isBare {
				marked = acrossKernel(f, l, op, true)
			}
			short := "nil"
			if !op.folds && len(op.parts) == 1 && op.merge != nil && l != neon {
				short = shortKernel(f, l, op)
			}
			if op.hasAlongOn(l) {
				along = f.function(op.name("Along"), l, "(t *Tile, from, to int)")
				group = op.along(f, l, op)
			}
			f.install(table{"vector" + op.family, "vectors"}, fmt.Sprintf("{%s, %s, %s, %d, %s}", across, marked, along, group, short),
				op.stored.key(), skipping, l.key())
		}
	}
}

// hasAlongOn reports whether a level has its own kernel along a lane. AVX-512 shares
// AVX2's interleaving, and two or four lanes do not repay a prefix or a search.
func (op *laneOp) hasAlongOn(l level) bool {
	if l == neon {
		return op.along != nil && op.folds && !op.indexed && !op.isLong
	}
	return op.along != nil && (l == avx2 || !op.keepsOrder)
}

func (op *laneOp) readsSkip() bool { return op.indexed || op.idle != nil }

// param returns one of the Op's parameters in every lane.
func (op *laneOp) param(u unit, i int) value {
	return u.single().broadcast(op.parts[0], op.tile.field("Params").Offset(8*i))
}

func (op *laneOp) name(form string) string {
	if op.skipsNaN {
		form = "SkipNaN" + form
	}
	return fmt.Sprint(op.family, op.stored.name, form)
}

func (op *laneOp) withDefaults() *laneOp {
	if op.lift == nil {
		op.lift = func(_ unit, x, position value) state { return state{x, position}[:len(op.parts)] }
	}
	if op.step == nil {
		op.step = func(u unit, s state, x, position value) state { return op.merge(u, s, op.lift(u, x, position)) }
	}
	if op.emit == nil {
		op.emit = func(_ unit, s state) state { return s }
	}
	if op.prefix == nil {
		op.prefix = func(p prefixer, carry state, x, position value) (func() state, state) {
			if op.selects {
				return p.scanWith(prefixer.withinOverlapping, carry, op.lift(p.unit, x, position), op.merge)
			}
			return p.scan(carry, op.lift(p.unit, x, position), op.merge)
		}
	}
	return op
}

// each applies change to every part of s.
func (s state) each(change func(part int, v value) value) state {
	changed := make(state, len(s))
	for part, v := range s {
		changed[part] = change(part, v)
	}
	return changed
}

func (s state) copy(i int) state {
	return s.each(func(_ int, v value) value { return v.copy(i) })
}

func (u unit) chooseState(c condition, yes, no state) state {
	return yes.each(func(part int, v value) value {
		if &v.parts[0] == &no[part].parts[0] {
			return v
		}
		return u.choose(c, v, no[part])
	})
}

func (u unit) assignState(variables, s state) {
	for part, v := range s {
		u.assign(variables[part], v)
	}
}
