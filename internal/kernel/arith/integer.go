package arith

import "github.com/cumulus/cumulus/internal/kernel"

type integer interface{ int32 | int64 }

// The operations on integers alone. Divisors must not be zero.
var (
	And        = kernel.NewTable(kernel.Binary(and[int32]), kernel.Binary(and[int64]))
	Or         = kernel.NewTable(kernel.Binary(or[int32]), kernel.Binary(or[int64]))
	Xor        = kernel.NewTable(kernel.Binary(xor[int32]), kernel.Binary(xor[int64]))
	Not        = kernel.NewTable(kernel.Unary(not[int32]), kernel.Unary(not[int64]))
	ShiftLeft  = kernel.NewTable(kernel.Binary(shiftLeft[int32]), kernel.Binary(shiftLeft[int64]))
	ShiftRight = kernel.NewTable(kernel.Binary(shiftRight[int32]), kernel.Binary(shiftRight[int64]))
	FloorDiv   = kernel.NewTable(kernel.Binary(floorDiv[int32]), kernel.Binary(floorDiv[int64]))
	Remainder  = kernel.NewTable(kernel.Binary(remainder[int32]), kernel.Binary(remainder[int64]))
)

func and[T integer](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] & b[i]
	}
}

func or[T integer](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] | b[i]
	}
}

func xor[T integer](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] ^ b[i]
	}
}

func not[T integer](dst, a []T) {
	for i := range dst {
		dst[i] = ^a[i]
	}
}

func shiftLeft[T integer](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] << uint64(b[i])
	}
}

func shiftRight[T integer](dst, a, b []T) {
	for i := range dst {
		dst[i] = a[i] >> uint64(b[i])
	}
}

func floorDiv[T integer](dst, a, b []T) {
	for i := range dst {
		dst[i], _ = divide(a[i], b[i])
	}
}

func remainder[T integer](dst, a, b []T) {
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
