package lanes

import (
	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/kernel/arith"
)

// Sums and products. Floats run in float64.
var (
	CumSum = Family{
		Parts: 1, Empty: [2]Identity{MinusZero}, FloatSplit: Nowhere, vectors: &vectorCumSum, Merge: mergeSums, IntTotal: &IntSum,
		Plain: &Plain{
			elem.Float64: scan[adding, float64, float64], elem.Float32: scan[adding, float32, float64],
			elem.Int32: scan[adding, int32, int32], elem.Int64: scan[adding, int64, int64],
		},
	}
	CumProd = Family{
		Parts: 1, Empty: [2]Identity{One}, FloatSplit: Nowhere, vectors: &vectorCumProd, Merge: mergeProducts, IntTotal: &IntProd,
		Plain: &Plain{
			elem.Float64: scan[multiplying, float64, float64], elem.Float32: scan[multiplying, float32, float64],
			elem.Int32: scan[multiplying, int32, int32], elem.Int64: scan[multiplying, int64, int64],
		},
	}
	Sum = Family{
		Parts: 1, Reduces: true, FloatSplit: AtFixedPlaces, vectors: &vectorSum, Merge: mergeSums, Ordered: &orderedSum,
		Plain: &adders, PlainAlong: &addersAlong,
	}
	IntSum = Family{
		Parts: 1, Reduces: true, vectors: &vectorIntSum, Merge: mergeSums,
		Plain:      &Plain{elem.Int32: fold[adding, int32, int32], elem.Int64: fold[adding, int64, int64]},
		PlainAlong: &Plain{elem.Int32: foldAlong[adding, int32, int32], elem.Int64: foldAlong[adding, int64, int64]},
	}
	IntProd = Family{
		Parts: 1, Empty: [2]Identity{One}, Reduces: true, vectors: &vectorIntProd, Merge: mergeProducts,
		Plain:      &Plain{elem.Int32: fold[multiplying, int32, int32], elem.Int64: fold[multiplying, int64, int64]},
		PlainAlong: &Plain{elem.Int32: foldAlong[multiplying, int32, int32], elem.Int64: foldAlong[multiplying, int64, int64]},
	}
)

var (
	adders      = Plain{elem.Float64: fold[adding, float64, float64], elem.Float32: fold[adding, float32, float64]}
	addersAlong = Plain{elem.Float64: foldAlong[adding, float64, float64], elem.Float32: foldAlong[adding, float32, float64]}
)

// mergeSums adds each part to its like.
func mergeSums(op *Op, state, next State, lanes int) {
	for part := range op.Parts {
		if lanes == 1 && op.Running == elem.Float64 { // a kernel takes longer to start
			Part[float64](state, part)[0] += Part[float64](next, part)[0]
			continue
		}
		arith.Add.For(op.Running).Run(state.Bytes(part), state.Bytes(part), next.Bytes(part), nil, lanes)
	}
}

func mergeProducts(op *Op, state, next State, lanes int) {
	arith.Mul.For(op.Running).Run(state.Data, state.Data, next.Data, nil, lanes)
}
