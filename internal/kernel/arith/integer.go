package arith

import "github.com/cumulus/cumulus/internal/kernel"

type integer interface{ int32 | int64 }

// The operations on integers alone. Divisors must not be zero.
var (
	And        = kernel.Binary{Int32: and[int32], Int64: and[int64], Vectors: &vectorAnd}
	Or         = kernel.Binary{Int32: or[int32], Int64: or[int64], Vectors: &vectorOr}
	Xor        = kernel.Binary{Int32: xor[int32], Int64: xor[int64], Vectors: &vectorXor}
	Not        = kernel.Unary{Int32: not[int32], Int64: not[int64], Vectors: &vectorNot}
	ShiftLeft  = kernel.Binary{Int32: shiftLeft[int32], Int64: shiftLeft[int64], Vectors: &vectorShiftLeft}
	ShiftRight = kernel.Binary{Int32: shiftRight[int32], Int64: shiftRight[int64], Vectors: &vectorShiftRight}
	FloorDiv   = kernel.Binary{Int32: floorDiv[int32], Int64: floorDiv[int64], Vectors: &vectorFloorDiv}
	Remainder  = kernel.Binary{Int32: remainder[int32], Int64: remainder[int64], Vectors: &vectorRemainder}
)

func and[T integer](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] & b[i]
	}
}

func or[T integer](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] | b[i]
	}
}

func xor[T integer](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] ^ b[i]
	}
}

func not[T integer](dst, a []T) {
	for i, x := range a[:len(dst)] {
		dst[i] = ^x
	}
}

func shiftLeft[T integer](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] << uint64(b[i])
	}
}

func shiftRight[T integer](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] >> uint64(b[i])
	}
}

func floorDiv[T integer](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i], _ = divide(a[i], b[i])
	}
}

func remainder[T integer](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		_, dst[i] = divide(a[i], b[i])
	}
}

func divide[T integer](a, b T) (quotient, rest T) {
	quotient, rest = a/b, a%b
	// All ones if the quotient was rounded up. Signs are too random to branch on.
	roundedUp := T(int64((rest^b)&(rest|-rest)) >> 63)
	return quotient + roundedUp, rest + b&roundedUp
}
