package main

func castKernels(f *file) {
	for _, to := range elements {
		for _, from := range elements {
			if from == to {
				continue
			}
			m := pairRow("To", to, from, func(r run) { r.output(r.convert(r.input(0, from), to)) })
			if to.isInt() && !from.isInt() {
				m.table.name = "vectorTruncate"
			}
			if from != i64 && to != i64 && to != bf16 {
				m.copies = 4 // the others need the registers
			}
			f.mapKernel(m)
			m = pairRow("Changes", to, from, func(r run) { r.outputBits(r.changes(r.input(0, from), to)) })
			if !to.includes(from) {
				m.packs = true
				f.mapKernel(m)
			}
		}
		m := pairRow("To", to, bit, func(r run) { r.output(r.keep(r.inputBits(0, to), r.one(to))) })
		m.widest, m.copies, m.packs = to, 4, true
		f.mapKernel(m)
	}
}

func pairRow(op string, to, from *kind, body func(run)) mapping {
	widest := f64
	// An int32 reaches a half through float64.
	if max(to.size, from.size) < 8 && (from != i32 && to != i32 || from == f32 || to == f32) {
		widest = f32
	}
	return mapping{
		name: from.name + op + to.name, table: table{"vector" + op, "[elem.Kinds]kernel.Vectors"}, keys: []string{to.key(), from.key()},
		widest: widest, inputs: 1, copies: 2, body: body,
	}
}

func (u unit) one(k *kind) value {
	switch k {
	case f16:
		return u.bits(k, 0x3c00)
	case bf16:
		return u.bits(k, 0x3f80)
	}
	return u.number(k, 1)
}

// changes tests whether v loses its value as kind to.
func (u unit) changes(v value, to *kind) condition {
	// Everything is compared at the lanes' full size.
	whole, real := i64, f64
	if u.lanes*8 > u.bytes {
		whole, real = i32, f32
	}
	cast := u.convert(v, to)
	switch {
	case v.isInt() && to.isInt():
		return u.compare(u.convert(v, whole), notEqual, u.convert(cast, whole))
	case v.isInt():
		return u.differ(u.convert(cast, real), u.convert(v, whole))
	case to.isInt():
		return u.differ(u.convert(v, real), u.convert(cast, whole))
	}
	v = u.convert(v, real)
	return u.both(u.compare(v, notEqual, u.convert(cast, real)), u.isNumber(v))
}

// differ compares a float and an integer exactly. The conversions alone would
// take 2^63 for MaxInt64.
func (u unit) differ(real, whole value) condition {
	tooLarge := u.compare(real, greaterEqual, u.number(real.kind, float64(whole.signBit())))
	asReal := u.either(tooLarge, u.compare(real, notEqual, u.convert(whole, real.kind)))
	return u.either(asReal, u.compare(whole, notEqual, u.truncate(real, whole.kind)))
}
