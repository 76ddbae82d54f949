// Package stored reads and writes elements as files and other programs hold them:
// in more types than an array has, in either byte order, and in the two
// marshalled forms.
package stored

import (
	"encoding/binary"
	"math/bits"
	"reflect"

	"github.com/cumulus/cumulus/internal/elem"
	"github.com/cumulus/cumulus/internal/mem"
)

// A Type is a way to store one number.
type Type uint8

// The types. A Bool is a byte, and true unless it is 0.
const (
	Float64 Type = iota
	Float32
	Float16
	BFloat16
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Bool
)

// types has each Type's size, and the kind that its values are taken as.
var types = [...]struct {
	size int
	kind elem.Kind
}{
	Float64: {8, elem.Float64}, Float32: {4, elem.Float32}, Float16: {2, elem.Float16}, BFloat16: {2, elem.BFloat16},
	Int8: {1, elem.Int64}, Int16: {2, elem.Int64}, Int32: {4, elem.Int32}, Int64: {8, elem.Int64},
	Uint8: {1, elem.Int64}, Uint16: {2, elem.Int64}, Uint32: {4, elem.Int64}, Uint64: {8, elem.Int64},
	Bool: {1, elem.Int64},
}

// Size returns the bytes in one number.
func (t Type) Size() int { return types[t].size }

// Is reports whether t's bytes are elements of kind k as they stand.
func (t Type) Is(k elem.Kind) bool { return k != elem.Bit && t == OfKind(k) }

// OfKind returns the type that stores elements of kind k.
func OfKind(k elem.Kind) Type {
	return [elem.Kinds]Type{
		elem.Float64: Float64, elem.Float32: Float32, elem.Float16: Float16, elem.BFloat16: BFloat16,
		elem.Int32: Int32, elem.Int64: Int64, elem.Bit: Bool,
	}[k]
}

// TypeOf returns the type of N, which is any of Go's integers and floats.
func TypeOf[N any]() Type {
	t := reflect.TypeFor[N]()
	log2Size := Type(bits.TrailingZeros(uint(t.Size())))
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return Int8 + log2Size
	case zero.CanUint():
		return Uint8 + log2Size
	case t.Kind() == reflect.Float32:
		return Float32
	}
	return Float64
}

// IsBigEndian reports whether this processor puts a number's high byte first.
func IsBigEndian() bool { return binary.NativeEndian.Uint16([]byte{0, 1}) == 1 }

// Swap reverses the bytes of each number of the given size.
func Swap(data []byte, size int) {
	switch size {
	case 2:
		swap(mem.Cast[uint16](data), bits.ReverseBytes16)
	case 4:
		swap(mem.Cast[uint32](data), bits.ReverseBytes32)
	case 8:
		swap(mem.Cast[uint64](data), bits.ReverseBytes64)
	}
}

func swap[U any](numbers []U, reverse func(U) U) {
	for i, x := range numbers {
		numbers[i] = reverse(x)
	}
}
