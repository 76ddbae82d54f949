package main

func foldOps(k *kind, skipsNaN bool) []*laneOp {
	var ops []*laneOp
	for _, a := range arithmetics {
		if !skipsNaN || a.neutral == 0 {
			ops = append(ops, a.op("", k, skipsNaN))
		}
	}
	for _, o := range orders {
		ops = append(ops, o.overall(k, skipsNaN), o.position(k, skipsNaN))
	}
	if skipsNaN {
		ops = append(ops, sumAndCount())
	} else if !k.float {
		ops = append(ops, anyZero(k))
	}
	for _, op := range ops {
		op.folds = true
		if !op.indexed {
			op.along = foldKernel
		}
	}
	if k.float && !skipsNaN {
		op := logSumExp(false)
		op.family, op.folds = "LogSumExp", true
		ops = append(ops, op)
	}
	return ops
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
		family: "Mean", parts: []*kind{f64, f64},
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
			a, b := s[0], t[0]
			if skipsNaN {
				b = u.choose(u.isNaN(b), a, b)
				a = u.choose(u.isNaN(a), b, a)
			}
			return state{u.extreme(o, a, b)}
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
