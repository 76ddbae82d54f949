package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
)

// Sums and products. Floats run in float64.
var (
	CumSum = Family{
		Parts: 1, Empty: [2]Identity{MinusZero}, FloatSplit: Nowhere,
		Plain: &accumulators, vectors: &vectorCumSum, Merge: mergeSums, IntTotal: &IntSum,
	}
	CumProd = Family{
		Parts: 1, Empty: [2]Identity{One}, FloatSplit: Nowhere,
		Plain: &accumulators, vectors: &vectorCumProd, Merge: mergeProducts, IntTotal: &IntProd,
	}
	Sum = Family{
		Parts: 1, Reduces: true, FloatSplit: AtFixedPlaces,
		Plain: &adders, vectors: &vectorSum, Merge: mergeSums, Ordered: &orderedSum,
	}
	IntSum = Family{
		Parts: 1, Reduces: true,
		Plain: &Plain{elem.Int32: addUp[int32, int32], elem.Int64: addUp[int64, int64]}, vectors: &vectorIntSum, Merge: mergeSums,
	}
	IntProd = Family{
		Parts: 1, Empty: [2]Identity{One}, Reduces: true,
		Plain: &accumulators, vectors: &vectorIntProd, Merge: mergeProducts,
	}
)

var (
	accumulators = Plain{
		elem.Float64: accumulate[float64, float64], elem.Float32: accumulate[float32, float64],
		elem.Int32: accumulate[int32, int32], elem.Int64: accumulate[int64, int64],
	}
	adders = Plain{elem.Float64: addUp[float64, float64], elem.Float32: addUp[float32, float64]}
)

// An arithmetic is what the plain kernels need to know of a sum or a product.
type arithmetic struct{ multiplies, skipNaN bool }

func (op *Op) arithmetic() arithmetic { return arithmetic{op.Empty[0] == One, op.SkipNaN} }

func combine[A elem.Native](rule arithmetic, a, b A) A {
	if rule.multiplies {
		return a * b
	}
	return a + b
}

// element returns x, or what changes nothing if x is a NaN to skip.
func element[A elem.Native](rule arithmetic, x A) A {
	switch {
	case !rule.skipNaN || !isNaN(x):
		return x
	case rule.multiplies:
		return 1
	}
	return 0
}

func accumulate[T, A elem.Native](t *Tile, from, to, lane, end int) {
	rule, reduces, states := t.Op.arithmetic(), t.Op.Reduces, Part[A](t.State, 0)
	for ; lane < end; lane++ {
		src, dst, s := cursorOn[T](&t.Src[0], 0, lane), cursorOn[T](&t.Dst, 0, lane), states[lane]
		for i := from; i < to; i++ {
			if t.Marked && marks[A](&t.Restart, i, lane) {
				s = empty[A](t, 0)
			}
			before := s
			s = combine(rule, s, element(rule, A(src.get(i))))
			switch {
			case reduces:
			case t.Exclusive != 0:
				dst.set(i, T(before))
			default:
				dst.set(i, T(s))
			}
		}
		states[lane] = s
	}
}

// subtotalSteps are added up on their own before a total takes them, which loses fewer digits.
const subtotalSteps = 128

func addUp[T, A elem.Native](t *Tile, from, to, lane, end int) {
	rule, totals := arithmetic{skipNaN: t.Op.SkipNaN}, Part[A](t.State, 0)
	for ; lane < end; lane++ {
		src := cursorOn[T](&t.Src[0], 0, lane)
		for first := from; first < to; first += subtotalSteps {
			var subtotal A
			for i := first; i < min(to, first+subtotalSteps); i++ {
				subtotal += element(rule, A(src.get(i)))
			}
			totals[lane] += subtotal
		}
	}
}

// mergeSums adds each part to its like.
func mergeSums(op *Op, state, next State, lanes int) {
	for part := range op.Parts {
		arith.Add.For(op.Running).Run(state.Bytes(part), state.Bytes(part), next.Bytes(part), nil, lanes)
	}
}

func mergeProducts(op *Op, state, next State, lanes int) {
	arith.Mul.For(op.Running).Run(state.Data, state.Data, next.Data, nil, lanes)
}
