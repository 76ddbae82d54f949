package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A passRun is the place of a pass in its norm.Tile.
type passRun struct {
	unit
	normPass
	stored, computed *kind
	isAcross         bool
	tile             tile
	row, col         reg.Register
	pointers         map[string]reg.Register
}

// passKernel goes through the rows of a tile. A row's last vector overlaps
// the one before it, and its repeated elements are kept out of the sums.
func passKernel(f *file, l level, p normPass, k *kind, isAcross bool) {
	way := map[bool]string{false: "Along", true: "Across"}[isAcross]
	f.install(table{"vector" + p.name, "vectors"}, f.function(p.name+k.name+way, l, "(t *Tile)"), k.key(), l.key(), "is"+way)
	r := passRun{normPass: p, stored: k, computed: k, isAcross: isAcross, tile: f.tile(nil), pointers: map[string]reg.Register{}}
	if p.wide {
		r.computed = f64
	}
	r.row, r.col = r.tile.lane, f.GP64()
	one, most := f.unitFor(l, r.computed, 1), f.unitFor(l, r.computed, p.copies)
	if isAcross {
		most.copies = min(p.copies, 3) // each has its own parameters
	}
	fields := slices.Concat([]string{"Src", "Dst"}, p.params, p.totals)
	if p.affine {
		fields = append(fields, "Weight", "Bias")
	}
	for _, name := range fields {
		r.pointers[name] = f.copyOf(r.tile.field(name))
	}
	cols := f.copyOf(r.tile.field("Cols"))
	var isNew value
	if len(p.totals) > 0 && !p.isMax {
		isNew = lastLanes(one, r.computed, cols)
	}
	f.loop(r.row, r.tile.field("Rows"), 1, func() {
		r.unit = one
		params, totals := r.open(most)
		f.XORQ(r.col, r.col)
		for _, r.unit = range []unit{most, one} {
			f.loop(r.col, cols, r.width(), func() { r.step(params, totals, value{}) })
		}
		f.CMPQ(r.col, cols)
		f.unless("JEQ", func() {
			f.LEAQ(at(cols, -one.lanes), r.col)
			r.step(params, totals, isNew)
		})
		r.close(totals)
		f.ADDQ(r.tile.field("SrcRow"), r.pointers["Src"])
		f.ADDQ(r.tile.field("DstRow"), r.pointers["Dst"])
	})
	f.leave()
}

// lastLanes returns a vector with ones in as many of its last lanes as n has beyond whole vectors.
func lastLanes(u unit, k *kind, n reg.Register) value {
	steps := make([]byte, 2*u.bytes)
	for i := range u.bytes {
		steps[u.bytes+i] = 0xff
	}
	table, rest := u.GP64(), u.copyOf(n)
	u.LEAQ(u.readOnly(steps), table)
	u.ANDQ(operand.U8(u.lanes-1), rest)
	return u.load(k, element(table, rest, k))
}

// perLane returns the address of the current lane's number in a field.
func (r passRun) perLane(field string) operand.Mem {
	if r.isAcross {
		return element(r.pointers[field], r.col, f64)
	}
	return element(r.pointers[field], r.row, f64)
}

// perStep returns the current step's element of a field.
func (r passRun) perStep(field string) value {
	if r.isAcross {
		return r.broadcast(r.stored, element(r.pointers[field], r.row, r.stored))
	}
	return r.source(r.stored, element(r.pointers[field], r.col, r.stored))
}

// open loads what stays the same along a row that is a lane.
func (r passRun) open(most unit) (params, totals []value) {
	if r.isAcross {
		return nil, nil
	}
	wide := r.unitFor(r.level, f64, 1)
	for _, name := range r.params {
		param := wide.broadcast(f64, r.perLane(name))
		if r.computed != f64 {
			narrow := low128(wide.convert(param, r.computed).part(0))
			param = r.each("VBROADCASTSS", r.computed, value{parts: []operand.Op{narrow}})
		}
		params = append(params, param)
	}
	for range r.totals {
		switch {
		case r.isMax:
			totals = append(totals, most.variable(r.bits(r.computed, largest.weakest(r.computed))))
		case r.computed == f64:
			totals = append(totals, most.variable(r.number(f64, 0)))
		default:
			totals = append(totals, wide.variable(wide.number(f64, 0)))
		}
	}
	return params, totals
}

// step takes the unit's elements. If there is an isNew, only its lanes count toward a sum.
func (r passRun) step(params, totals []value, isNew value) {
	for _, name := range r.params[len(params):] {
		params = append(params, r.loadNarrowed(r.computed, r.perLane(name)))
	}
	here := element(r.pointers["Src"], r.col, r.stored)
	if r.unit.copies > 1 && r.isAcross {
		// The rows of tall lanes are far apart, and each is over before the processor has noticed it.
		next := r.copyOf(r.tile.field("SrcRow"))
		r.ADDQ(r.pointers["Src"], next)
		r.prefetch(r.stored, element(next, r.col, r.stored))
	}
	out, terms := r.body(r, r.loadAs(r.stored, r.computed, here), params)
	if out.parts != nil {
		r.store(out, element(r.pointers["Dst"], r.col, r.stored))
	}
	for i, term := range terms {
		if isNew.parts != nil {
			term = r.and(term, isNew)
		}
		switch squares := r.totals[i] == "Squares"; {
		case r.isAcross:
			wide, term := r.widened(term)
			total := wide.load(f64, r.perLane(r.totals[i]))
			r.addTerm(wide, total, term, squares)
			wide.store(total, r.perLane(r.totals[i]))
		case totals[i].kind == term.kind:
			r.addTerm(r.unit, value{term.kind, totals[i].parts[:len(term.parts)]}, term, squares)
		default:
			wide, term := r.single().widened(r.folded(r.unit, term))
			r.addTerm(wide.single(), totals[i], r.folded(wide, term), squares)
		}
	}
}

func (p normPass) addTerm(u unit, total, term value, squares bool) {
	if squares {
		u.addProduct(total, term, term)
	} else {
		u.assign(total, p.combine(u, total, term))
	}
}

// close adds a row's totals to its lane's.
func (r passRun) close(totals []value) {
	for i, total := range totals {
		own, wide, place := r.unitFor(r.level, total.kind, 1), r.unitFor(r.level, f64, 1), r.perLane(r.totals[i])
		_, total = own.widened(r.folded(own, total))
		combine := func(a, b value) value { return r.combine(wide, a, b) }
		wide.storeFirst(combine(wide.across(r.folded(wide, total), combine), wide.broadcast(f64, place)), place)
	}
}

func (p normPass) combine(u unit, a, b value) value {
	if p.isMax {
		return u.pick(largest, a, b)
	}
	return u.add(a, b)
}

// folded combines the copies of v, in pairs.
func (p normPass) folded(u unit, v value) value {
	if len(v.parts) == 1 {
		return v
	}
	half := len(v.parts) / 2
	return p.combine(u.single(), p.folded(u, value{v.kind, v.parts[:half]}), p.folded(u, value{v.kind, v.parts[half:]}))
}
