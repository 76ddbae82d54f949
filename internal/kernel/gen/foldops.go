package main

func foldOps(k *kind, skipsNaN bool) []*laneOp {
	sum := addition.op("Int", k, skipsNaN)
	if k.float {
		sum.family, sum.subtotals = "Sum", true
	}
	ops := []*laneOp{sum}
	for _, o := range orders {
		ops = append(ops, o.overall(k, skipsNaN), o.position(k, skipsNaN))
	}
	switch {
	case skipsNaN:
		ops = append(ops, sumAndCount())
	case k.float:
		ops = append(ops, watchedProduct())
	default:
		ops = append(ops, multiplication.op("Int", k, false), anyZero(k))
	}
	for _, op := range ops {
		if !op.indexed {
			op.along = foldKernel
		}
	}
	if k.float && !skipsNaN {
		op := logSumExp(false)
		op.family = "LogSumExp"
		ops = append(ops, op)
	}
	if k.float {
		ops = append(ops, deviations(skipsNaN))
	}
	ops = append(ops, orderedOps(k, skipsNaN)...)
	for _, op := range ops {
		op.folds = true
	}
	return ops
}

// orderedOps keep the order of the steps, and so have no kernel along a lane.
func orderedOps(k *kind, skipsNaN bool) (ops []*laneOp) {
	if k == f64 {
		ops = append(ops, addition.op("Ordered", k, skipsNaN), orderedMean(skipsNaN))
	}
	if k.float && !skipsNaN {
		ops = append(ops, multiplication.op("Ordered", k, false))
	}
	for _, op := range ops {
		op.along = nil
	}
	return ops
}

// watchedProduct keeps the least magnitude of any partial product beside the product.
func watchedProduct() *laneOp {
	times := func(u unit, s state, x value) state {
		product := u.mul(s[0], x)
		return state{product, u.pick(smallest, u.abs(product), s[1])}
	}
	return &laneOp{
		family: "Prod", parts: []*kind{f64, f64},
		step:  func(u unit, s state, x, _ value) state { return times(u, s, x) },
		merge: func(u unit, s, t state) state { return times(u, state{s[0], u.pick(smallest, s[1], t[1])}, t[0]) },
	}
}

// orderedMean keeps a sum of scaled elements, what its roundings lost, the plain sum and the count.
func orderedMean(skipsNaN bool) *laneOp {
	return &laneOp{
		family: "OrderedMean", parts: []*kind{f64, f64, f64, f64},
		step: func(u unit, s state, x, _ value) state {
			one := u.number(f64, 1)
			if skipsNaN {
				one = u.keep(u.isNumber(x), one)
			}
			x = u.present(x, skipsNaN, 0)
			scaled := u.mul(x, u.number(f64, 0x1p-64))
			sum := u.add(s[0], scaled)
			taken := u.sub(sum, s[0])
			lost := u.add(u.sub(s[0], u.sub(sum, taken)), u.sub(scaled, taken))
			return state{sum, u.add(s[1], lost), u.add(s[2], x), u.add(s[3], one)}
		},
	}
}

func anyZero(k *kind) *laneOp {
	return &laneOp{
		family: "AnyZero", parts: []*kind{k},
		lift:  func(u unit, x, _ value) state { return state{u.keep(u.isSet(x).not(), u.number(k, -1))} },
		merge: func(u unit, s, t state) state { return state{u.or(s[0], t[0])} },
	}
}

func sumAndCount() *laneOp {
	return &laneOp{
		family: "NaNMean", parts: []*kind{f64, f64}, subtotals: true,
		lift: func(u unit, x, _ value) state {
			present := u.isNumber(x)
			return state{u.keep(present, x), u.keep(present, u.number(f64, 1))}
		},
		merge: func(u unit, s, t state) state { return state{u.add(s[0], t[0]), u.add(s[1], t[1])} },
	}
}

func (o order) overall(k *kind, skipsNaN bool) *laneOp {
	return &laneOp{
		family: o.name, parts: []*kind{k},
		merge: func(u unit, s, t state) state {
			if skipsNaN {
				return state{u.extremeNumber(o, s[0], t[0])}
			}
			return state{u.extreme(o, s[0], t[0])}
		},
	}
}

// position finds the first extreme. NaN beats any number or, when skipped, loses to any.
func (o order) position(k *kind, skipsNaN bool) *laneOp {
	beats := func(u unit, x, best value) condition {
		further := o.compare(u, x, notLessEqual, best)
		switch {
		case skipsNaN:
			return u.both(further, u.isNumber(x))
		case k.float:
			return u.both(further, u.isNumber(best))
		}
		return further
	}
	return &laneOp{
		family: "Arg" + o.name, parts: []*kind{k.wide(), i64}, indexed: true,
		step: func(u unit, s state, x, position value) state {
			return u.chooseState(beats(u, x, s[0]), state{x, position}, s)
		},
		along: o.seekKernel(beats),
	}
}
