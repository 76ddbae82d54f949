package lanes

import "github.com/cumulus/cumulus/internal/elem"

// The order of Reassociate, for floats. The state is the total of the earlier
// chunks and the running value in this one; an output combines the two.
var (
	TreeSum = Family{
		Parts: 2, Empty: [2]Identity{MinusZero, MinusZero}, FloatSplit: AtFixedPlaces,
		vectors: &vectorTreeSum, Merge: mergeTrees[adding], Finish: finishTrees[adding],
		Plain:      &Plain{elem.Float64: stepSingly[adding, float64], elem.Float32: stepSingly[adding, float32]},
		PlainAlong: &Plain{elem.Float64: stepByTrees[adding, float64], elem.Float32: stepByTrees[adding, float32]},
	}
	TreeProd = Family{
		Parts: 2, Empty: [2]Identity{One, One}, FloatSplit: AtFixedPlaces,
		vectors: &vectorTreeProd, Merge: mergeTrees[multiplying], Finish: finishTrees[multiplying],
		Plain:      &Plain{elem.Float64: stepSingly[multiplying, float64], elem.Float32: stepSingly[multiplying, float32]},
		PlainAlong: &Plain{elem.Float64: stepByTrees[multiplying, float64], elem.Float32: stepByTrees[multiplying, float32]},
	}
)

// treeWidth is the number of steps that one Sklansky tree combines.
const treeWidth = 8

// combine is the sum or the product.
func combine[R rule](a, b float64) float64 {
	var r R
	if len(r) == adds {
		return a + b
	}
	return a * b
}

// present returns x, or what changes nothing if x is a NaN to skip.
func present[R rule, T float64 | float32](x T, skipsNaN bool) float64 {
	var r R
	switch {
	case !skipsNaN || x == x: // x is not NaN
		return float64(x)
	case len(r) == adds:
		return 0
	}
	return 1
}

func stepSingly[R rule, T float64 | float32](t *Tile, from, to, lane, end int) {
	src, _ := elements[T](&t.Src[0])
	dst, _ := elements[T](&t.Dst)
	bases, carries := Part[float64](t.State, 0), Part[float64](t.State, 1)
	for ; lane < end; lane++ {
		for step := from; step < to; step++ {
			shown := carries[lane]
			carries[lane] = combine[R](shown, present[R](src[place(&t.Src[0], step, lane)], t.Op.SkipNaN))
			if t.Exclusive == 0 {
				shown = carries[lane]
			}
			dst[place(&t.Dst, step, lane)] = T(combine[R](bases[lane], shown))
		}
	}
}

// stepByTrees takes whole trees, and then the steps that are left singly.
func stepByTrees[R rule, T float64 | float32](t *Tile, from, to, lane, end int) {
	whole := to - (to-from)%treeWidth
	if formOf(t) == len(usual{}) {
		climbTrees[R, usual, T](t, from, whole, lane, end)
	} else {
		climbTrees[R, general, T](t, from, whole, lane, end)
	}
	stepSingly[R, T](t, whole, to, lane, end)
}

// climbTrees takes a whole number of trees.
//
//	a b c d e f g h   each level combines the last of a span
//	└─┤ └─┤ └─┤ └─┤   with every step of the next
//	  └─┬─┤   └─┬─┤
//	      └─┬─┬─┬─┤
func climbTrees[R rule, F form, T float64 | float32](t *Tile, from, to, lane, end int) {
	src, p := elements[T](&t.Src[0])
	dst, q := elements[T](&t.Dst)
	bases, carries := Part[float64](t.State, 0), Part[float64](t.State, 1)
	for ; lane < end; lane++ {
		i, j, base, carry := place(&t.Src[0], from, lane), place(&t.Dst, from, lane), bases[lane], carries[lane]
		next := func() float64 { i += p; return present[R](src[i-p], skipsNaN[F](t)) }
		put := func(s float64) { dst[j], j = T(combine[R](base, s)), j+q }
		for range (to - from) / treeWidth {
			a, b, c, d, e, f, g, h := next(), next(), next(), next(), next(), next(), next(), next()
			b, d, f, h = combine[R](a, b), combine[R](c, d), combine[R](e, f), combine[R](g, h)
			c, d, g, h = combine[R](b, c), combine[R](b, d), combine[R](f, g), combine[R](f, h)
			e, f, g, h = combine[R](d, e), combine[R](d, f), combine[R](d, g), combine[R](d, h)
			if isExclusive[F](t) {
				put(carry)
			}
			put(combine[R](carry, a))
			put(combine[R](carry, b))
			put(combine[R](carry, c))
			put(combine[R](carry, d))
			put(combine[R](carry, e))
			put(combine[R](carry, f))
			put(combine[R](carry, g))
			carry = combine[R](carry, h)
			if !isExclusive[F](t) {
				put(carry)
			}
		}
		carries[lane] = carry
	}
}

func mergeTrees[R rule](_ *Op, state, next State, lanes int) {
	bases := Part[float64](state, 0)
	for lane, total := range Part[float64](next, 1)[:lanes] {
		bases[lane] = combine[R](bases[lane], total)
	}
}

func finishTrees[R rule](op *Op, state State, lanes int, _ int64) {
	mergeTrees[R](op, state, state, lanes)
}
