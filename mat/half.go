package mat

import (
	"fmt"

	"github.com/cumulus/cumulus/internal/elem"
)

// A Float16 is an IEEE 754 half-precision number, with 11 significant bits.
// It is a struct so that neither a literal nor arithmetic compiles on its raw
// bits; == compares those bits.
type Float16 elem.Half

// NewFloat16 rounds v to nearest, ties to even. It rounds once, unlike a
// conversion through float32.
func NewFloat16(v float64) Float16 { return Float16(elem.NewHalf(v)) }

// Float16FromBits returns the number with the given encoding.
func Float16FromBits(bits uint16) Float16 { return Float16(elem.HalfFromBits(bits)) }

// Bits returns the encoding of h.
func (h Float16) Bits() uint16 { return elem.Half(h).Bits() }

// Float32 returns h, exactly.
func (h Float16) Float32() float32 { return elem.Half(h).Float32() }

// String formats h as its float32.
func (h Float16) String() string { return fmt.Sprint(h.Float32()) }

// Format formats h as its float32, and for %s and %q as its String.
func (h Float16) Format(f fmt.State, verb rune) { formatHalf(f, verb, h.Float32()) }

// A BFloat16 is a number with the range of a float32 and 8 significant bits.
// As with [Float16], == compares bits.
type BFloat16 elem.BFloat

// NewBFloat16 rounds v to nearest, ties to even, once.
func NewBFloat16(v float64) BFloat16 { return BFloat16(elem.NewBFloat(v)) }

// BFloat16FromBits returns the number with the given encoding.
func BFloat16FromBits(bits uint16) BFloat16 { return BFloat16(elem.BFloatFromBits(bits)) }

// Bits returns the encoding of h.
func (h BFloat16) Bits() uint16 { return elem.BFloat(h).Bits() }

// Float32 returns h, exactly.
func (h BFloat16) Float32() float32 { return elem.BFloat(h).Float32() }

// String formats h as its float32.
func (h BFloat16) String() string { return fmt.Sprint(h.Float32()) }

// Format formats h as its float32, and for %s and %q as its String.
func (h BFloat16) Format(f fmt.State, verb rune) { formatHalf(f, verb, h.Float32()) }

func formatHalf(f fmt.State, verb rune, exact float32) {
	var value any = exact
	if verb == 's' || verb == 'q' {
		value = fmt.Sprint(exact)
	}
	fmt.Fprintf(f, fmt.FormatString(f, verb), value)
}
