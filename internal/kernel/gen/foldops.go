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
		op.folds, op.along = true, foldKernel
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
		// The stretches that foldKernel merges interleave, so positions settle ties.
		merge: func(u unit, s, t state) state {
			earlier := u.both(beats(u, s[0], t[0]).not(), u.compare(t[1], less, s[1]))
			return u.chooseState(u.either(beats(u, t[0], s[0]), earlier), t, s)
		},
	}
}
