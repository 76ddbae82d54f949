package lanes

import (
	"math"

	"github.com/cumulus/cumulus/internal/elem"
)

// Prod multiplies floats in any order. Beside the product it keeps the least
// magnitude of any partial one, since an underflow, unlike an overflow, may
// leave no trace in the result.
var Prod = Family{
	Parts: 2, Empty: [2]Identity{One, One}, Reduces: true, FloatSplit: AtFixedPlaces,
	Plain: &Plain{elem.Float64: multiplyUp[float64], elem.Float32: multiplyUp[float32]}, vectors: &vectorProd,
	Merge: mergeWatchedProducts, Vet: spoilUnderflows, Ordered: &orderedProd,
}

func multiplyUp[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, stride := elements[T](&t.Src[0])
	products, leasts := Part[float64](t.State, 0), Part[float64](t.State, 1)
	for ; lane < end; lane++ {
		product, least := products[lane], leasts[lane]
		for i, left := place(&t.Src[0], from, lane), to-from; left > 0; i, left = i+stride, left-1 {
			product *= float64(src[i])
			// Only an underflow matters, and a branch on that is foreseen.
			if size := math.Abs(product); size < smallestNormal {
				least = min(least, size)
			}
		}
		products[lane], leasts[lane] = product, least
	}
}

func mergeWatchedProducts(_ *Op, state, next State, lanes int) {
	products, leasts, nextLeasts := Part[float64](state, 0), Part[float64](state, 1), Part[float64](next, 1)
	for lane, factor := range Part[float64](next, 0)[:lanes] {
		products[lane] *= factor
		leasts[lane] = min(leasts[lane], nextLeasts[lane], math.Abs(products[lane]))
	}
}

const smallestNormal = 0x1p-1022

// spoilUnderflows makes NaN of the products that may have lost digits, so that they are redone in order.
func spoilUnderflows(state State, lanes int) {
	products := Part[float64](state, 0)
	for lane, least := range Part[float64](state, 1)[:lanes] {
		if least < smallestNormal {
			products[lane] = math.NaN()
		}
	}
}
