package main

import "math"

func logicKernels(f *file) {
	predicate := func(op string, kinds []*kind, inputs, copies int, body func(r run, k *kind) condition) {
		for _, k := range kinds {
			m := row(op, k, inputs, func(r run) { r.outputBits(body(r, k)) })
			m.packs, m.copies = true, copies
			f.mapKernel(m)
		}
	}
	comparison := func(op string, rel relation) {
		predicate(op, natives, 2, 4, func(r run, k *kind) condition {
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
			m := row(name+"Scalar", k, 2, func(r run) {
				r.outputBits(r.compare(r.scalar, mirrored, r.source(k, element(r.inputs[0], r.i, k))))
			})
			m.packs, m.hasScalar = true, true
			f.mapKernel(m)
		}
	}
	predicate("IsNaN", floats, 1, 4, func(r run, k *kind) condition { return r.isNaN(r.input(0, k)) })
	sizeIs := func(rel relation) func(run, *kind) condition {
		return func(r run, k *kind) condition { return r.compare(r.abs(r.input(0, k)), rel, r.number(k, math.Inf(1))) }
	}
	predicate("IsInf", floats, 1, 4, sizeIs(equal))
	predicate("IsFinite", floats, 1, 4, sizeIs(less))
	// Each copy has two conditions, and there are seven mask registers.
	predicate("Outside", ints, 2, 2, func(r run, k *kind) condition {
		i := r.input(0, k)
		return r.either(r.isNegative(i), r.compare(i, greater, r.input(1, k)))
	})

	wordwise := func(name string, inputs int, body func(u unit, a, b value) value) {
		f.mapKernel(row(name, bit, inputs, func(r run) {
			a, b := r.load(i64, r.bitAddress(r.inputs[0])), r.source(i64, r.bitAddress(r.inputs[inputs-1]))
			r.store(body(r.unit, a, b), r.bitAddress(r.dst))
		}))
	}
	wordwise("And", 2, unit.and)
	wordwise("Or", 2, unit.or)
	wordwise("Xor", 2, unit.xor)
	wordwise("AndNot", 2, unit.andNot)
	wordwise("Not", 1, func(u unit, a, _ value) value { return u.not(a) })

	for _, k := range bySize {
		where := row("Where", k, 3, func(r run) { r.output(r.choose(r.inputBits(0, k), r.input(1, k), r.input(2, k))) })
		where.packs = true
		f.mapKernel(where)
	}
	tally := row("Tally", i64, 2, func(r run) { r.output(r.add(r.input(1, i64), r.keep(r.inputBits(0, i64), r.number(i64, 1)))) })
	tally.packs = true
	f.mapKernel(tally)
	if f.isNEON() {
		return // plain Go counts with NEON's instruction, and nothing in NEON compresses
	}
	for _, l := range f.levels {
		countKernel(f, l)
		runningCountKernel(f, l)
		for _, k := range bySize {
			compressKernel(f, l, k)
		}
	}
}
