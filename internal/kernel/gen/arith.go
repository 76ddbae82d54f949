package main

func arithKernels(f *file) {
	unary := func(op string, kinds []*kind, body func(u unit, a value) value) {
		for _, k := range kinds {
			f.mapKernel(row(op, k, 1, func(r run) { r.output(body(r.unit, r.input(0, k))) }))
		}
	}
	binaryRow := func(op string, k *kind, body func(u unit, a, b value) value) (m mapping, result func(run) value) {
		result = func(r run) value { return body(r.unit, r.input(0, k), r.input(1, k)) }
		m = row(op, k, 2, func(r run) { r.output(result(r)) })
		m.copies = 2
		return m, result
	}
	binary := func(op string, kinds []*kind, body func(u unit, a, b value) value) {
		for _, k := range kinds {
			m, _ := binaryRow(op, k, body)
			f.mapKernel(m)
		}
	}
	lagged := func(op string, kinds []*kind, body func(u unit, a, b value) value) {
		for _, k := range kinds {
			m, result := binaryRow(op, k, body)
			m.lagged = result
			f.mapKernel(m)
		}
	}

	binary("Add", natives, unit.add)
	lagged("Sub", natives, unit.sub)
	binary("Mul", natives, unit.mul)
	binary("Div", floats, unit.div)
	binary("Maximum", natives, func(u unit, a, b value) value { return u.extreme(largest, a, b) })
	binary("Minimum", natives, func(u unit, a, b value) value { return u.extreme(smallest, a, b) })
	binary("And", ints, unit.and)
	binary("Or", ints, unit.or)
	binary("Xor", ints, unit.xor)
	binary("ShiftLeft", ints, shiftLeftByEach)
	binary("ShiftRight", ints, shiftRightSigned)
	unary("Neg", natives, unit.neg)
	unary("Abs", natives, unit.abs)
	unary("Sqrt", floats, unit.sqrt)
	unary("Recip", floats, func(u unit, a value) value { return u.div(u.number(a.kind, 1), a) })
	unary("Floor", floats, func(u unit, a value) value { return u.round(a, down) })
	unary("Ceil", floats, func(u unit, a value) value { return u.round(a, up) })
	unary("Round", floats, func(u unit, a value) value { return u.round(a, toEven) })
	unary("Trunc", floats, func(u unit, a value) value { return u.round(a, toZero) })
	unary("Sign", floats, func(u unit, a value) value {
		return u.choose(u.compare(u.abs(a), greater, u.number(a.kind, 0)), u.in(a.kind).withSignOf(a, u.number(a.kind, 1)), a)
	})
	unary("Not", ints, unit.not)
	binary("NaNMaximum", floats, func(u unit, a, b value) value { return u.extremeNumber(largest, a, b) })
	binary("NaNMinimum", floats, func(u unit, a, b value) value { return u.extremeNumber(smallest, a, b) })
	binary("FillNaN", floats, unit.fillNaN)

	lagged("RelativeChange", []*kind{f64}, func(u unit, a, b value) value { return u.div(u.sub(a, b), b) })

	for _, k := range natives {
		clamp := row("Clamp", k, 3, func(r run) {
			r.output(r.extreme(smallest, r.extreme(largest, r.input(0, k), r.input(1, k)), r.input(2, k)))
		})
		clamp.copies = 2
		f.mapKernel(clamp)
	}
	for _, k := range ints {
		f.mapKernel(division("FloorDiv", k, func(_ unit, _, _, quotient value) value { return quotient }))
		f.mapKernel(division("Remainder", k, func(u unit, a, b, quotient value) value { return u.sub(a, u.mul(quotient, b)) }))
	}
}

func (u unit) fillNaN(a, b value) value { return u.choose(u.isNaN(a), b, a) }

func shiftLeftByEach(u unit, a, n value) value {
	if u.isNEON() {
		return u.neonShift("ushl", a, n, 1)
	}
	return u.binary(named("SLLV", a.kind), a, n)
}

func shiftRightSigned(u unit, a, n value) value {
	switch {
	case u.isNEON():
		return u.neonShift("sshl", a, n, -1)
	case a.kind == i32:
		return u.binary("VPSRAVD", a, n)
	case u.hasMasks():
		// A processor needs no limit on the count, but the Bochs emulator does.
		return u.binary("VPSRAVQ", a, u.binary("VPMINUQ", n, u.number(i64, 63)))
	}
	sign := u.isNegative(a).value
	return u.xor(u.binary("VPSRLVQ", u.xor(a, sign), n), sign)
}

// division divides in float64. Below 2^51 the rounded quotient cannot cross a
// whole number, so its floor is exact; larger operands go to the plain kernel.
func division(op string, k *kind, result func(u unit, a, b, quotient value) value) mapping {
	m := row(op, k, 2, func(r run) {
		a, b := r.input(0, k), r.input(1, k)
		var quotient value
		if k == i32 {
			// MinInt32 / -1 overflows the conversion, which then gives MinInt32.
			quotient = r.truncate(r.round(r.div(r.convert(a, f64), r.convert(b, f64)), down), i32)
		} else {
			half := r.bits(i64, 1<<50)
			r.giveUp(r.isSet(r.shiftRight(r.or(r.add(a, half), r.add(b, half)), 51)))
			quotient = r.smallToInt(r.round(r.div(r.smallToFloat(a), r.smallToFloat(b)), down))
		}
		r.output(result(r.unit, a, b, quotient))
	})
	m.widest, m.copies = f64, 2
	return m
}
