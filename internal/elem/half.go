package elem

import (
	"math"

	"github.com/x448/float16"
)

// Half is an IEEE 754 binary16 number.
type Half struct {
	halfTag
	v float16.Float16
}

// halfTag lets KindOf know the types that are defined from Half, which keep the methods of its fields.
type halfTag struct{}

func (halfTag) isHalf() {}

// NewHalf rounds v to nearest, ties to even.
func NewHalf(v float64) Half { return HalfOf(shorten(v)) }

// HalfOf is NewHalf for a float32.
func HalfOf(v float32) Half { return Half{v: float16.Fromfloat32(v)} }

// HalfFromBits returns the number with the given encoding.
func HalfFromBits(bits uint16) Half { return Half{v: float16.Frombits(bits)} }

// Bits returns the encoding of h.
func (h Half) Bits() uint16 { return h.v.Bits() }

// Float32 returns h, exactly.
func (h Half) Float32() float32 { return h.v.Float32() }

// BFloat is a bfloat16 number: the upper half of a float32.
type BFloat struct{ bits uint16 }

// NewBFloat rounds v to nearest, ties to even.
func NewBFloat(v float64) BFloat { return BFloatOf(shorten(v)) }

// BFloatOf is NewBFloat for a float32.
func BFloatOf(v float32) BFloat {
	bits := math.Float32bits(v)
	if v != v {
		const quiet = 0x40
		return BFloat{uint16(bits>>16) | quiet}
	}
	return BFloat{uint16((bits + 0x7fff + bits>>16&1) >> 16)}
}

// BFloatFromBits returns the number with the given encoding.
func BFloatFromBits(bits uint16) BFloat { return BFloat{bits} }

// Bits returns the encoding of b.
func (b BFloat) Bits() uint16 { return b.bits }

// Float32 returns b, exactly.
func (b BFloat) Float32() float32 { return math.Float32frombits(uint32(b.bits) << 16) }

// shorten returns a float32 that rounds to the same half as v does. It keeps
// 13 significant bits: two more than a half has, and few enough to be exact
// where float32 and bfloat16 are both subnormal.
func shorten(v float64) float32 {
	return float32(math.Float64frombits(roundToOdd(math.Float64bits(v), 40)))
}

// Widen returns a float64 that rounds to the same narrower float as v does.
func Widen(v int64) float64 {
	if v >= 1<<53 || v < -1<<53 {
		v = int64(roundToOdd(uint64(v), 11))
	}
	return float64(v)
}

// roundToOdd clears the low n bits of x, and sets the next if any was set.
// A second rounding, two or more bits higher, then acts as if it were the only one.
func roundToOdd(x uint64, n uint) uint64 {
	low := uint64(1)<<n - 1
	return (x | (x&low + low)) &^ low
}
