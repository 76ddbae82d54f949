package intmat

import (
	"github.com/cumulus/cumulus/internal/host"
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// BitAnd returns a & b.
func BitAnd[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.BitAnd, &arith.And, dst, a, b)
}

// BitOr returns a | b.
func BitOr[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.BitOr, &arith.Or, dst, a, b)
}

// BitXor returns a ^ b.
func BitXor[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.BitXor, &arith.Xor, dst, a, b)
}

// BitNot returns ^a.
func BitNot[T mat.Int](dst *Dense[T], a mat.Matrix[T]) (*Dense[T], error) {
	return host.Unary("intmat", &op.BitNot, &arith.Not, dst, a)
}

// ShiftLeft returns a << b. A count that is negative, or at least the width of
// T, gives 0.
func ShiftLeft[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.ShiftLeft, &arith.ShiftLeft, dst, a, b)
}

// ShiftRight returns a >> b, keeping the sign. A count that is negative, or at
// least the width of T, gives 0, or -1 for a negative a.
func ShiftRight[T mat.Int](dst *Dense[T], a, b mat.Matrix[T]) (*Dense[T], error) {
	return host.Binary("intmat", &op.ShiftRight, &arith.ShiftRight, dst, a, b)
}
