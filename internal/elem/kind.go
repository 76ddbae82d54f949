// Package elem describes the element types and converts single values
// between them.
package elem

// A Kind is an element type, known at run time.
type Kind uint8

// The kinds, and how many there are. A Bit is an element of a mask.
const (
	Float64 Kind = iota
	Float32
	Float16
	BFloat16
	Int32
	Int64
	Bit
	Kinds
)

// Native are the element types that Go computes in.
type Native interface {
	float64 | float32 | int32 | int64
}

// KindOf returns the kind of T, which is Native, defined from Half or BFloat, or the word of a mask.
func KindOf[T any]() Kind {
	switch any((*T)(nil)).(type) {
	case *float64:
		return Float64
	case *float32:
		return Float32
	case *int32:
		return Int32
	case *int64:
		return Int64
	case *uint64:
		return Bit
	case interface{ isHalf() }:
		return Float16
	}
	return BFloat16
}

func (k Kind) String() string {
	return [...]string{"float64", "float32", "float16", "bfloat16", "int32", "int64", "bool"}[k]
}

var (
	sizes  = [Kinds]int{Float64: 8, Float32: 4, Float16: 2, BFloat16: 2, Int32: 4, Int64: 8}
	widths = [Kinds]int{Float64: 64, Float32: 32, Float16: 16, BFloat16: 16, Int32: 32, Int64: 64, Bit: 1}
)

// Size returns the bytes in one element, or 0 for Bit.
func (k Kind) Size() int { return sizes[k] }

// Bits returns the bits in one element.
func (k Kind) Bits() int { return widths[k] }

// Bytes returns the storage that n elements take. Bits take whole words.
func (k Kind) Bytes(n int) int {
	if k == Bit {
		return (n + 63) >> 6 << 3
	}
	return n * sizes[k]
}

// IsInt reports whether k is an integer type.
func (k Kind) IsInt() bool { return k == Int32 || k == Int64 }

// IsHalf reports whether k is a 16-bit float type.
func (k Kind) IsHalf() bool { return k == Float16 || k == BFloat16 }

// Computed returns the kind that element-wise operations on k work in.
func (k Kind) Computed() Kind {
	if k.IsHalf() {
		return Float32
	}
	return k
}

// Includes reports whether k holds every value of kind other.
func (k Kind) Includes(other Kind) bool {
	switch k {
	case Float64:
		return other != Int64
	case Float32:
		return other.Computed() == Float32
	case Int64:
		return other.IsInt()
	}
	return k == other
}

// A Set is some kinds.
type Set uint8

// The sets that operations take.
const (
	Floats  Set = 1<<Float64 | 1<<Float32 | 1<<Float16 | 1<<BFloat16
	Ints    Set = 1<<Int32 | 1<<Int64
	Numbers     = Floats | Ints
	Bits    Set = 1 << Bit
)

// Has reports whether k is in s.
func (s Set) Has(k Kind) bool { return s>>k&1 != 0 }
