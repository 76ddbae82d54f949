package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
)

// The means. NaNMean, which must skip NaN, keeps a count beside the sum.
var (
	Mean = Family{
		Parts: 1, Reduces: true, FloatSplit: AtFixedPlaces,
		Plain: &adders, vectors: &vectorSum, Merge: mergeSums, Finish: divideBySteps, Ordered: &orderedMean,
	}
	NaNMean = Family{
		Parts: 2, Reduces: true, FloatSplit: AtFixedPlaces,
		Plain: &Plain{elem.Float64: sumAndCount[float64], elem.Float32: sumAndCount[float32]}, vectors: &vectorNaNMean,
		Merge: mergeSums, Finish: divideByCounts, Ordered: &orderedMean,
	}
)

func divideBySteps(_ *Op, state State, lanes int, steps int64) {
	sums := Part[float64](state, 0)[:lanes]
	for lane := range sums {
		sums[lane] /= float64(steps)
	}
}

func divideByCounts(_ *Op, state State, lanes int, _ int64) {
	arith.Div.For(elem.Float64).Run(state.Data, state.Data, state.Bytes(1), nil, lanes)
}

func sumAndCount[T float64 | float32](t *Tile, from, to, lane, end int) {
	addUp[T, float64](t, from, to, lane, end)
	counts := Part[float64](t.State, 1)
	for ; lane < end; lane++ {
		src, present := cursorOn[T](&t.Src[0], 0, lane), 0
		for i := from; i < to; i++ {
			if !math.IsNaN(float64(src.get(i))) {
				present++
			}
		}
		counts[lane] += float64(present)
	}
}
