package testkit

import (
	"math"
	"slices"

	"github.com/cumulus/cumulus/mat"
)

// lengths lie around the widths of vectors, words, strips and tiles.
var lengths = []int{1, 2, 3, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 67, 128, 191, 193, 256, 261, 1023, 1025, 2051, 4100, 17000}

// Shape returns a shape with at least the given rank.
func (c Case) Shape(minRank int) []int {
	if c.OneIn(20) {
		return Tabulate([]int{5 + c.Rand.IntN(4)}, func(int) int { return Pick(c, 2, 2, 2, 3, 5) }).Data
	}
	shape, room := make([]int, max(minRank, Pick(c, 0, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 4))), Pick(c, 300, 5000, 20000)
	for _, axis := range c.Rand.Perm(len(shape)) {
		fit, _ := slices.BinarySearch(lengths, room+1)
		shape[axis] = Pick(c, lengths[:fit]...)
		room /= shape[axis]
		if c.OneIn(60) {
			shape[axis] = 0
		}
	}
	return shape
}

// Shrunk returns a shape that broadcasts to shape: most often shape itself.
func (c Case) Shrunk(shape []int) []int {
	if !c.OneIn(3) {
		return shape
	}
	shrunk := slices.Clone(shape)
	for axis := range shrunk {
		if c.OneIn(2) {
			shrunk[axis] = 1
		}
	}
	// Rank 1 would be refused against a column, and means more to a scan.
	if drop := c.Rand.IntN(len(shape) + 1); drop != len(shape)-1 {
		return shrunk[drop:]
	}
	return shrunk
}

// Axis returns an axis of shape, and a way to name it.
func (c Case) Axis(shape []int) (axis, named int) {
	rank := max(1, len(shape))
	axis = c.Rand.IntN(rank)
	return axis, Pick(c, axis, axis-rank)
}

// IsInt reports whether T is an integer type.
func IsInt[T mat.Element]() bool {
	switch any((*T)(nil)).(type) {
	case *int32, *int64:
		return true
	}
	return false
}

// FromFloat converts v to T.
func FromFloat[T mat.Element](v float64) (x T) {
	switch p := any(&x).(type) {
	case *float64:
		*p = v
	case *float32:
		*p = float32(v)
	case *mat.Float16:
		*p = mat.NewFloat16(v)
	case *mat.BFloat16:
		*p = mat.NewBFloat16(v)
	default:
		return FromInt[T](int64(v))
	}
	return x
}

// FromInt converts v to T, wrapping if it must.
func FromInt[T mat.Element](v int64) (x T) {
	switch p := any(&x).(type) {
	case *int32:
		*p = int32(v)
	case *int64:
		*p = v
	default:
		return FromFloat[T](float64(v))
	}
	return x
}

// Float converts x to float64.
func Float[T mat.Element](x T) float64 {
	switch x := any(x).(type) {
	case float64:
		return x
	case float32:
		return float64(x)
	case mat.Float16:
		return float64(x.Float32())
	case mat.BFloat16:
		return float64(x.Float32())
	}
	return float64(Int(x))
}

// Int returns x if it is an integer, and else 0.
func Int[T mat.Element](x T) int64 {
	switch x := any(x).(type) {
	case int32:
		return int64(x)
	case int64:
		return x
	}
	return 0
}

// IsNaN reports whether x is not a number.
func IsNaN[T mat.Element](x T) bool { return math.IsNaN(Float(x)) }

// Less reports whether a < b.
func Less[T mat.Element](a, b T) bool { return Int(a) < Int(b) || Float(a) < Float(b) }

// Same reports whether a and b have the same bits, or are both NaN.
func Same[T mat.Element](a, b T) bool {
	if zero := *new(T); a == b && a != zero {
		return true // most are, and only a zero has an equal with other bits
	}
	return Int(a) == Int(b) && math.Float64bits(Float(a)) == math.Float64bits(Float(b)) || IsNaN(a) && IsNaN(b)
}

var (
	specialFloats = []float64{math.NaN(), math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 5e-324, 1e-40, 6e-8, 65504, -3e38}
	specialInts   = []int64{0, -1, 1, 31, 32, 63, 64, math.MinInt32, math.MaxInt32, math.MinInt64, math.MaxInt64, 1<<53 + 1, 1 << 50, -1 << 50}
)

// Values returns elements for shape, in one of several moods: ties, zeros of
// both signs, trends, every magnitude, and special values now and then.
func Values[T mat.Element](c Case, shape []int) Plain[T] {
	r, isInt, slope := c.Rand, IsInt[T](), Pick(c, 0.05, -0.05)
	draw := Pick(c,
		func(int) float64 { return float64(r.IntN(5) - 2) },
		func(int) float64 { return math.Copysign(0, r.NormFloat64()) },
		func(int) float64 { return 30 * r.NormFloat64() },
		func(int) float64 { return 1 + r.NormFloat64()/64 },
		func(k int) float64 { return slope*float64(k) + r.NormFloat64() })
	rarity, huge := Pick(c, 1, 4, 50, 3000, math.MaxInt, math.MaxInt), isInt && c.OneIn(3)
	return Tabulate(shape, func(k int) T {
		switch special := rarity < math.MaxInt && c.OneIn(rarity); {
		case special && isInt:
			return FromInt[T](Pick(c, specialInts...))
		case special:
			return FromFloat[T](Pick(c, specialFloats...))
		case huge:
			return FromInt[T](int64(r.Uint64())>>r.IntN(64) | 1)
		}
		return FromFloat[T](draw(k))
	})
}

// Bools returns marks for shape: none, few, half, most or all.
func (c Case) Bools(shape []int) Plain[bool] {
	share := Pick(c, 0, 0.002, 0.05, 0.5, 0.5, 0.998, 1)
	return Tabulate(shape, func(int) bool { return c.Rand.Float64() < share })
}
