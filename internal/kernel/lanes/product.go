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
	PlainAlong: &Plain{elem.Float64: multiplyAlong[float64], elem.Float32: multiplyAlong[float32]},
	Merge:      mergeWatchedProducts, Vet: spoilUnderflows, Ordered: &orderedProd,
}

func multiplyUp[T float64 | float32](t *Tile, from, to, lane, end int) {
	src, stride := elements[T](&t.Src[0])
	products, leasts := Part[float64](t.State, 0), Part[float64](t.State, 1)
	for ; lane < end; lane++ {
		products[lane], leasts[lane] = multiplyLane(products[lane], leasts[lane], src, place(&t.Src[0], from, lane), stride, to-from)
	}
}

// multiplyLane notes only the magnitudes that underflow, since a branch on that is foreseen.
//
//go:noinline
func multiplyLane[T float64 | float32](product, least float64, src []T, i, stride, steps int) (float64, float64) {
	for ; steps > 0; i, steps = i+stride, steps-1 {
		product *= float64(src[i])
		if underflows(product) {
			least = 0
		}
	}
	return product, least
}

// underflows reports whether the exponent of x is 0.
func underflows(x float64) bool { return math.Float64bits(x)<<1>>53 == 0 }

// multiplyAlong is multiplyUp for steps that are neighbours.
func multiplyAlong[T float64 | float32](t *Tile, from, to, lane, end int) {
	products, leasts := Part[float64](t.State, 0), Part[float64](t.State, 1)
	for j := lane; j < end; j++ {
		products[j], leasts[j] = multiplyPairs(products[j], leasts[j], row[T](&t.Src[0], from, j, to-from))
	}
	multiplyUp[T](t, to-(to-from)%2, to, lane, end)
}

// multiplyPairs waits for one multiplication in two. It leaves an odd factor at the end.
//
//go:noinline
func multiplyPairs[T float64 | float32](product, least float64, factors []T) (float64, float64) {
	for i := 1; i < len(factors); i += 2 {
		pair := float64(factors[i-1]) * float64(factors[i])
		product *= pair
		if underflows(pair) || underflows(product) {
			least = 0
		}
	}
	return product, least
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

// multiplyInOrder is orderedProd for steps that are neighbours.
func multiplyInOrder[T float64 | float32](t *Tile, from, to, lane, end int) {
	const between = 32 // factors, from one look at the product to the next
	for products := Part[float64](t.State, 0); lane < end; lane++ {
		product, factors := products[lane], row[T](&t.Src[0], from, lane, to-from)
		for len(factors) > 0 && product != 0 && IsFinite(product) {
			n := min(between, len(factors))
			product, factors = foldLane[multiplying, usual](product, factors, 0, 1, n), factors[n:]
		}
		products[lane] = multiplyPastRange(product, factors)
	}
}

// multiplyPastRange takes a product of 0, ±Inf or NaN. A factor can only change its sign or
// make it NaN, which it does in any order, so the multiplications need not wait for each other.
func multiplyPastRange[T float64 | float32](product float64, factors []T) float64 {
	const chains = 6 // the four of foldStrip take a fifth longer, and more would lack registers
	if len(factors) >= chains {
		i, size := 0, math.Abs(product)
		a, b, c, d, e, f := product, size, size, size, size, size
		for ; i <= len(factors)-chains; i += chains {
			x := (*[chains]T)(factors[i : i+chains])
			a, b, c, d, e, f = a*float64(x[0]), b*float64(x[1]), c*float64(x[2]), d*float64(x[3]), e*float64(x[4]), f*float64(x[5])
		}
		product, factors = a*b*c*d*e*f, factors[i:]
	}
	return foldLane[multiplying, usual](product, factors, 0, 1, len(factors))
}
