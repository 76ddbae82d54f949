package elem

import (
	"math"
	"reflect"
	"strconv"

	"github.com/cumulus/cumulus/internal/mem"
)

// A Number holds one value of any numeric type, exactly.
type Number struct {
	isInt bool
	i     int64
	f     float64
}

// Int returns v as a Number.
func Int(v int64) Number { return Number{isInt: true, i: v} }

// Float returns v as a Number.
func Float(v float64) Number { return Number{f: v} }

// NumberOf reads a signed integer, a float or a half.
func NumberOf[S any](s S) Number {
	switch v := reflect.ValueOf(s); {
	case v.CanInt():
		return Int(v.Int())
	case v.CanFloat():
		return Float(v.Float())
	}
	return Float(float64(any(s).(interface{ Float32() float32 }).Float32()))
}

// Load returns element i of data, which holds elements of kind k.
func Load(k Kind, data []byte, i int) Number {
	switch k {
	case Float64:
		return Float(mem.Cast[float64](data)[i])
	case Float32:
		return Float(float64(mem.Cast[float32](data)[i]))
	case Float16:
		return Float(float64(mem.Cast[Half](data)[i].Float32()))
	case BFloat16:
		return Float(float64(mem.Cast[BFloat](data)[i].Float32()))
	case Int32:
		return Int(int64(mem.Cast[int32](data)[i]))
	}
	return Int(mem.Cast[int64](data)[i])
}

// Store writes n, rounded once, as the first element of data. For an integer
// kind n must Fit.
func (n Number) Store(k Kind, data []byte) {
	whole, wide := int64(n.f), n.f
	if n.isInt {
		whole, wide = n.i, Widen(n.i)
	}
	switch k {
	case Float64:
		mem.Cast[float64](data)[0] = n.Float64()
	case Float32:
		mem.Cast[float32](data)[0] = float32(wide)
	case Float16:
		mem.Cast[Half](data)[0] = NewHalf(wide)
	case BFloat16:
		mem.Cast[BFloat](data)[0] = NewBFloat(wide)
	case Int32:
		mem.Cast[int32](data)[0] = int32(whole)
	default:
		mem.Cast[int64](data)[0] = whole
	}
}

// Float64 returns the nearest float64.
func (n Number) Float64() float64 {
	if n.isInt {
		return float64(n.i)
	}
	return n.f
}

// Int64 returns a Number that Int made.
func (n Number) Int64() int64 { return n.i }

// IsNaN reports whether n is not a number.
func (n Number) IsNaN() bool { return math.IsNaN(n.f) }

// Less reports whether n < m. Both come from the same type.
func (n Number) Less(m Number) bool { return n.i < m.i || n.f < m.f }

// Same reports whether n and m are exactly equal, or both NaN.
func (n Number) Same(m Number) bool {
	switch {
	case n.isInt == m.isInt:
		return n == m || n.IsNaN() && m.IsNaN()
	case n.isInt:
		return m.Same(n)
	}
	return n.Fits(Int64) && int64(n.f) == m.i
}

// Fits reports whether n may stand for an element of kind k: floats take any
// number, integers the whole numbers in their range.
func (n Number) Fits(k Kind) bool {
	return !k.IsInt() || n.side(k) == 0 && n.f == math.Trunc(n.f)
}

// IsBelow reports whether n is less than every value of kind k.
func (n Number) IsBelow(k Kind) bool { return k.IsInt() && n.side(k) < 0 }

// IsAbove reports whether n is greater than every value of kind k.
func (n Number) IsAbove(k Kind) bool {
	_, highest := Limits(k)
	return k.IsInt() && (n.side(k) > 0 || n.f > highest.Float64())
}

// side returns -1 or 1 if the floor of n is below or above the range of the
// integer kind k, and otherwise 0.
func (n Number) side(k Kind) int {
	lowest, highest := Limits(k)
	switch {
	case n.i < lowest.i || n.f < float64(lowest.i):
		return -1
	case n.i > highest.i || n.f >= -float64(lowest.i):
		return 1
	}
	return 0
}

// Limits returns the least and greatest values of kind k.
func Limits(k Kind) (lowest, highest Number) {
	switch k {
	case Int32:
		return Int(math.MinInt32), Int(math.MaxInt32)
	case Int64:
		return Int(math.MinInt64), Int(math.MaxInt64)
	}
	return Float(math.Inf(-1)), Float(math.Inf(1))
}

func (n Number) String() string {
	if n.isInt {
		return strconv.FormatInt(n.i, 10)
	}
	return strconv.FormatFloat(n.f, 'g', -1, 64)
}
