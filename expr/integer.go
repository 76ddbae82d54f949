package expr

import (
	"github.com/cumulus/cumulus/internal/kernel/arith"
	"github.com/cumulus/cumulus/internal/op"
)

// FloorDiv is [intmat.FloorDiv].
func (x Array[T]) FloorDiv(y Array[T]) Array[T] { return x.divide(&op.FloorDiv, &arith.FloorDiv, y) }

// Remainder is [intmat.Remainder].
func (x Array[T]) Remainder(y Array[T]) Array[T] { return x.divide(&op.Remainder, &arith.Remainder, y) }

// BitAnd is [intmat.BitAnd].
func (x Array[T]) BitAnd(y Array[T]) Array[T] { return x.binary(&op.BitAnd, &arith.And, y) }

// BitOr is [intmat.BitOr].
func (x Array[T]) BitOr(y Array[T]) Array[T] { return x.binary(&op.BitOr, &arith.Or, y) }

// BitXor is [intmat.BitXor].
func (x Array[T]) BitXor(y Array[T]) Array[T] { return x.binary(&op.BitXor, &arith.Xor, y) }

// BitNot is [intmat.BitNot].
func (x Array[T]) BitNot() Array[T] { return x.unary(&op.BitNot, &arith.Not) }

// ShiftLeft is [intmat.ShiftLeft].
func (x Array[T]) ShiftLeft(y Array[T]) Array[T] { return x.binary(&op.ShiftLeft, &arith.ShiftLeft, y) }

// ShiftRight is [intmat.ShiftRight].
func (x Array[T]) ShiftRight(y Array[T]) Array[T] {
	return x.binary(&op.ShiftRight, &arith.ShiftRight, y)
}
