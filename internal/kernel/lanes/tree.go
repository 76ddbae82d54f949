package lanes

import "github.com/cumulus/cumulus/internal/elem"

// The order of Reassociate, for floats. The state is the total of the earlier
// chunks and the running value in this one; an output combines the two.
var (
	TreeSum = Family{
		Parts: 2, Empty: [2]Identity{MinusZero, MinusZero}, FloatSplit: AtFixedPlaces,
		Plain: &singleSteps, PlainAlong: &trees, vectors: &vectorTreeSum, Merge: mergeTrees, Finish: finishTrees,
	}
	TreeProd = Family{
		Parts: 2, Empty: [2]Identity{One, One}, FloatSplit: AtFixedPlaces,
		Plain: &singleSteps, PlainAlong: &trees, vectors: &vectorTreeProd, Merge: mergeTrees, Finish: finishTrees,
	}
)

// treeWidth is the number of steps that one Sklansky tree combines.
const treeWidth = 8

var (
	singleSteps = Plain{elem.Float64: stepSingly[float64], elem.Float32: stepSingly[float32]}
	trees       = Plain{elem.Float64: stepByTrees[float64], elem.Float32: stepByTrees[float32]}
)

func stepSingly[T float64 | float32](t *Tile, from, to, lane, end int) {
	climb[T](1, t, from, to, lane, end)
}

func stepByTrees[T float64 | float32](t *Tile, from, to, lane, end int) {
	climb[T](treeWidth, t, from, to, lane, end)
}

func climb[T float64 | float32](width int, t *Tile, from, to, lane, end int) {
	rule, bases, carries := t.Op.arithmetic(), Part[float64](t.State, 0), Part[float64](t.State, 1)
	for ; lane < end; lane++ {
		src, dst, base, carry := cursorOn[T](&t.Src[0], 0, lane), cursorOn[T](&t.Dst, 0, lane), bases[lane], carries[lane]
		for first := from; first < to; first += width {
			var group [treeWidth]float64
			for i := range width {
				group[i] = element(rule, float64(src.get(first+i)))
			}
			for span := 1; span < width; span *= 2 {
				for i := span; i < width; i = (i + 1) | span {
					group[i] = combine(rule, group[i&^(span-1)-1], group[i])
				}
			}
			start := carry
			for i, partial := range group[:width] {
				shown := carry
				carry = combine(rule, start, partial)
				if t.Exclusive == 0 {
					shown = carry
				}
				dst.set(first+i, T(combine(rule, base, shown)))
			}
		}
		carries[lane] = carry
	}
}

func mergeTrees(op *Op, state, next State, lanes int) {
	bases := Part[float64](state, 0)
	for lane, total := range Part[float64](next, 1)[:lanes] {
		bases[lane] = combine(op.arithmetic(), bases[lane], total)
	}
}

func finishTrees(op *Op, state State, lanes int, _ int64) { mergeTrees(op, state, state, lanes) }
