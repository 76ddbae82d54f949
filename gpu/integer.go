package gpu

import (
	"github.com/cumulus/cumulus/internal/op"
	"github.com/cumulus/cumulus/mat"
)

// BitAnd returns a & b.
func BitAnd[T mat.Int](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.BitAnd, "bit_and", dst, a, b)
}

// BitOr returns a | b.
func BitOr[T mat.Int](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.BitOr, "bit_or", dst, a, b)
}

// BitXor returns a ^ b.
func BitXor[T mat.Int](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.BitXor, "bit_xor", dst, a, b)
}

// BitNot returns ^a.
func BitNot[T mat.Int](dst, a *Dense[T]) (*Dense[T], error) {
	return unary(&op.BitNot, "bit_not", dst, a)
}

// ShiftLeft returns a << b. A count that is negative, or at least the width of
// T, gives 0.
func ShiftLeft[T mat.Int](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.ShiftLeft, "shift_left", dst, a, b)
}

// ShiftRight returns a >> b, keeping the sign. A count that is negative, or at
// least the width of T, gives 0, or -1 for a negative a.
func ShiftRight[T mat.Int](dst, a, b *Dense[T]) (*Dense[T], error) {
	return binary(&op.ShiftRight, "shift_right", dst, a, b)
}

// FloorDiv returns a / b rounded toward -Inf. The lowest integer over -1 wraps
// to itself. A zero divisor is [mat.ErrDivideByZero]; that check reads one
// number back.
func FloorDiv[T mat.Int](dst, a, b *Dense[T]) (*Dense[T], error) {
	return divide(&op.FloorDiv, "floor_div", dst, a, b)
}

// Remainder returns a - b*FloorDiv(a, b), which has the sign of b. A zero
// divisor is [mat.ErrDivideByZero]; that check reads one number back.
func Remainder[T mat.Int](dst, a, b *Dense[T]) (*Dense[T], error) {
	return divide(&op.Remainder, "remainder", dst, a, b)
}

func divide[T mat.Int](d *op.Division, name string, dst, a, b *Dense[T]) (*Dense[T], error) {
	c := begin(d.Name)
	x, y := c.term("a", a), c.term("b", b)
	dst, out := output(c, dst, d.Check(&c.Check, x.Kind, x.Shape, y.Shape))
	if out.Len() > 0 {
		c.checkDivisors(d, y.view)
	}
	c.apply(kernel{"arith", name}.of(out.Kind), out, x, y)
	return finish(c, dst)
}
