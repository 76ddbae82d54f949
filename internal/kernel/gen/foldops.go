package main

func foldOps(k *kind, skipsNaN bool) []*laneOp {
	var ops []*laneOp
	for _, a := range arithmetics {
		if !k.float {
			ops = append(ops, a.op("", k, skipsNaN))
		}
	}
	for _, o := range orders {
		if ops = append(ops, o.position(k, skipsNaN)); !skipsNaN {
			ops = append(ops, o.overall(k))
		}
	}
	for _, op := range ops {
		if op.folds = true; !op.indexed {
			op.along = foldKernel
		}
	}
	return ops
}

func (o order) overall(k *kind) *laneOp {
	return &laneOp{
		family: o.name, parts: []*kind{k},
		merge: func(u unit, s, t state) state { return state{u.extreme(o, s[0], t[0])} },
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
